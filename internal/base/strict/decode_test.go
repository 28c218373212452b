package strict_test

import (
	"errors"
	"io/fs"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"example.com/assay/eval"
	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/testkit"
)

// An order has a field of each kind that the decoder treats in its own way.
type order struct {
	Note    string                `json:"note" doc:"alias=remark"`
	GiftBox bool                  `json:"gift_box"`
	Count   int8                  `json:"count"`
	Seats   uint                  `json:"seats"`
	Price   *float64              `json:"price"`
	Wait    time.Duration         `json:"wait"`
	Size    string                `json:"size" doc:"enum=small|extra_large"`
	Tags    []string              `json:"tags"`
	Span    [2]int                `json:"span"`
	Shares  map[eval.Category]int `json:"shares"`
	Payload string                `json:"payload" doc:"json"`
	Extra   any                   `json:"extra"`
	Buyer   buyer                 `json:"buyer"`
	Renamed string                `json:"-" doc:"name=shown"`
	Hidden  string                `json:"-"`
}

type buyer struct {
	Name string `json:"name" doc:"shorthand,required"`
	City string `json:"city"`
}

// decodeOrder decodes a.yaml, which can include the other files.
func decodeOrder(t *testing.T, files testkit.Files, o *order) error {
	t.Helper()
	d := strict.NewDecoder("a.yaml")
	d.Include = func(_, path string, asText bool) (strict.Node, string, error) {
		content, ok := files[path]
		if !ok {
			return strict.Node{}, path, fs.ErrNotExist
		}
		parse := strict.Parse
		if asText {
			parse = strict.ParseText
		}
		n, err := parse(path, []byte(content))
		return n, path, err
	}
	n, err := strict.Parse("a.yaml", []byte(files["a.yaml"]))
	testkit.Must(t, err)
	if ok := d.Decode(&n, o); ok != (d.Errors() == nil) {
		t.Errorf("Decode returned %v with the errors %v", ok, d.Errors())
	}
	return errors.Join(d.Errors()...)
}

func TestDecode(t *testing.T) {
	for doc, want := range map[string]order{
		"note: 1.10":                        {Note: "1.10"},
		"note: 007":                         {Note: "007"},
		"note: no":                          {Note: "no"},
		"note: text # a real comment":       {Note: "text"},
		"remark: by its alias":              {Note: "by its alias"},
		"shown: by its tag":                 {Renamed: "by its tag"},
		"Gift Box: Yes":                     {GiftBox: true},
		"giftBox: off":                      {},
		"{count: -3.0, seats: '4'}":         {Count: -3, Seats: 4},
		"price: 0,5":                        {Price: new(0.5)},
		"price: 0":                          {Price: new(0.0)},
		"wait: 1m30s":                       {Wait: 90 * time.Second},
		"size: Extra Large":                 {Size: "extra_large"},
		"tags: one":                         {Tags: []string{"one"}},
		"tags: []":                          {Tags: []string{}},
		"span: [1, 5]":                      {Span: [2]int{1, 5}},
		"shares: {Positive: 2, negative: }": {Shares: map[eval.Category]int{eval.Positive: 2}},
		"payload: {b: 1.50, a: [True, .5]}": {Payload: `{"b":1.50,"a":[true,0.5]}`},
		"extra: [1, x]":                     {Extra: []any{1.0, "x"}},
		"buyer: Ada":                        {Buyer: buyer{Name: "Ada"}},
		"common: &c x\nnote: *c":            {Note: "x"},
		"<<: {note: a, count: 1}\nnote: b":  {Note: "b", Count: 1},
	} {
		var got order
		if err := decodeOrder(t, testkit.Files{"a.yaml": doc}, &got); err != nil {
			t.Errorf("%q: %v", doc, err)
		} else if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%q (-want +got):\n%s", doc, diff)
		}
	}
}

func TestDecodeErrors(t *testing.T) {
	for doc, want := range map[string]string{
		"[a]":                                   "a.yaml:1: want a mapping, not a list",
		"count: 1\nnots: a":                     `a.yaml:2: unknown key "nots"; did you mean "note"?`,
		"hidden: a":                             `a.yaml:1: unknown key "hidden"; use one of: buyer, count,`,
		"city: Oslo":                            `a.yaml:1: unknown key "city"; it belongs under "buyer"`,
		"common: &unused x":                     `a.yaml:1: unknown key "common"`,
		"tag: &t x\nnote: *t":                   `a.yaml:1: unknown key "tag"; did you mean "tags"?`,
		"note: a\nremark: b":                    `a.yaml:2: "remark" repeats the key "note"`,
		"shares:\n  positive: 1\n  Positive: 2": `a.yaml:3: "Positive" repeats the key "positive"`,
		"shares: {neutral: 1}":                  `a.yaml:1: shares: "neutral" is not one of`,
		"note: a\nbuyer:\n  city: Oslo":         `a.yaml:2: the key "name" is missing`,
		"note: {a: b}":                          "a.yaml:1: note: want text, not a mapping",
		"note: order #42":                       `a.yaml:1: note: YAML drops the text from " #" on`,
		"note: #42":                             `a.yaml:1: note: YAML drops the text from " #" on`,
		"gift_box: maybe":                       `a.yaml:1: gift_box: want true or false, not "maybe"`,
		"count: 1.5":                            `a.yaml:1: count: want a whole number, not "1.5"`,
		"count: 128":                            `a.yaml:1: count: want a whole number, not "128"`,
		"seats: -1":                             "a.yaml:1: seats: want a whole number from 0",
		"price: NaN":                            "a.yaml:1: price: want a number",
		"price: 1,200":                          "a.yaml:1: price: 1,200 could be thousands or a decimal",
		"wait: 90":                              "a.yaml:1: wait: want a duration",
		"size: smal":                            `a.yaml:1: size: unknown value "smal"; did you mean "small"?`,
		"span: [1, 2, 3]":                       "a.yaml:1: span: want a list of 2 values, not 3",
		"tags:\n- a\n- null":                    "a.yaml:3: tags: item 2 is empty",
	} {
		t.Run(doc, func(t *testing.T) {
			testkit.ErrorContains(t, decodeOrder(t, testkit.Files{"a.yaml": doc}, new(order)), want)
		})
	}
}

func TestEachMistakeIsReportedOnce(t *testing.T) {
	err := decodeOrder(t, testkit.Files{"a.yaml": "count: x\nbuyer: {nme: Ada}\nwait: y"}, new(order))
	testkit.ErrorContains(t, err, "a.yaml:1: count", `a.yaml:2: unknown key "nme"`, "a.yaml:3: wait")
	testkit.Lacks(t, err.Error(), "is missing")
}

func TestNullLeavesAFieldAlone(t *testing.T) {
	o := order{Note: "kept", Count: 1}
	testkit.Must(t, decodeOrder(t, testkit.Files{"a.yaml": "note: null\ncount: 0"}, &o))
	if o.Note != "kept" || o.Count != 0 {
		t.Errorf("got %+v", o)
	}
}

func TestStructsShareAMapping(t *testing.T) {
	var (
		o order
		b buyer
	)
	n, err := strict.Parse("a.json", []byte(`{"note": "a", "name": "Ada"}`))
	testkit.Must(t, err)
	if d := strict.NewDecoder("a.json"); !d.Decode(&n, &o, &b) || o.Note != "a" || b.Name != "Ada" {
		t.Errorf("got %+v and %+v, with the errors %v", o, b, d.Errors())
	}
}

func TestHookReportsAtACell(t *testing.T) {
	d := strict.NewDecoder("a.csv")
	strict.Hook(d, func(n *strict.Node) buyer {
		d.Errorf(n, "no such buyer as %s", n.Value)
		return buyer{}
	})
	if d.Decode(&strict.Node{Kind: strict.Text, Value: "Ada", Line: 7, Column: 28}, new(buyer)) {
		t.Error("Decode missed the hook's error")
	}
	testkit.ErrorContains(t, strict.Join(d.Errors()), "a.csv:7: column AB: no such buyer as Ada")
}

func TestIncludes(t *testing.T) {
	var got order
	testkit.Must(t, decodeOrder(t, testkit.Files{
		"a.yaml":     "note: {$file: list.json}\ntags: {$file: list.json}\nbuyer: {$file: buyer.yaml}\nextra: {k: {$file: list.json}}",
		"list.json":  "[\"x\"]\r\n",
		"buyer.yaml": "name: {$file: name.txt}",
		"name.txt":   "Ada\n",
	}, &got))
	want := order{Note: `["x"]`, Tags: []string{"x"}, Buyer: buyer{Name: "Ada"}, Extra: map[string]any{"k": []any{"x"}}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestIncludeErrorsNameTheFileAtFault(t *testing.T) {
	err := decodeOrder(t, testkit.Files{
		"a.yaml":     "buyer: {$file: buyer.yaml}\ncount: x\nnote: {$file: gone.txt}\ntags: {$file: loop.yaml}",
		"buyer.yaml": "name: Ada\n\nzip: 1",
		"loop.yaml":  "$file: loop.yaml",
	}, new(order))
	testkit.ErrorContains(t, err, `buyer.yaml:3: unknown key "zip"`, "a.yaml:2: count", "a.yaml:3: note: file does not exist", "loop.yaml:1: files include each other")
}
