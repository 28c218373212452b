package exam

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"text/tabwriter"

	"example.com/assay/internal/base/wording"
)

// How many mistakes the console shows, and how much of each text.
const maxExamples, maxText = 4, 300

// WriteText writes r for a console: the verdict and its reasons, the counts, and an example of the commonest mistakes.
func (r *Result) WriteText(w io.Writer) error {
	var b bytes.Buffer
	verdict := "UNFIT"
	if r.Fit {
		verdict = "FIT"
	}
	items := r.Good.Items + r.Bad.Items
	fmt.Fprintf(&b, "assay: %s %s: right on %d of %d %s items\n", verdict, wording.Line(r.Judge), items-len(r.Mistakes), items, r.Labels)
	for _, reason := range r.Reasons {
		fmt.Fprintf(&b, "  - %s\n", reason)
	}

	t := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	fmt.Fprintf(t, "\n  good answers passed\t%d of %d\n  bad answers caught\t%d of %d\n  usage\t%s\n", r.Good.right(), r.Good.Items, r.Bad.right(), r.Bad.Items, r.usage())
	for _, note := range r.Notes {
		fmt.Fprintf(t, "  note\t%s\n", wording.Line(note))
	}
	made := slices.DeleteFunc(slices.Clone(r.Kinds), func(g Group) bool { return g.Wrong == 0 })
	slices.SortStableFunc(made, func(a, b Group) int { return b.Wrong - a.Wrong })
	if len(made) > 0 {
		fmt.Fprint(t, "\n  the judge\titems\n")
	}
	for _, g := range made {
		fmt.Fprintf(t, "  %s\t%d of %d\n", g.Habit, g.Wrong, g.Items)
	}
	fmt.Fprint(t, "\n  prompt\tright\n")
	for _, g := range r.Prompts {
		fmt.Fprintf(t, "  %s\t%d of %d\n", g.Name, g.right(), g.Items)
	}
	_ = t.Flush() // a bytes.Buffer does not fail

	shown := made[:min(len(made), maxExamples)]
	for _, g := range shown {
		m := r.Mistakes[slices.IndexFunc(r.Mistakes, func(m Mistake) bool { return m.Kind == g.Name })]
		fmt.Fprintf(&b, "\n  %s: %s\n", g.Habit, m.ID)
		for _, text := range []string{"input: " + m.Input, "answer: " + m.Answer, m.Reason} {
			fmt.Fprintf(&b, "    | %s\n", wording.Block(wording.Clip(text, maxText), "    "))
		}
	}
	if more := len(r.Mistakes) - len(shown); more > 0 {
		fmt.Fprintf(&b, "\n  and %d more, which --json lists\n", more)
	}
	_, err := b.WriteTo(w)
	return err
}

func (r *Result) usage() string {
	s := wording.Count(r.Usage.Calls, "call")
	if r.Usage.Input+r.Usage.Output > 0 {
		s += fmt.Sprintf(", %d tokens in, %d out", r.Usage.Input, r.Usage.Output)
	}
	if r.Usage.USD != nil {
		s += ", $" + wording.Number(*r.Usage.USD)
	}
	return s
}
