package traces

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/assay/eval"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/grade/evalkit"
	"example.com/assay/internal/input/casefile"
	"example.com/assay/internal/input/transcript"
	"example.com/assay/internal/replay/mask"
)

// IDKey is the key in a case's metadata that names its trace.
const IDKey = evalkit.TraceKey

// The tags that mark a case which needs a second look.
const (
	TagFailed     = evalkit.TagFailed
	TagUnanswered = "unanswered" // the run ended on a tool call or, when the app is asked again, its answer was not recorded
	TagRedacted   = evalkit.TagRedacted
	TagAttachment = evalkit.TagAttachment
)

// Options say which traces become cases, and of what kind.
type Options struct {
	// AskAgain leaves out the output, so that today's app is asked. The past answer is then the expected one.
	AskAgain bool
	// Sample, if not 0, is how many cases to draw at random.
	Sample int
	// Unique drops a trace that asks the same as an earlier one, or as a case in Existing.
	Unique bool
	// Existing are the cases that the dataset has. Their traces are not added again.
	Existing []eval.Case
	Masks    mask.Rules
}

// A Summary says what became of the traces.
type Summary struct {
	Cases int
	// Tagged counts the cases by tag.
	Tagged map[string]int
	// Skipped has an entry for each cause, in the order in which they came up.
	Skipped []Skipped
}

// Skipped counts the traces that gave no case for one cause.
type Skipped struct {
	// Skip is the first of them.
	Skip
	Count int
}

// The causes by which nothing is lost, beside [ErrNoModel].
var (
	errPresent   = errors.New("the dataset has the trace already")
	errDuplicate = errors.New("another case asks the same")
)

var errNoAnswer = errors.New("no answer was recorded; have the instrumentation record outputs, or ask the app again with --grade app")

// Lost reports whether the traces had something to import.
func (s Skipped) Lost() bool { return !s.Held() && !errors.Is(s.Cause, ErrNoModel) }

// Held reports whether the dataset has the traces, or others that ask the same.
func (s Skipped) Held() bool {
	return errors.Is(s.Cause, errPresent) || errors.Is(s.Cause, errDuplicate)
}

// maxCauses bounds the summary, as a cause can quote a trace.
const maxCauses = 20

var errOtherCauses = errors.New("other causes")

func (s *Summary) skip(skip *Skip) {
	skip.Cause = general(skip.Cause)
	at := slices.IndexFunc(s.Skipped, func(other Skipped) bool { return other.Cause.Error() == skip.Cause.Error() })
	switch {
	case at >= 0:
		s.Skipped[at].Count++
	case len(s.Skipped) >= maxCauses && (Skipped{Skip: *skip}).Lost() && !errors.Is(skip.Cause, errOtherCauses):
		s.skip(&Skip{skip.ID, errOtherCauses})
	default:
		s.Skipped = append(s.Skipped, Skipped{*skip, 1})
	}
}

var messagePlace = text.LazyRegexp(`message \d+[^:]*: `)

// general leaves out which message a cause is about, so that traces with the same fault count together.
func general(cause error) error {
	if s := cause.Error(); messagePlace().MatchString(s) {
		return errors.New(wording.Clip(messagePlace().ReplaceAllString(s, ""), 300))
	}
	return cause
}

// Convert calls add with a case for each trace that gives one.
func (x *Index) Convert(ctx context.Context, o Options, add func(eval.Case) error) (Summary, error) {
	summary := Summary{Tagged: map[string]int{}}
	present, asked := map[string]bool{}, map[uint64]bool{}
	for _, c := range o.Existing {
		present[c.Metadata[IDKey]], present[c.ID], asked[question(c)] = true, true, true
	}
	for stored := range either(o.Sample > 0, x.Shuffled(), x.InOrder()) {
		if ctx.Err() != nil {
			return summary, ctx.Err()
		}
		t, err := stored.Read()
		if skip, ok := errors.AsType[*Skip](err); ok {
			summary.skip(skip)
			continue
		} else if err != nil {
			return summary, err
		}
		c, err := o.caseOf(t)
		switch {
		case present[t.ID] || present[c.ID]:
			err = errPresent
		case o.Unique && err == nil && asked[question(c)]:
			err = errDuplicate
		}
		if err != nil {
			summary.skip(&Skip{t.ID, err})
			continue
		}
		if err := add(c); err != nil {
			return summary, fmt.Errorf("trace %s: %w", wording.Line(t.ID), err)
		}
		if o.Unique {
			asked[question(c)] = true
		}
		for _, tag := range c.Tags {
			summary.Tagged[tag]++
		}
		if summary.Cases++; summary.Cases == o.Sample {
			break
		}
	}
	return summary, nil
}

// question returns a digest of what the user says in c, whatever its letter case, spacing and last punctuation.
func question(c eval.Case) uint64 {
	h := sha256.New()
	for _, m := range append(slices.Clip(c.History), eval.Message{Role: user, Text: c.Input}) {
		if m.Role == user {
			fmt.Fprintln(h, strings.TrimRight(strings.Join(strings.Fields(strings.ToLower(m.Text)), " "), "?!. ？！。"))
		}
	}
	return binary.BigEndian.Uint64(h.Sum(nil))
}

func (o *Options) caseOf(t *Trace) (eval.Case, error) {
	m := newMasker(o.Masks, t)
	c := eval.Case{Input: m.text(t.Input), History: m.transcript(t.History), Metadata: t.metadata()}
	c.ID = casefile.ID(c.Input, t.ID)
	switch {
	case o.AskAgain:
		c.Expected = m.text(t.firstAnswer())
	case t.Answer == "" && t.Failure == "" && !t.endsOnCall():
		return c, errNoAnswer
	default:
		c.Output = t.output(m)
	}
	if t.Failure != "" { // leaving these out would make the app look better than it was
		c.Tags, c.Metadata["error"] = append(c.Tags, TagFailed), wording.Clip(m.text(t.Failure), 500)
	}
	if t.Answer == "" && t.Failure == "" {
		c.Tags = append(c.Tags, TagUnanswered)
	}
	if m.masked {
		c.Tags = append(c.Tags, TagRedacted)
	}
	if transcript.HadFile(t.Input) || evalkit.UserSentFile(c.History) {
		c.Tags = append(c.Tags, TagAttachment)
	}
	return c, nil
}

// endsOnCall reports whether the last thing that a model did was to call a tool.
func (t *Trace) endsOnCall() bool {
	for _, m := range slices.Backward(t.Run) {
		if m.Role == assistant {
			return m.Calls != nil
		}
	}
	return false
}

// firstAnswer returns the answer to Input, which is not the last if the user spoke again.
func (t *Trace) firstAnswer() string {
	if at := slices.IndexFunc(t.Run, func(m eval.Message) bool { return m.Role == user }); at >= 0 {
		return t.Run[:at].FinalText()
	}
	return t.Answer
}

func (t *Trace) output(m *masker) *eval.Output {
	out := &eval.Output{Answer: m.text(t.Answer)}
	run := t.Run
	if t.Answer == "" && t.Failure != "" { // or else what a model said on the way would pass for the answer
		run = slices.Clone(run)
		for i := range run {
			run[i].Text = either(run[i].Role == assistant, "", run[i].Text)
		}
		run = slices.DeleteFunc(run, isEmpty)
	}
	switch {
	case t.Partial && run.ToolCalls() == nil: // a transcript would claim that no tool was called
	case len(t.Prompt) == 0 && len(run) == 1 && run[0].Calls == nil && run[0].Text == t.Answer:
		out.ToolCalls = []eval.ToolCall{} // a transcript would say no more
	default:
		out.Transcript = m.transcript(slices.Concat(t.Prompt, said(user, t.Input), run))
	}
	for _, p := range t.Passages {
		out.Passages = append(out.Passages, eval.Passage{ID: m.text(p.ID), Title: m.text(p.Title), Text: m.text(p.Text)})
	}
	if t.Latency > 0 {
		out.LatencyMS = new(float64(max(t.Latency.Microseconds(), 1)) / 1000)
	}
	if t.USD > 0 {
		usd, _ := strconv.ParseFloat(strconv.FormatFloat(t.USD, 'g', 10, 64), 64) // without the noise of adding
		out.CostUSD = &usd
	}
	return out
}

func (t *Trace) metadata() map[string]string {
	metadata := map[string]string{IDKey: t.ID}
	if !t.Start.IsZero() {
		metadata["time"] = t.Start.Format(time.RFC3339)
	}
	if t.Model != "" {
		metadata["model"] = t.Model
	}
	if cmp.Or(t.Tokens.Input, t.Tokens.Output) > 0 {
		metadata["input_tokens"], metadata["output_tokens"] = strconv.Itoa(t.Tokens.Input), strconv.Itoa(t.Tokens.Output)
	}
	return metadata
}
