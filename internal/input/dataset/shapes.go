package dataset

import (
	"slices"
	"strconv"

	"example.com/assay/eval"
	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/grade/evalkit"
)

// splitInput returns n with an input that is a list of messages cut down to the last
// of them, and the messages before that one.
func splitInput(d *strict.Decoder, n strict.Node) (_ strict.Node, earlier eval.Transcript) {
	for i := range n.Items {
		input := &n.Items[i]
		if input.Kind != strict.List || input != n.Get("input") && input != n.Get("query") || len(input.Items) == 0 || input.Items[0].Scalar() {
			continue
		}
		var said eval.Transcript
		asked := ""
		if !d.Decode(input, &said) {
			said = nil
		} else if last := len(said) - 1; last < 0 || said[last].Role != "user" || said[last].Text == "" {
			d.Errorf(input, "the input's messages do not end with something that the user says; move any answer to expected or output")
		} else {
			said, asked = said[:last], said[last].Text
		}
		n.Items = slices.Clone(n.Items)
		n.Items[i].Kind, n.Items[i].Value, n.Items[i].Items = strict.Text, asked, nil
		return n, said
	}
	return n, nil
}

// splitRelevance returns n with expected_passages that map ids to grades cut down to
// the ids of those that are relevant, and the grades.
func splitRelevance(d *strict.Decoder, n strict.Node) (_ strict.Node, grades map[string]float64) {
	graded := n.Get("expected_passages")
	if graded == nil || graded.Kind != strict.Map || graded.Has(strict.IncludeKey) {
		return n, nil
	}
	grades = map[string]float64{}
	var ids []strict.Node
	for _, item := range graded.Items {
		switch grade, err := strconv.ParseFloat(item.Value, 64); {
		case err != nil || !(grade >= 0 && grade <= 1e6):
			d.Errorf(&item, "expected_passages: the grade of %q is not a number from 0 up; list ids, or map each to a grade, as in {refunds: 2}", item.Key)
		case grade > 0:
			grades[item.Key], ids = grade, append(ids, strict.Node{Kind: strict.Text, Value: item.Key, Line: item.Line})
		}
	}
	n.Items = slices.Clone(n.Items)
	graded = n.Get("expected_passages")
	graded.Kind, graded.Items = strict.List, ids
	return n, grades
}

// gradeRelevance tells the evaluators of c and of its file how relevant each expected passage is.
func (c *Case) gradeRelevance() {
	if c.relevance == nil {
		return
	}
	keys := *c.File
	keys.Evaluators = evalkit.WithRelevance(keys.Evaluators, c.relevance)
	c.File, c.Evaluators = &keys, evalkit.WithRelevance(c.Evaluators, c.relevance)
}
