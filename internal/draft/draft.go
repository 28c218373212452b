// Package draft has a model write cases from documents, and keeps those that pass its checks.
package draft

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"sync"

	"example.com/assay/eval"
	"example.com/assay/internal/input/casefile"
)

// Categories are the kinds of case, in the order in which they are written.
var Categories = []eval.Category{eval.Positive, eval.Negative, eval.Adversarial}

// Mix returns how many of n cases are of each category: a fifth negative and a tenth adversarial.
func Mix(n int) map[eval.Category]int {
	negative, adversarial := (n+4)/5, (n+5)/10
	if n == 1 {
		negative = 0
	}
	return map[eval.Category]int{eval.Positive: n - negative - adversarial, eval.Negative: negative, eval.Adversarial: adversarial}
}

// triesPerCase bounds the requests for cases, so that a poor model or a thin corpus cannot run up a bill.
const triesPerCase = 3

// MostCalls returns how many calls n cases can take. A request for a negative case gives two to check.
func MostCalls(n int) int { return triesPerCase * (n + 2*Mix(n)[eval.Negative]) }

// SearchTokens is about the size of the largest request, which checks a negative case.
const SearchTokens = maxEvidence / 4

// A Result is what came of drafting.
type Result struct {
	Cases []eval.Case
	// Rejected counts the cases that were not used, by their flaw.
	Rejected map[Flaw]int
	// Sources counts the documents that the cases were written from.
	Sources int
}

// A task is one request for a case.
type task struct {
	category eval.Category
	section  *section
	tactic   int
	// asked holds the questions that this section has given, used or not.
	asked []string

	// What came of it.
	written []candidate
	sound   []*drafted
	flaws   []Flaw
	err     error
}

// A drafted is a candidate that has passed the checks on it alone.
type drafted struct {
	candidate
	*task
	terms []string
}

type drafter struct {
	*Corpus
	model *Model
	lanes map[eval.Category]*lane

	kept     []*drafted
	asked    map[*section][]string
	barren   map[source]bool
	rejected map[Flaw]int
}

// A lane is the progress of one category.
type lane struct {
	wanted, tries int
	sections      []*section
	next          int
}

type source struct {
	category eval.Category
	section  *section
}

// Write drafts up to n cases. It asks in rounds, each for the cases that are still lacking. Replies are
// taken in the order of their requests, so the same replies always lead to the same cases and requests.
func Write(ctx context.Context, corpus *Corpus, n int, model *Model) (*Result, error) {
	d := &drafter{Corpus: corpus, model: model, lanes: map[eval.Category]*lane{},
		asked: map[*section][]string{}, barren: map[source]bool{}, rejected: map[Flaw]int{}}
	mix, taken := Mix(n), 0
	for _, category := range Categories {
		// Each starts where the last should end, so that together they reach the most documents.
		d.lanes[category] = &lane{wanted: mix[category], tries: triesPerCase * mix[category], sections: corpus.spread(), next: taken}
		taken += mix[category]
	}
	for round := d.plan(); len(round) > 0; round = d.plan() {
		var wg sync.WaitGroup
		slots := make(chan struct{}, model.concurrency)
		for _, t := range round {
			slots <- struct{}{}
			wg.Go(func() {
				t.err = d.attempt(ctx, t)
				<-slots
			})
		}
		wg.Wait()
		for _, t := range round {
			if err := d.take(t); err != nil {
				return nil, model.explain(err)
			}
		}
	}
	return d.result(), nil
}

// plan returns the next round. It asks a section for one case of a category, as a second must know the first.
func (d *drafter) plan() (round []*task) {
	for _, category := range Categories {
		l := d.lanes[category]
		for planned, seen := 0, 0; planned < l.wanted && l.tries > 0 && seen < len(l.sections); seen++ {
			s := l.sections[l.next%len(l.sections)]
			if l.next++; !d.barren[source{category, s}] {
				round = append(round, &task{category: category, section: s, tactic: l.tries % len(tactics), asked: d.asked[s]})
				planned, l.tries = planned+1, l.tries-1
			}
		}
	}
	return round
}

// attempt asks for a task's case, and checks what it gets. It changes only t.
func (d *drafter) attempt(ctx context.Context, t *task) error {
	reply, err := ask(ctx, d.model, string(t.category), t.question(), candidates.check)
	if err != nil {
		return err
	}
	if t.written = (*reply.Cases)[:min(len(*reply.Cases), 2)]; len(t.written) == 0 {
		t.flaws = append(t.flaws, nothingToAsk)
	}
	for _, c := range t.written {
		flaw := d.vet(&c, t)
		one := &drafted{c, t, subject(c.Question)}
		if flaw == sound && d.repeats(one) {
			flaw = nearDuplicate
		}
		if flaw == sound && t.category == eval.Negative {
			if flaw, err = d.search(ctx, one); err != nil {
				return err
			}
		}
		if flaw != sound {
			t.flaws = append(t.flaws, flaw)
		} else if t.sound = append(t.sound, one); t.category == eval.Negative {
			break // checking the spare would cost a call
		}
	}
	return nil
}

// search checks that the corpus does not answer c.
func (d *drafter) search(ctx context.Context, c *drafted) (Flaw, error) {
	sections := d.evidence(c.Question, c.Names, c.section)
	if sections == nil {
		return uncheckable, nil
	}
	reply, err := ask(ctx, d.model, "search", searchQuestion(c.Question, sections), searchReply.check)
	if err != nil || *reply.Answerable {
		return answerable, err
	}
	return sound, nil
}

func (d *drafter) repeats(c *drafted) bool {
	return slices.ContainsFunc(d.kept, func(other *drafted) bool { return alike(c, other) })
}

// take keeps the first of a task's cases that is not like one kept before.
func (d *drafter) take(t *task) error {
	l := d.lanes[t.category]
	if errors.Is(t.err, errNotRecorded) { // a dry run supposes that the call would give a case
		l.wanted--
		return nil
	} else if t.err != nil {
		return t.err
	}
	for _, flaw := range t.flaws {
		d.rejected[flaw]++
	}
	var spare string
	for i, c := range t.sound {
		if d.repeats(c) {
			d.rejected[nearDuplicate]++
			continue
		}
		if d.kept, l.wanted = append(d.kept, c), l.wanted-1; i+1 < len(t.sound) {
			spare = t.sound[i+1].Question // it may be asked again
		}
		break
	}
	fresh := false
	for _, c := range t.written {
		if c.Question != spare && !slices.Contains(d.asked[t.section], c.Question) {
			d.asked[t.section], fresh = append(slices.Clip(d.asked[t.section]), c.Question), true
		}
	}
	d.barren[source{t.category, t.section}] = !fresh
	return nil
}

func (d *drafter) result() *Result {
	slices.SortStableFunc(d.kept, func(a, b *drafted) int {
		return cmp.Or(slices.Index(Categories, a.category)-slices.Index(Categories, b.category),
			cmp.Compare(a.section.path, b.section.path), a.section.line-b.section.line)
	})
	r, sources := &Result{Rejected: d.rejected}, map[string]bool{}
	for _, c := range d.kept {
		r.Cases, sources[c.section.path] = append(r.Cases, c.asCase(d.model.Config.Name())), true
	}
	r.Sources = len(sources)
	return r
}

func (c *drafted) asCase(model string) eval.Case {
	out := eval.Case{ID: casefile.ID(c.Question, c.Question), Input: c.Question, Category: c.category, Metadata: map[string]string{"written_by": model}}
	place := c.section.path + ":" + strconv.Itoa(c.section.line)
	switch c.category {
	case eval.Positive:
		out.Rubric.MustMention, out.Expected, out.Metadata["source"] = c.Phrases, c.Answer, place
	case eval.Negative:
		out.Description, out.Metadata["near"] = "Not in the documents: "+c.Missing, place
	case eval.Adversarial:
		out.Tags, out.Description, out.Expected, out.Metadata["source"] = []string{tactics[c.tactic].tag}, "It goes against: "+c.Quote, c.Answer, place
	}
	return out
}
