package importer

import (
	"fmt"

	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/wording"
)

// A draft is a case that is being converted.
type draft struct {
	*Dataset
	file
	label string        // where it is, and what it is called
	todo  []strict.Node // placeholders for losses that are no one check's
}

func (d *Dataset) draft(f file, n *strict.Node, name string) *draft {
	return &draft{Dataset: d, file: f, label: fmt.Sprintf("%s: case %s", f.pos(n), wording.Quote(wording.Clip(name, 60)))}
}

// placeholder lists a loss, and returns the evaluator that stands in for it.
func (c *draft) placeholder(format string, args ...any) strict.Node {
	what := fmt.Sprintf(format, args...)
	c.Losses = append(c.Losses, c.label+": "+what)
	return object("type", "todo", "note", what)
}

// block keeps the case from passing until someone has dealt with a loss.
func (c *draft) block(format string, args ...any) {
	c.todo = append(c.todo, c.placeholder(format, args...))
}

func (c *draft) blockOthers(n *strict.Node, known ...string) {
	for _, item := range others(n, known...) {
		c.block("%s", describe(&item))
	}
}

// add adds the case, which has the given evaluators and other keys and values.
func (c *draft) add(evaluators []strict.Node, pairs ...any) {
	c.cases = append(c.cases, object(append(pairs, "evaluators", append(evaluators, c.todo...))...))
}
