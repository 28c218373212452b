package importer

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"example.com/assay/internal/base/jsonval"
	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
)

// A draft is a case that is being converted.
type draft struct {
	*Dataset
	file
	label       string        // the case's position and name, for messages
	todo        []strict.Node // placeholders for losses that belong to the case, not to one check
	attachments []strict.Node
}

func (d *Dataset) draft(f file, n *strict.Node, name string) *draft {
	return &draft{Dataset: d, file: f, label: fmt.Sprintf("%s: case %s", f.pos(n), wording.Quote(wording.Clip(name, 60)))}
}

// placeholder records a loss, and returns a todo evaluator to put in its place.
func (c *draft) placeholder(format string, args ...any) strict.Node {
	what := scrub(fmt.Sprintf(format, args...))
	c.Losses = append(c.Losses, c.label+": "+what)
	return object("type", "todo", "note", what)
}

// block records a loss and adds its placeholder, so that the case cannot pass
// until someone deals with it.
func (c *draft) block(format string, args ...any) {
	c.todo = append(c.todo, c.placeholder(format, args...))
}

func (c *draft) blockOthers(n *strict.Node, known ...string) {
	for _, item := range others(n, known...) {
		c.block("%s", describe(&item))
	}
}

// add adds the case, which has the given evaluators and other keys and values. One that
// repeats an earlier case, or its id, is numbered.
func (c *draft) add(evaluators []strict.Node, pairs ...any) {
	n := object(append(pairs, "attachments", c.attachments, "evaluators", append(evaluators, c.todo...))...)
	if !c.afford(n.Size()) {
		return
	}
	value, _ := jsonval.Parse(n.JSON())
	content := jsonval.String(value) // the same in any order of keys
	if looksLikeKey(content) {
		c.note("some tests have text that looks like a key, which was copied as their data; check it before you commit the dataset")
	}
	key, identity := "id", strings.ToLower(str(n.Get("id")))
	if identity == "" {
		key, identity = "description", text.Digest(content, sha256.Size)
	}
	if c.repeats[identity]++; c.repeats[identity] > 1 {
		n = with(n, key, strings.TrimSpace(fmt.Sprintf("%s repeat %d", str(n.Get(key)), c.repeats[identity])))
	}
	c.cases = append(c.cases, n)
}
