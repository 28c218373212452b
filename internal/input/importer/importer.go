// Package importer converts other tools' datasets. Anything that it cannot convert is
// listed as a loss, and replaced with a placeholder that never passes. It runs no code.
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
	ADK       = "adk"
	Pydantic  = "pydantic-evals"
)

// Tools lists them.
var Tools = []string{Promptfoo, AgentV, OpenAI, ADK, Pydantic}

// Options supply what cannot be read from the file.
type Options struct {
	// From names the tool. If empty, the file's keys decide.
	From string
	// Match is how openai/evals compares with an ideal answer: starts_with, includes or equals.
	Match    string
	Workbook table.Workbook
	// Output is where the dataset will be written, and so where its programs and attachments go.
	// Without it, those are losses.
	Output string
}

// A Dataset is the result of a conversion.
type Dataset struct {
	// Losses lists what could not be carried over, and Notes what is left to the user.
	Losses, Notes []string

	companions
	options      Options
	policy       strict.Node
	repeats      map[string]int // how often each case, or id, has been added
	referenced   int            // how many values $refs have stood for
	blockers     int            // how many of cases only stand for suiteLosses
	header       []strict.Node
	cases        []strict.Node
	suiteLosses  []string
	judged, near bool // whether any check needs a judge, and whether any needs embeddings
}

// Convert reads the file at path, and those that it refers to.
func Convert(path string, options Options) (*Dataset, error) {
	d := &Dataset{options: options, companions: companions{dataset: options.Output}, repeats: map[string]int{}}
	f := file(path)
	if isCode(path) {
		return nil, fmt.Errorf("%s is code, which importing does not run; save the config that it gives as YAML or JSON", path)
	}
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
	case ADK:
		d.adk(f, root)
	case Pydantic:
		d.pydantic(f, root)
	case "agentv results", "ADK results":
		return nil, fmt.Errorf("%s holds the results of an %s run, and no cases; import the dataset that gave them", path, strings.Fields(from)[0])
	case "":
		return nil, fmt.Errorf("cannot tell which tool %s is for; use --from with one of %s", path, strings.Join(Tools, ", "))
	default:
		return nil, needsNoImport(path, from, &root)
	}
	if len(d.cases) == 0 {
		return nil, fmt.Errorf("%s", strings.Join(append([]string{path + " has no case that can be read"}, d.Losses...), "\n"))
	}
	d.finish()
	return d, nil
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
