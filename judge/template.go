package judge

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/assay/eval"
	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/grade/prompt"
)

// A template is a user's criterion, with each variable replaced by a reference to a block.
type template struct {
	text      string
	variables []string
	// namesExpected reports that the criterion speaks of the expected answer. Any other is not
	// shown it, as the judge would then grade the likeness and not the criterion.
	namesExpected bool
	invalid       error
}

var expectedWords = text.LazyRegexp(`(?i)\b(expected|reference|gold|ground[ -]truth)\b`)

// blockOf maps each variable to the block that holds its text.
var blockOf = map[string]string{
	"input": "question", "query": "question", "question": "question",
	"answer": "answer", "output": "answer",
	"passages": "passage", "expected": "expected",
}

func parseTemplate(s string) template {
	var t template
	t.text = text.Expand(strings.TrimSpace(s), func(name string) string {
		if !slices.Contains(t.variables, name) {
			t.variables = append(t.variables, name)
		}
		if block, ok := blockOf[name]; ok {
			name = block
		}
		return fmt.Sprintf("[the %q block]", name)
	})
	t.namesExpected = slices.Contains(t.variables, "expected") || expectedWords().MatchString(text.Expand(s, func(string) string { return "" }))
	return t
}

func (t template) validate(c eval.Case) error {
	if text.Blank(t.text) {
		return errors.New("the prompt is empty; say what the judge should decide")
	}
	for _, name := range t.variables {
		key, isMetadata := strings.CutPrefix(name, "metadata.")
		if _, has := c.Metadata[key]; isMetadata && !has || name == "expected" && needsExpected(c) != nil {
			return fmt.Errorf("the prompt uses {{%s}}, which case %q does not have; add it to the case", name, c.ID)
		}
		if !isMetadata && blockOf[name] == "" {
			choices := []string{"input", "answer", "passages", "expected", "metadata.KEY"}
			return fmt.Errorf("the prompt uses the undefined variable {{%s}}; %s", name, naming.Suggest(name, choices))
		}
	}
	return t.invalid
}

// uses reports whether a variable refers to the block.
func (t template) uses(block string) bool {
	return slices.ContainsFunc(t.variables, func(v string) bool { return blockOf[v] == block })
}

// material returns the blocks that the judge is shown only because the criterion names them.
func (t template) material(c eval.Case) []Block {
	if t.namesExpected {
		return append(prompt.Expected(c), t.metadata(c)...)
	}
	return t.metadata(c)
}

func (t template) metadata(c eval.Case) (blocks []Block) {
	for _, name := range t.variables {
		if key, ok := strings.CutPrefix(name, "metadata."); ok {
			blocks = append(blocks, Block{name, c.Metadata[key]})
		}
	}
	return blocks
}
