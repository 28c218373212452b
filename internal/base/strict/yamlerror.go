package strict

import (
	"bytes"
	"regexp"
	"sort"
	"strconv"
	"strings"
)

var yamlPrefix = regexp.MustCompile(`^(?:yaml: )?(?:line (\d+): )?`)

// yamlError adds the correct line and advice to a syntax error. The YAML library
// reports no line, the previous line or the start of the enclosing block, so this
// searches for the shortest prefix of the file that fails in the same way.
func yamlError(file string, data []byte, err error) error {
	if err := CheckUTF8(file, data); err != nil {
		return err
	}
	prefix := yamlPrefix.FindStringSubmatch(err.Error())
	cause := strings.TrimPrefix(err.Error(), prefix[0])
	if strings.HasPrefix(cause, "exceeded max depth") { // the library's own limit, far past ours
		line, _ := strconv.Atoi(prefix[1]) // the library omits the number for line 1
		return Pos{file, max(line, 1)}.Errorf("%w", ErrTooDeep)
	}
	ends := []int{0}
	for line := range bytes.Lines(data) {
		ends = append(ends, ends[len(ends)-1]+len(line))
	}
	line := sort.Search(len(ends)-1, func(n int) bool {
		_, partial := yamlRoots(data[:ends[n]])
		return partial != nil && partial.Error() == err.Error()
	})
	remedy := "check the indentation, and put text that holds a colon or starts with punctuation in quotation marks"
	if strings.Contains(cause, "expected ','") {
		remedy = "inside { } or [ ], put text that holds any of , : { } [ ] in quotation marks"
	}
	return Pos{file, line}.Errorf("not valid YAML: %s; %s", cause, remedy)
}
