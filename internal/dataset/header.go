package dataset

import (
	"cmp"
	"regexp"
	"slices"

	"example.com/assay/eval"
	"example.com/assay/internal/doc"
	"example.com/assay/internal/target"
	"example.com/assay/llm"
)

// A header is a case file that is more than a list.
type header struct {
	Name        string `json:"name"`
	Version     string `json:"version"`
	Description string `json:"description"`

	// These hold for the whole suite.
	Judge      *llm.Config `json:"judge"`
	Embeddings *llm.Config `json:"embeddings"`
	Redact     []string    `json:"redact"`
	Normalize  []string    `json:"normalize"`

	// These hold for every case in the file.
	Target     *target.Spec     `json:"target"`
	Evaluators []eval.Evaluator `json:"evaluators"`
	Grading    eval.Grading     `json:"evaluator"`

	Cases []doc.Node `json:"cases"`
}

// documents reads the lists of cases, single cases and headers of one file.
func (f *file) documents(docs ...doc.Node) []error {
	d := f.decoder()
	var all header
	for _, root := range docs {
		switch {
		case root.Kind == doc.List:
			all.Cases = append(all.Cases, root.Items...)
		case root.Kind != doc.Map:
			d.Errorf(&root, "want a list of cases, or a header with \"cases\", not %s", root.Kind)
		case root.Get("cases") == nil && slices.ContainsFunc([]string{"id", "input", "query", "goal"}, func(key string) bool { return root.Get(key) != nil }):
			all.Cases = append(all.Cases, root)
		default:
			f.header(d, &root, &all)
		}
	}
	f.set.Cases = slices.Grow(f.set.Cases, len(all.Cases))
	for i := range all.Cases {
		c := decodeCase(d, &all.Cases[i])
		all.apply(&c)
		f.set.Cases = append(f.set.Cases, c)
	}
	return d.Errors()
}

// header decodes n, and adds what it says to the set and to all, the file's headers so far.
func (f *file) header(d *doc.Decoder, n *doc.Node, all *header) {
	var h header
	d.Decode(n, &h)
	f.set.Name = cmp.Or(f.set.Name, h.Name)
	d.Add(f.set.Judge.merge("the judge", h.Judge, d.Pos(n.At("judge"))))
	d.Add(f.set.Embeddings.merge("the embedding model", h.Embeddings, d.Pos(n.At("embeddings"))))
	f.set.Redact = append(f.set.Redact, patterns(d, n.At("redact"), h.Redact)...)
	f.set.Normalize = append(f.set.Normalize, patterns(d, n.At("normalize"), h.Normalize)...)
	if h.Target != nil {
		if h.Target.Dir, h.Target.Pos = f.dir, d.Pos(n.At("target")); all.Target != nil {
			d.Errorf(n.At("target"), "the file has a target already; split it in two")
		}
		all.Target = h.Target
	}
	all.Cases, all.Evaluators = append(all.Cases, h.Cases...), append(all.Evaluators, h.Evaluators...)
	all.Grading = cmp.Or(h.Grading, all.Grading)
}

// apply gives c what the header says of every case.
func (h *header) apply(c *Case) {
	c.Shared, c.Target = h.Evaluators, h.Target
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
