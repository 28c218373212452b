package importer

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/input/casefile"
	"example.com/assay/internal/input/importer/nunjucks"
)

// A Dataset is the result of a conversion.
type Dataset struct {
	// Losses lists what could not be carried over, and Notes what is left to the user.
	Losses, Notes []string

	companions
	options      Options
	policy       strict.Node
	budget       nunjucks.Budget
	repeats      map[string]int // how often each case, or id, has been added
	referenced   int            // how many values $refs have stood for
	blockers     int            // how many of cases only stand for suiteLosses
	header       []strict.Node
	cases        []strict.Node
	suiteLosses  []string
	judged, near bool // whether any check needs a judge, and whether any needs embeddings
}

// Len returns the number of cases.
func (d *Dataset) Len() int { return len(d.cases) - d.blockers }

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
	if d.judged || d.near { // these tools fail a run on any failed test, and by default Assay allows a judge some misses
		d.policy = with(d.policy, "pass_rate", 1.0)
	}
	d.set("policy", d.policy)
	if !d.has("target") && !d.has("variants") && slices.ContainsFunc(d.cases, func(c strict.Node) bool { return c.Get("output") == nil }) {
		d.note("name your app as the header's target, or as Suite.Target")
	}
	if slices.ContainsFunc(d.cases, func(c strict.Node) bool { return !c.Has("evaluators", "turns") }) {
		d.note("some cases had no check; give them one, or add evaluators to the header")
	}
	d.addBlocker()
}

// addBlocker adds a case that cannot pass, for the losses that are no one case's. It
// copies what the first case asks, so that it suits the target.
func (d *Dataset) addBlocker() {
	if d.suiteLosses == nil {
		return
	}
	var todo []strict.Node
	for _, loss := range d.suiteLosses {
		todo = append(todo, object("type", "todo", "note", loss))
	}
	c := d.cases[0]
	d.cases, d.blockers = append(d.cases, object("id", "not-carried-over", "description", "Remove this case when its notes are dealt with.",
		"input", cmp.Or(c.Get("input"), new(node("None."))), "metadata", c.Get("metadata"), "output", c.Get("output"), "evaluators", todo)), 1
}

func (d *Dataset) has(key string) bool {
	return slices.ContainsFunc(d.header, func(n strict.Node) bool { return n.Key == key })
}

func (d *Dataset) set(key string, value any) {
	d.header = append(d.header, object(key, value).Items...)
}

func (d *Dataset) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(d.Notes, note) {
		d.Notes = append(d.Notes, note)
	}
}

// lose records a suite-level setting that cannot be converted.
func (d *Dataset) lose(f file, n *strict.Node, format string, args ...any) {
	loss := fmt.Sprintf("%s: %s", f.pos(n), fmt.Sprintf(format, args...))
	if !slices.Contains(d.suiteLosses, loss) {
		d.Losses, d.suiteLosses = append(d.Losses, loss), append(d.suiteLosses, loss)
	}
}

// loseOthers records a loss for each key of n that is not in known.
func (d *Dataset) loseOthers(f file, n *strict.Node, known ...string) {
	for _, item := range others(n, known...) {
		d.lose(f, &item, "%s", describe(&item))
	}
}

// WriteYAML writes the dataset, preceded by a comment for each suite-level loss.
func (d *Dataset) WriteYAML(w io.Writer) error {
	var comments []string
	for _, loss := range d.suiteLosses {
		comments = append(comments, "Not carried over: "+loss)
	}
	return casefile.WriteYAML(w, comments, with(strict.Node{Items: d.header}, "cases", d.cases))
}
