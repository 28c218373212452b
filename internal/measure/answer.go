package measure

import (
	"cmp"
	"crypto/sha256"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"example.com/assay/eval"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/drive"
	"example.com/assay/internal/grade/evalkit"
	"example.com/assay/internal/grade/phrase"
	"example.com/assay/internal/plan"
	"example.com/assay/internal/replay"
	"example.com/assay/internal/report"
)

// identify returns a trial's output as people read it, with the digest that their verdicts are
// tied to. Both are the same when the trial is recorded and when it is replayed.
//
// A digest of redacted text would let that text be guessed, so it is taken after masking,
// and a 16-bit checksum of the original keeps apart two outputs that masking makes alike.
func identify(c *plan.Case, driven *drive.Result, tape *replay.Tape) *report.Answer {
	masks := tape.Masks
	masked := view{masks.Text, masks.Normalized}
	said, sum := masked.said(&c.Case.Case, driven), masked.sum(c, driven)
	var saidCheck, sumCheck string
	if masks.Redact != nil {
		original := view{masks.Secrets.Scrub, masks.Normalized}
		checks := checksum(original.said(&c.Case.Case, driven), said) + " " + checksum(original.sum(c, driven), sum)
		const name = "the output's checksums"
		switch tape.Masking() {
		case replay.StoredMasked:
			if checks != " " {
				tape.Remember(name, sum, checks)
			}
		case replay.ReplayedMasked:
			if recorded, ok := tape.Recall(name, sum); ok {
				checks = recorded
			}
		}
		saidCheck, sumCheck, _ = strings.Cut(checks, " ")
	}
	return &report.Answer{Digest: text.Digest(sum+sumCheck, 12), Text: said, Checksum: saidCheck}
}

// checksum returns "" if masking left original as it was.
func checksum(original, masked string) string {
	if original == masked {
		return ""
	}
	return text.Digest(original, 2)
}

// A view is a way to read an output's texts.
type view struct{ mask, normalize func(string) string }

// exact is for what the assistant said to the user: a verdict on one date is no verdict on another.
func (v view) exact(s string) string { return v.mask(text.LF(s)) }

func (v view) stable(s string) string { return v.normalize(v.exact(s)) }

// json is stable for JSON, whose spacing and order of keys then do not matter.
func (v view) json(data []byte) string {
	value := jsontext.Value(v.exact(string(data)))
	_ = value.Format(jsontext.ReorderRawObjects(true), jsontext.SpaceAfterColon(true), jsontext.SpaceAfterComma(true)) // text that is not JSON stays as it is
	return v.normalize(string(value))
}

// said returns the app's answer, with a line before it for each tool call and, in a conversation, each turn.
func (v view) said(c *eval.Case, driven *drive.Result) string {
	var lines []string
	respond := func(c *eval.Case, out *eval.Output, speaker string) {
		calls, _ := evalkit.Calls(*c, *out)
		for _, call := range calls {
			lines = append(lines, strings.TrimSpace("call: "+v.stable(call.Name)+" "+v.json(call.Args)))
		}
		answer, _ := phrase.AfterReasoning(out.Answer)
		lines = append(lines, speaker+v.stable(answer))
	}
	for i := range driven.Steps {
		step := &driven.Steps[i]
		lines = append(lines, "user: "+v.stable(step.Case.Input))
		respond(&step.Case, &step.Output, "app: ")
	}
	if driven.Steps == nil {
		respond(c, &driven.Output, "")
	}
	said := strings.Join(lines, "\n")
	if !utf8.ValidString(said) { // JSON would change it, and it would then differ from the baseline's
		return strings.ToValidUTF8(said, "\uFFFD")
	}
	return said
}

var scratches = sync.Pool{New: func() any { return new([]byte) }}

// sum returns a hash of the question and of all in the output that a judge may weigh. It leaves
// out latency, cost, the ids of calls and system prompts. A change to it lapses users' labels.
func (v view) sum(c *plan.Case, driven *drive.Result) string {
	out, scratch := &driven.Output, scratches.Get().(*[]byte)
	buf := (*scratch)[:0]
	defer func() {
		*scratch = buf
		scratches.Put(scratch)
	}()
	put := func(kind string, texts ...string) {
		for _, s := range texts {
			buf = append(append(strconv.AppendInt(append(buf, kind...), int64(len(s)), 10), ':'), s...)
		}
	}
	putCalls := func(calls []eval.ToolCall) {
		for _, call := range calls {
			put("call", v.stable(call.Name), v.json(call.Args))
		}
	}
	put("question", v.stable(c.Input), v.stable(c.Goal))
	for _, file := range c.Attached {
		put("attachment", file.SHA256)
	}
	for _, transcript := range []eval.Transcript{c.History, out.Transcript} {
		for _, m := range transcript {
			if m.Role == "assistant" {
				put(m.Role, v.exact(m.Text))
			} else if m.Role != "system" {
				put(m.Role, v.stable(m.Text))
			}
			putCalls(m.Calls)
			for _, r := range m.Results {
				put("result", v.stable(r.Name), v.stable(r.Content), strconv.FormatBool(r.IsError))
			}
		}
	}
	put("answer", v.exact(out.Answer), string(out.Confidence), strconv.FormatBool(out.Declined))
	putCalls(out.ToolCalls)
	for _, p := range out.Passages {
		put("passage", v.stable(p.ID), v.stable(p.Title), v.stable(p.Text))
	}
	for _, id := range out.Citations {
		put("citation", v.stable(id))
	}
	for _, value := range append(driven.EarlierData(), out.Data, out.InitialState, out.State) {
		if encoded, _ := evalkit.DataText(value); encoded != "" { // the driver has reported any error that matters
			put("data", v.json([]byte(encoded)))
		} else {
			put("data", "")
		}
	}
	return text.Digest(buf, sha256.Size)
}

// noteAnswers adds the trials' answers to result, and how they differ from the baseline's.
// It adds none unless every trial has one.
func (s *Suite) noteAnswers(result *report.Case, trials []trial, shown *trial) error {
	if slices.ContainsFunc(trials, func(t trial) bool { return t.answer == nil }) {
		return nil
	}
	answers := []report.Answer{*shown.answer}
	for n := range trials {
		at := slices.IndexFunc(answers, func(a report.Answer) bool { return a.Digest == trials[n].answer.Digest })
		if at < 0 {
			at, answers = len(answers), append(answers, *trials[n].answer)
		}
		if len(trials) > 1 {
			answers[at].Trial = cmp.Or(answers[at].Trial, n+1)
		}
		result.JudgedChecks = append(result.JudgedChecks, trials[n].graded.JudgedChecks()...)
	}
	result.JudgedChecks = text.Distinct(result.JudgedChecks)
	masks := shown.tape.Masks
	result.Digest, result.AnswerDigest = shown.answer.Digest, report.DigestOf(answers)
	if len(answers) > 1 || masks.Redact != nil || answers[0].Text != shown.output().Answer {
		result.Answers = answers
	}
	if changed, _ := result.AnswerChanged(); changed {
		old, err := s.plan.OldAnswers.Get(result.Before)
		if err != nil {
			return err
		}
		result.AnswerChange = report.ChangeBetween(old, answers)
		result.AnswerChange.Before = masks.Text(result.AnswerChange.Before) // the suite may redact more than it did
	}
	return nil
}
