package table

import (
	"encoding/json"
	"testing"

	"example.com/assay/internal/testkit"
)

func TestPython(t *testing.T) {
	for cell, want := range map[string]string{
		`['a', "it's", 'x\ny\\ \xe9\u4e2d\'']`: `["a","it's","x\ny\\ é中'"]`,
		"['a'\n 'b']":                          `["a","b"]`,
		`[7. 9.5 -1e-05]`:                      `[7,9.5,-1e-05]`,
		`{'a': (True, None), 1: {'b': [], }}`:  `{"a":[true,null],"1":{"b":[]}}`,
		`[a, b]`:                               "",
		`['a', 'b'] and more`:                  "",
		`['a''b']`:                             "",
		`['a' 'b' ... 'y' 'z']`:                "", // NumPy has left items out
		`['a', 'b'`:                            "",
		`'a'`:                                  "",
		`{'a'}`:                                "",
		`[Document(page_content='a', metadata=1)]`: "",
	} {
		if n, ok := Python(cell); ok != (want != "") || ok && string(n.JSON()) != want {
			t.Errorf("%s: got %s and %v, want %s", cell, n.JSON(), ok, want)
		}
	}
}

func FuzzPython(f *testing.F) {
	testkit.Fuzz(f, func(t *testing.T, cell string) {
		if n, ok := Python(cell); ok && !json.Valid(n.JSON()) {
			t.Errorf("%q gave %s, which is not JSON", cell, n.JSON())
		}
	}, `['a', "it's\n"]`, `{'a': (True, None), 1: [7. 9.]}`)
}
