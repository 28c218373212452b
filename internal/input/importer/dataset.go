package importer

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"

	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/input/casefile"
)

// A Dataset is the result of a conversion.
type Dataset struct {
	// Losses lists what could not be carried over, and Notes what is left to the user.
	Losses, Notes []string
	// Ungated says what the other tool gated and the dataset only compares, if anything.
	Ungated string

	companions
	options Options

	header, cases []strict.Node
	policy        strict.Node
	suiteLosses   []string       // the losses that are no one case's
	repeats       map[string]int // how often each case, or id, has been added
	// needsJudge and needsEmbeddings report that some check does.
	needsJudge, needsEmbeddings bool

	limits
}

// Len returns the number of cases.
func (d *Dataset) Len() int { return len(d.cases) }

// finish sets default models for the checks that need them, and notes what the
// user must still add.
func (d *Dataset) finish() {
	for _, model := range []struct {
		needed     bool
		key, value string
	}{{d.needsJudge, "judge", "openai:gpt-5-mini"}, {d.needsEmbeddings, "embeddings", "openai:text-embedding-3-small"}} {
		if model.needed && !d.has(model.key) {
			d.set(model.key, model.value)
			d.note("the header's %s is %s; change it if you use another model", model.key, model.value)
		}
	}
	if d.needsJudge || d.needsEmbeddings { // these tools fail a run on any failed test, and by default Assay allows a judge some misses
		d.policy = with(d.policy, "pass_rate", 1.0)
	}
	d.set("policy", d.policy)
	if !d.has("target") && !d.has("variants") && slices.ContainsFunc(d.cases, func(c strict.Node) bool { return c.Get("output") == nil }) {
		d.note("name your app as the header's target, or as Suite.Target")
	}
	if slices.ContainsFunc(d.cases, func(c strict.Node) bool { return !c.Has("evaluators", "turns") }) {
		d.note("some cases had no check; give them one, or add evaluators to the header")
	}
}

// blocker returns a case that cannot pass, for the losses that are no one case's. It
// copies what the first case asks, so that it suits the target.
func (d *Dataset) blocker() strict.Node {
	var todo []strict.Node
	for _, loss := range d.suiteLosses {
		todo = append(todo, object("type", "todo", "note", loss))
	}
	c := d.cases[0]
	return object("id", "not-carried-over", "description", "Remove this case when its notes are dealt with.",
		"input", cmp.Or(c.Get("input"), new(node("None."))), "metadata", c.Get("metadata"), "output", c.Get("output"), "evaluators", todo)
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
	loss := fmt.Sprintf("%s: %s", f.pos(n), scrub(fmt.Sprintf(format, args...)))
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

// WriteYAML writes the dataset, below comments on what it lacks as a whole.
func (d *Dataset) WriteYAML(w io.Writer) error {
	var comments []string
	if d.Ungated != "" {
		comments = append(comments, "Warning: "+d.Ungated)
	}
	for _, loss := range d.suiteLosses {
		comments = append(comments, "Not carried over: "+loss)
	}
	cases := d.cases
	if d.suiteLosses != nil {
		cases = append(slices.Clip(cases), d.blocker())
	}
	if err := casefile.WriteYAML(w, comments, with(strict.Node{Items: d.header}, "cases", cases[:1])); err != nil {
		return err
	}
	// The encoder takes far more memory than it writes, so it gets a few cases at a time.
	for some := range slices.Chunk(cases[1:], 100) {
		var b bytes.Buffer
		if err := casefile.WriteYAML(&b, nil, object("cases", some)); err != nil {
			return err
		}
		if _, err := w.Write(bytes.TrimPrefix(b.Bytes(), []byte("cases:\n"))); err != nil {
			return err
		}
	}
	return nil
}
