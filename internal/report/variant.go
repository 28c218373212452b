package report

import (
	"slices"

	"example.com/assay/internal/report/stats"
	"example.com/assay/policy"
)

// A Variant says which version of the app a suite ran.
type Variant struct {
	// Of is the name that the variants share.
	Of   string `json:"of"`
	Name string `json:"name"`
	// Index is its place among them, from 0.
	Index int `json:"index"`
	// Gated reports that it must meet the policy although it is not the first.
	Gated bool `json:"gated,omitzero"`
}

// Compared reports whether the variant is compared with the first. It is false for a nil v.
func (v *Variant) Compared() bool { return v.place() > 0 }

// Exempt reports whether the variant is only compared, and so fails the run only by
// leaving something unmeasured. It is false for a nil v.
func (v *Variant) Exempt() bool { return v.Compared() && !v.Gated }

// SuiteName returns the name under which v of a suite is reported. v may be nil.
func (v *Variant) SuiteName(suite string) string {
	if v == nil {
		return suite
	}
	return suite + "/" + v.Name
}

// Family returns the suite's name without its variant's. Baselines and labels are
// stored under it, so that they outlast any change of variants.
func (s *Suite) Family() string {
	if s.Variant == nil {
		return s.Name
	}
	return s.Variant.Of
}

// IsGatedOf reports whether s is the suite that the policy holds for the app of which other may be a variant.
func (s *Suite) IsGatedOf(other *Suite) bool {
	return !s.Variant.Compared() && s.Family() == other.Family() && s.Dir == other.Dir
}

// markUngated returns suites with [Suite.Ungated] set as it should be among them.
func markUngated(suites []*Suite) []*Suite {
	suites = slices.Clone(suites)
	for i, s := range suites {
		if ungated := s.Variant.Compared() && !slices.ContainsFunc(suites, func(first *Suite) bool { return first.IsGatedOf(s) }); ungated != s.Ungated {
			marked := *s
			marked.Ungated = ungated
			suites[i] = Decide(marked)
		}
	}
	return suites
}

// place returns the variant's index, or 0 for a nil v.
func (v *Variant) place() int {
	if v == nil {
		return 0
	}
	return v.Index
}

// Blocks reports whether a case's outcome, in a suite that ran v, fails the run by itself. v may be nil.
func (v *Variant) Blocks(o policy.Outcome) bool {
	return o == policy.Invalid || o.Blocks() && !v.Exempt()
}

// A Grid sets runs of the same cases side by side, and holds each to the first.
type Grid struct {
	Name    string   `json:"suite"`
	Columns []Column `json:"columns"`
	// Differing lists the cases that some runs pass and others do not, and Reworded the
	// others whose answers differ.
	Differing []string `json:"differing"`
	Reworded  []string `json:"reworded"`
}

// A Column is one run in a [Grid].
type Column struct {
	Name string `json:"name"`
	Side
	// Against is how it differs from the first, and nil for the first. Its p-value is
	// adjusted for the number of such comparisons, by Holm's method.
	Against *Comparison `json:"against_first,omitzero"`
	Run     *Suite      `json:"-"`
}

// NewGrid returns the grid of some runs, which have the given names.
func NewGrid(name string, names []string, runs []*Suite) Grid {
	g := Grid{Name: name, Columns: make([]Column, len(runs))}
	var chances []float64
	for i, s := range runs {
		if g.Columns[i] = (Column{Name: names[i], Side: s.side(), Run: s}); i > 0 {
			g.Columns[i].Against = Compare(runs[0], s).Comparison
			chances = append(chances, g.Columns[i].Against.P)
		}
	}
	for i, p := range stats.Holm(chances) {
		against := g.Columns[i+1].Against
		against.P, against.Significant = p, p < stats.Alpha
	}
	for _, row := range g.Rows() {
		if row.differs(func(a, b *Case) bool { return a.meetsChecks() != b.meetsChecks() }) {
			g.Differing = append(g.Differing, row.ID)
		} else if row.differs(func(a, b *Case) bool {
			return a.AnswerDigest != b.AnswerDigest && a.AnswerDigest != "" && b.AnswerDigest != ""
		}) {
			g.Reworded = append(g.Reworded, row.ID)
		}
	}
	return g
}

// A Row is a case's result in each column of a grid, or nil where it did not run.
type Row struct {
	ID    string
	Cells []*Case
}

// Rows returns a row for each case of the app, in the order of the first run that has it.
func (g Grid) Rows() (rows []Row) {
	at := map[string]int{}
	for i, column := range g.Columns {
		for _, c := range column.Run.Cases {
			if c.Label != "" {
				continue
			}
			if _, seen := at[c.ID]; !seen {
				at[c.ID], rows = len(rows), append(rows, Row{c.ID, make([]*Case, len(g.Columns))})
			}
			rows[at[c.ID]].Cells[i] = c
		}
	}
	return rows
}

func (r Row) differs(differ func(a, b *Case) bool) bool {
	ran := slices.DeleteFunc(slices.Clone(r.Cells), func(c *Case) bool { return c == nil })
	return slices.ContainsFunc(ran, func(c *Case) bool { return differ(ran[0], c) })
}

// grids returns a grid for each first variant that others follow. A shard has none, as it holds only some cases.
func grids(suites []*Suite) (list []Grid) {
	for i, first := range suites {
		if first.Variant == nil || first.Variant.Compared() || first.Shard != nil {
			continue
		}
		names, runs := []string{first.Variant.Name}, []*Suite{first}
		for _, s := range suites[i+1:] {
			if s.Family() != first.Family() || s.Dir != first.Dir {
				continue
			} else if !s.Variant.Compared() {
				break // another run of the suite
			}
			names, runs = append(names, s.Variant.Name), append(runs, s)
		}
		if len(runs) > 1 {
			list = append(list, NewGrid(first.Family(), names, runs))
		}
	}
	return list
}
