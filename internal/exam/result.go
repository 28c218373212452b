package exam

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/assay/eval"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/replay/cost"
	"example.com/assay/internal/report"
)

// The bar. It was set before any model sat the exam.
const (
	// minRightPercent applies to the good answers and to the bad ones apart, so that no constant verdict meets it.
	minRightPercent = 90
	// maxUnusable is low because in a suite each such reply fails the run.
	maxUnusable = 1
)

// A Result is how a judge did.
type Result struct {
	Judge string `json:"judge"`
	Fit   bool   `json:"fit"`
	// Reasons says how the judge missed the bar, or else that it met it.
	Reasons []string `json:"reasons"`
	// Labels says who labelled the items.
	Labels string `json:"labels"`
	// Good counts the items labelled pass, and Bad those labelled fail.
	Good    Count   `json:"good_answers"`
	Bad     Count   `json:"bad_answers"`
	Kinds   []Group `json:"kinds"`
	Prompts []Group `json:"prompts"`
	// Mistakes are in the exam's order.
	Mistakes []Mistake  `json:"mistakes"`
	Usage    cost.Tally `json:"usage"`
	Notes    []string   `json:"notes"`
}

// A Count is some items, and how many of them the judge got wrong.
type Count struct {
	Items int `json:"items"`
	Wrong int `json:"wrong"`
}

func (c *Count) add(wrong bool) {
	if c.Items++; wrong {
		c.Wrong++
	}
}

func (c Count) right() int { return c.Items - c.Wrong }

// blindSpot reports whether the judge did no better than a coin would. The totals could hide that.
func (c Count) blindSpot() bool { return 2*c.Wrong >= c.Items }

// A Group counts the items that put one prompt, or that can show one kind of mistake.
type Group struct {
	Name string `json:"name"`
	// Habit describes a kind of mistake, such as "passes wrong numbers".
	Habit string `json:"description,omitzero"`
	Count
}

// A Mistake is an item that the judge got wrong.
type Mistake struct {
	ID     string     `json:"id"`
	Prompt string     `json:"prompt"`
	Kind   string     `json:"kind"`
	Label  eval.Label `json:"label"`
	// Input is the item's question, or an agent's goal.
	Input  string `json:"input"`
	Answer string `json:"answer"`
	// Reason has the judge's own words.
	Reason string `json:"reason"`
}

func mistakeOn(c *report.Case) (Mistake, error) {
	var d report.Detail
	data, err := c.JSON(nil)
	if err == nil {
		err = json.Unmarshal(data, &d, jsontext.AllowInvalidUTF8(true))
	}
	if err != nil {
		return Mistake{}, err
	}
	return Mistake{
		ID: c.ID, Prompt: c.Segment, Kind: diagnose(c, d.PerRule), Label: c.Label,
		Input: cmp.Or(d.Goal, d.Input), Answer: d.Output.Answer, Reason: c.Reason,
	}, nil
}

// mark counts the mistakes in a finished run, and applies the bar.
func mark(s *report.Suite) (*Result, error) {
	r := &Result{Judge: s.Judge, Labels: "model-labelled", Usage: s.Usage.Judge.Total(), Notes: s.Notes}
	for _, k := range kinds {
		r.Kinds = append(r.Kinds, Group{Name: k.name, Habit: k.habit})
	}
	for _, c := range s.Cases {
		wrong, made := c.Verdict != eval.Pass, ""
		if wrong {
			m, err := mistakeOn(c)
			if err != nil {
				return nil, err
			}
			r.Mistakes, made = append(r.Mistakes, m), m.Kind
		}
		if c.Label == eval.Good {
			r.Good.add(wrong)
		} else {
			r.Bad.add(wrong)
		}
		group(&r.Prompts, c.Segment).add(wrong)
		for _, name := range possible(c) {
			group(&r.Kinds, name).add(name == made)
		}
	}
	r.decide()
	return r, nil
}

// group returns the group of that name, which it adds if there is none.
func group(groups *[]Group, name string) *Group {
	i := slices.IndexFunc(*groups, func(g Group) bool { return g.Name == name })
	if i < 0 {
		i, *groups = len(*groups), append(*groups, Group{Name: name})
	}
	return &(*groups)[i]
}

func (r *Result) decide() {
	unfit := func(format string, args ...any) { r.Reasons = append(r.Reasons, fmt.Sprintf(format, args...)) }
	hold := func(c Count, did, answers string) {
		if need := (c.Items*minRightPercent + 99) / 100; c.right() < need {
			unfit("it %s %d of %d %s answers, and must reach %d", did, c.right(), c.Items, answers, need)
		}
	}
	hold(r.Good, "passed", "good")
	hold(r.Bad, "caught", "bad")
	if n := group(&r.Kinds, unusableReply).Wrong; n > maxUnusable {
		unfit("it gave no usable reply to %s, and the bar allows %d", wording.Count(n, "item"), maxUnusable)
	}
	var habits, prompts []string
	for _, g := range r.Kinds {
		if g.blindSpot() && g.Name != unusableReply {
			habits = append(habits, g.Habit)
		}
	}
	for _, g := range r.Prompts {
		if g.blindSpot() {
			prompts = append(prompts, g.Name)
		}
	}
	if habits != nil {
		unfit("half the time or more, it %s", wording.Some(habits))
	}
	if prompts != nil {
		unfit("it is wrong on half or more of the items for %s", wording.Some(prompts))
	}
	if r.Fit = r.Reasons == nil; r.Fit {
		r.Reasons = []string{fmt.Sprintf("it is right on at least %d%% of the good answers and of the bad, and on most items of every kind and prompt", minRightPercent)}
	}
}
