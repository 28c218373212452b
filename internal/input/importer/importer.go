// Package importer converts other tools' datasets. Anything that it cannot convert is
// listed as a loss and, within a case, replaced with a placeholder that never passes.
package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/input/table"
)

// The tools whose files can be converted.
const (
	Promptfoo = "promptfoo"
	AgentV    = "agentv"
	OpenAI    = "openai-evals"
)

// Options supply what cannot be read from the file.
type Options struct {
	// From names the tool. If empty, the file's keys decide.
	From string
	// Match is how openai/evals compares with an ideal answer: starts_with, includes or equals.
	Match    string
	Workbook table.Workbook
}

// A Dataset is the result of a conversion.
type Dataset struct {
	// Losses lists what could not be carried over, and Notes what is left to the user.
	Losses, Notes []string

	options      Options
	header       []strict.Node
	cases        []strict.Node
	suiteLosses  []string
	judged, near bool // whether any check needs a judge, and whether any needs embeddings
}

// Convert reads the file at path, and those that it refers to.
func Convert(path string, options Options) (*Dataset, error) {
	d := &Dataset{options: options}
	f := file(path)
	root, err := d.read(f)
	if err != nil {
		return nil, err
	}
	switch from := cmp.Or(options.From, detect(&root)); from {
	case Promptfoo:
		d.promptfoo(f, root)
	case AgentV:
		d.agentv(f, root)
	case OpenAI:
		d.openai(f, root)
	case "results":
		return nil, fmt.Errorf("%s holds the results of an agentv run, and no cases; import the dataset that gave them", path)
	default:
		return nil, fmt.Errorf("cannot tell which tool %s is for; use --from with %s, %s or %s", path, Promptfoo, AgentV, OpenAI)
	}
	if len(d.cases) == 0 {
		return nil, fmt.Errorf("%s", strings.Join(append([]string{path + " has no case that can be read"}, d.Losses...), "\n"))
	}
	d.finish()
	return d, nil
}

// Len returns the number of cases.
func (d *Dataset) Len() int { return len(d.cases) }

func detect(root *strict.Node) string {
	rows := root.AsList()
	if tests := first(root, testKeys...); tests != nil {
		rows = append(rows, tests.AsList()...)
	}
	for _, sign := range [][]string{
		{Promptfoo, "vars", "prompts", "providers", "defaultTest"},
		{OpenAI, "ideal"},
		{"results", "eval_id", "evaluator_results"},
		{AgentV, "criteria", "execution", "expected_output", "expected_outcome"},
		{Promptfoo, "assert"},
	} {
		if slices.ContainsFunc(rows, func(row strict.Node) bool { return first(&row, sign[1:]...) != nil }) {
			return sign[0]
		}
	}
	return ""
}

// finish sets default models for the checks that need them, and notes what the
// user must still add.
func (d *Dataset) finish() {
	for _, model := range []struct {
		needed     bool
		key, value string
	}{{d.judged, "judge", "openai:gpt-5-mini"}, {d.near, "embeddings", "openai:text-embedding-3-small"}} {
		if model.needed && !d.has(model.key) {
			d.set(model.key, model.value)
			d.note("the header's %s is %s; change it if you use another model", model.key, model.value)
		}
	}
	if !d.has("target") && slices.ContainsFunc(d.cases, func(c strict.Node) bool { return c.Get("output") == nil }) {
		d.note("name your app as the header's target, or as Suite.Target")
	}
	if slices.ContainsFunc(d.cases, func(c strict.Node) bool { return c.Get("evaluators") == nil }) {
		d.note("some cases had no check; give them one, or add evaluators to the header")
	}
}

func (d *Dataset) has(key string) bool {
	return slices.ContainsFunc(d.header, func(n strict.Node) bool { return n.Key == key })
}

func (d *Dataset) set(key string, value any) {
	d.header = append(d.header, object(key, value).Items...)
}

func (d *Dataset) note(format string, args ...any) {
	d.Notes = append(d.Notes, fmt.Sprintf(format, args...))
}

// lose records a suite-level setting that cannot be converted.
func (d *Dataset) lose(f file, n *strict.Node, format string, args ...any) {
	loss := fmt.Sprintf("%s: %s", f.pos(n), fmt.Sprintf(format, args...))
	d.Losses, d.suiteLosses = append(d.Losses, loss), append(d.suiteLosses, loss)
}

// loseOthers records a loss for each key of n that is not in known.
func (d *Dataset) loseOthers(f file, n *strict.Node, known ...string) {
	for _, item := range others(n, known...) {
		d.lose(f, &item, "%s", describe(&item))
	}
}
