package dataset

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"

	"example.com/assay/eval"
	"example.com/assay/internal/doc"
	"example.com/assay/internal/target"
	"example.com/assay/llm"
	"example.com/assay/policy"
)

// A header is a case file that is more than a list.
type header struct {
	// Name names the suite under assay run.
	Name string `json:"name"`
	// Version is for people.
	Version string `json:"version"`
	// Description is for people.
	Description string `json:"description"`
	// Schema is for editors.
	Schema string `json:"$schema"`

	// Judge is the model that the suite's judged evaluators ask, or a list of them that vote.
	Judge *[]Judge `json:"judge"`
	// Embeddings is the model that the suite's similar checks ask.
	Embeddings *llm.Config `json:"embeddings"`
	// Policy overrides policy.yaml for this suite, key by key.
	Policy *policy.Policy `json:"policy"`
	// Redact holds regular expressions for text to keep out of recordings and reports.
	Redact []string `json:"redact"`
	// Normalize holds regular expressions for text that differs on every run.
	Normalize []string `json:"normalize"`

	// Target is the app that answers the cases in this file.
	Target *target.Spec `json:"target"`
	// Evaluators grade every case in this file.
	Evaluators []eval.Evaluator `json:"evaluators"`
	// Grading says how the scenarios in this file are graded.
	Grading eval.Grading `json:"evaluator"`
	// Trials says how often each case in this file runs, unless it has its own.
	Trials eval.Trials `json:"trials"`

	// Cases holds cases, and files to draw more from.
	Cases []entry `json:"cases"`
}

// An entry in a header's cases is a case or a [source].
type entry struct{}

// documents reads the lists of cases, single cases and headers of one file.
func (f *file) documents(docs ...doc.Node) {
	d := f.includer().decoder(f.name)
	var all header
	for _, root := range docs {
		switch {
		case root.Kind == doc.List, isCase(&root), f.source != nil && root.Kind == doc.Map && root.Get("cases") == nil:
			f.cases(root.AsList())
		case root.Kind != doc.Map:
			f.ok(d.Pos(&root).Errorf("want a list of cases, or a header with \"cases\", not %s", root.Kind))
		case f.source != nil && len(root.Items) > 1:
			f.ok(d.Pos(&root).Errorf("%s draws on this file, so it can have no header of its own; keep only its cases", f.source.pos))
		default:
			f.header(d, root, &all)
			f.errs = append(f.errs, d.Errors()...)
			if entries := root.Get("cases"); entries != nil && entries.Kind != doc.Null {
				f.entries(entries.AsList())
			}
		}
	}
	for _, c := range f.set.Cases {
		all.apply(c)
	}
}

// caseKeys tell a case that stands alone from a header.
var caseKeys = []string{"id", "input", "query", "goal", "output", "outputs", "turns"}

func isCase(n *doc.Node) bool { return n.Has(caseKeys...) && !n.Has("cases") }

func (f *file) cases(nodes []doc.Node) {
	f.decodeCases(f.name, len(nodes), func(w *worker, i int) (doc.Node, bool) { return f.source.rename(w.Decoder, nodes[i]), true })
}

// entries reads a header's cases, and those of the files among them, in order.
func (f *file) entries(nodes []doc.Node) {
	for {
		i := slices.IndexFunc(nodes, isSource)
		if i < 0 || f.source != nil {
			f.cases(nodes)
			return
		}
		f.cases(nodes[:i])
		f.draw(&nodes[i])
		nodes = nodes[i+1:]
	}
}

// header decodes all of n but its cases, and adds what it says to the set and to
// all, the file's headers so far.
func (f *file) header(d *doc.Decoder, n doc.Node, all *header) {
	var h header
	entries := n.Get("cases")
	n.Items = slices.DeleteFunc(slices.Clone(n.Items), func(item doc.Node) bool { return entries != nil && item.Key == entries.Key })
	if again := n.Get("cases"); again != nil {
		d.Errorf(again, "%q repeats the key \"cases\"; remove one", again.Key)
		return
	}
	d.Decode(&n, &h)
	checkDefinitions(d, &n)
	if none := (eval.Grading{}); h.Grading != none && all.Grading != none && h.Grading != all.Grading {
		d.Errorf(n.At("evaluator"), "an earlier header in the file has another evaluator; make them agree, or split the file in two")
	}
	if none := (eval.Trials{}); h.Trials != none && all.Trials != none && h.Trials != all.Trials {
		d.Errorf(n.At("trials"), "an earlier header in the file has other trials; make them agree, or split the file in two")
	}
	f.set.Name = cmp.Or(f.set.Name, h.Name)
	d.Add(f.set.add(&Set{
		Judge:      setting(d, n.At("judge"), h.Judge),
		Embeddings: setting(d, n.At("embeddings"), h.Embeddings),
		Policy:     setting(d, d.Expand(cmp.Or(n.Get("policy"), new(doc.Node))), h.Policy),
		Redact:     patterns(d, n.At("redact"), h.Redact),
		Normalize:  patterns(d, n.At("normalize"), h.Normalize),
	}))
	if h.Target != nil {
		if h.Target.Dir, h.Target.Pos = filepath.Dir(f.path), d.Pos(n.At("target")); all.Target != nil {
			d.Errorf(n.At("target"), "the file has a target already; split it in two")
		}
		all.Target = h.Target
	}
	all.Evaluators = append(all.Evaluators, h.Evaluators...)
	all.Grading, all.Trials = cmp.Or(h.Grading, all.Grading), MergeTrials(h.Trials, all.Trials)
}

// MergeTrials returns the first of the settings that says anything, with the first count that any gives.
// Its quorum is not filled in from the others, as that could only ask for less.
func MergeTrials(settings ...eval.Trials) eval.Trials {
	t := cmp.Or(settings...)
	for _, other := range settings {
		t.Count = cmp.Or(t.Count, other.Count)
	}
	return t
}

// apply gives c what the header says of every case.
func (h *header) apply(c *Case) {
	c.Shared, c.Target, c.SharedTrials = h.Evaluators, h.Target, h.Trials
	if c.IsScenario() {
		c.Grading.Mode = cmp.Or(c.Grading.Mode, h.Grading.Mode)
		c.Grading.MaxMessages = cmp.Or(c.Grading.MaxMessages, h.Grading.MaxMessages)
	}
}

func patterns(d *doc.Decoder, n *doc.Node, sources []string) (list []*regexp.Regexp) {
	for _, source := range sources {
		if re, err := regexp.Compile(source); err != nil {
			d.Errorf(n, "%s: %w", n.Key, err)
		} else if re.MatchString("") {
			d.Errorf(n, "%s: %q matches empty text; make it need some", n.Key, source)
		} else {
			list = append(list, re)
		}
	}
	return list
}
