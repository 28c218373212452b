package dataset

import (
	"cmp"
	"fmt"
	"iter"
	"path/filepath"
	"slices"

	"example.com/assay/eval"
	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/replay/mask"
	"example.com/assay/llm"
	"example.com/assay/policy"
)

// A header is the top-level mapping of a case file that has settings as well as cases.
type header struct {
	// Name names the suite under assay run.
	Name string `json:"name"`
	// Version is a note for people. Assay does not read it.
	Version string `json:"version"`
	// Description is a note for people. Assay does not read it.
	Description string `json:"description"`
	// Schema is the JSON Schema that editors check the file against.
	Schema string `json:"$schema"`

	SuiteKeys
	FileKeys

	// Cases lists the cases, and other files to read cases from.
	Cases []entry `json:"cases"`
}

// SuiteKeys are the header keys that apply to the whole suite. Across files,
// Redact, Normalize and Record are concatenated, and the other keys must agree.
type SuiteKeys struct {
	// Judge is the model that the suite's judged evaluators ask, or a list of them that vote.
	Judge *[]Judge `json:"judge"`
	// Simulator is the model that plays the user, in the cases that have one.
	Simulator *llm.Config `json:"simulator"`
	// Embeddings is the model that the suite's similar checks ask.
	Embeddings *llm.Config `json:"embeddings"`
	// Variants name other versions of the target, each by the keys in which it differs. The first is gated.
	Variants *Variants `json:"variants"`
	// GateAllVariants holds every variant to the policy, and not only the first.
	GateAllVariants *bool `json:"gate_all_variants"`
	// Policy overrides policy.yaml for this suite, key by key.
	Policy *policy.Policy `json:"policy"`
	// Redact holds regular expressions for text to keep out of recordings and reports.
	Redact []string `json:"redact"`
	// Normalize holds regular expressions for text that differs on every run.
	Normalize []string `json:"normalize"`
	// Record lists traffic to record beside model calls, each as HOST or HOST/PATH.
	Record []string `json:"record"`
}

// FileKeys are the header keys that apply to the cases in the same file. Across several
// headers in one file, Evaluators is concatenated, and the other keys must agree.
type FileKeys struct {
	// Target is the app that answers the cases in this file.
	Target *Target `json:"target"`
	// Evaluators grade every case in this file.
	Evaluators []eval.Evaluator `json:"evaluators"`
	// Grading says how the scenarios in this file are graded.
	Grading eval.Grading `json:"evaluator"`
	// Trials says how often each case in this file runs, unless it has its own.
	Trials eval.Trials `json:"trials"`
}

// An entry in a header's cases is a case or a [source].
type entry struct{}

// documents reads the lists of cases, single cases and headers of one file.
func (f *file) documents(docs iter.Seq[strict.Node]) {
	d := f.includer().decoder(f.name)
	all := new(FileKeys)
	for root := range docs {
		switch {
		case f.source != nil && f.source.Rows != "":
			f.rowsIn(d, &root)
		case root.Kind == strict.List, isCase(&root), f.source != nil && root.Kind == strict.Map && root.Get("cases") == nil:
			f.cases(root.AsList())
		case root.Kind != strict.Map:
			f.ok(d.Pos(&root).Errorf("want a list of cases, or a header with \"cases\", not %s", root.Kind))
		case f.source != nil && len(root.Items) > 1:
			f.ok(d.Pos(&root).Errorf("%s draws on this file, so it can have no header of its own; keep only its cases, or add rows: cases there to pass over the rest", f.source.pos))
		default:
			f.header(d, root, all)
			f.errs = append(f.errs, d.Errors()...)
			if entries := root.Get("cases"); entries != nil && entries.Kind != strict.Null {
				f.entries(entries.AsList())
			}
		}
	}
	for _, c := range f.set.Cases {
		all.apply(c)
	}
}

// caseKeys are the keys that mark a top-level mapping as a single case, and not a header.
var caseKeys = []string{"id", "input", "query", "goal", "output", "outputs", "turns"}

func isCase(n *strict.Node) bool { return n.Has(caseKeys...) && !n.Has("cases") }

func (f *file) cases(nodes []strict.Node) {
	f.decodeCases(f.name, len(nodes), func(w *worker, i int) (strict.Node, bool) { return f.source.rename(w.Decoder, nodes[i]), true })
}

// entries reads a header's list of cases in order, including the cases of any
// files that it names.
func (f *file) entries(nodes []strict.Node) {
	for {
		i := slices.IndexFunc(nodes, isSource)
		if i < 0 || f.source != nil {
			f.cases(nodes)
			return
		}
		f.cases(nodes[:i])
		f.readSource(&nodes[i])
		nodes = nodes[i+1:]
	}
}

// header decodes n except for its cases. It merges the suite's keys into f.set and
// the file's keys into all.
func (f *file) header(d *strict.Decoder, n strict.Node, all *FileKeys) {
	var h header
	entries := n.Get("cases")
	n.Items = slices.DeleteFunc(slices.Clone(n.Items), func(item strict.Node) bool { return entries != nil && item.Key == entries.Key })
	if again := n.Get("cases"); again != nil {
		d.Errorf(again, "%q repeats the key \"cases\"; remove one", again.Key)
		return
	}
	d.Decode(&n, &h)
	checkDefinitions(d, &n)
	checkPatterns(d, n.At("redact"), h.Redact)
	checkPatterns(d, n.At("normalize"), h.Normalize)
	if err := CheckRecord(h.Record); err != nil {
		d.Errorf(n.At("record"), "record: %w", err)
	}
	if h.Target != nil {
		h.Target.Dir, h.Target.Pos = filepath.Dir(f.path), d.Pos(n.At("target"))
	}
	if h.Variants != nil {
		for name, t := range *h.Variants {
			t.Dir = filepath.Dir(f.path)
			(*h.Variants)[name] = t
		}
	}
	f.set.Name = cmp.Or(f.set.Name, h.Name)
	d.Add(f.set.addKeys(&h.SuiteKeys, originsOf(d, &n)))
	for _, key := range join(all, &h.FileKeys) {
		d.Errorf(n.At(key), "an earlier header in the file has another value for %q; make them agree, or split the file in two", key)
	}
}

// apply gives c the settings of its file.
func (k *FileKeys) apply(c *Case) {
	c.File, c.Target = k, k.Target
	if c.IsScenario() {
		c.Grading.Mode = cmp.Or(c.Grading.Mode, k.Grading.Mode)
		c.Grading.MaxMessages = cmp.Or(c.Grading.MaxMessages, k.Grading.MaxMessages)
	}
}

func checkPatterns(d *strict.Decoder, n *strict.Node, patterns []string) {
	for _, pattern := range patterns {
		if _, err := mask.Compile(pattern); err != nil {
			d.Errorf(n, "%s: %w", n.Key, err)
		}
	}
}

var hostAndPath = text.LazyRegexp(`^([\pL\d_.-]+|\[[\da-fA-F:]+\])(:\d+)?(/[^\s?#*]*)?$`)

// CheckRecord returns an error for the first entry that is not a host with an optional path.
func CheckRecord(entries []string) error {
	for _, entry := range entries {
		if !hostAndPath().MatchString(entry) {
			return fmt.Errorf("%q is not like search.example.com or search.example.com/v1/query; give no scheme, query or wildcard", entry)
		}
	}
	return nil
}
