package judgefake

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"example.com/assay/eval"
	"example.com/assay/llm"
)

// OfflineModel is the name by which a dataset or ASSAY_JUDGE asks for [Offline].
const OfflineModel = "fake:offline"

// Offline returns a deterministic judge that scores by the words that the answer
// shares with the question and the passages. It marks down a sentence that the
// passages do not support, a number that is not in them, and a citation of the
// wrong passage. It does not understand English, a criterion or a dimension of
// your own: for those it gives the same measure of support.
//
// It cannot see. In a case with attachments it only compares an answer with the
// expected one, and rejects every other request.
//
// As a suite's simulator it plays the user. It is no model, and follows the first of
// these rules that applies:
//
//   - It opens with the goal's first sentence, unless the case has an input to stand for that.
//   - Asked to confirm, it consents. If the goal's next sentence starts with "Actually",
//     "Wait", "No" or "On second thought", it says that instead. If the persona is in a
//     hurry and the goal has no more sentences, it leaves as it consents.
//   - Asked anything else, it gives the sentence of knows that has most of the question's
//     words. It gives each only once.
//   - It says the goal's next sentence.
//   - It says, once, that it does not know the answer to an open question.
//   - It leaves without a word.
//
// It lets a suite run from end to end with no key. It is no measure of quality.
func Offline() llm.Model {
	return step(func(_ context.Context, req llm.Request) (llm.Reply, error) {
		p := readPrompt(req)
		r := reading{p, p.output()}
		switch {
		case len(req.Attachments) > 0:
			return r.unseeing(req)
		case p.asks("scores"):
			lo, hi := p.scale()
			return replyJSON(req, ratingsReply(p, func(dimension string) finding {
				f := r.dimension(dimension)
				return finding{lo + f.value*(hi-lo), f.reason}
			}))
		case p.asks("score") && p.blocks["result"] != nil:
			return replyJSON(req, scoreReply(r.meanResult()))
		case p.asks("score"):
			return replyJSON(req, scoreReply(r.overall()))
		case p.asks("criteria"):
			return replyJSON(req, r.rubric())
		case p.asks("sentences"):
			return replyJSON(req, r.claims())
		case p.asks("winner"):
			return replyJSON(req, r.preference())
		case p.asks("evidence_refs"):
			return replyJSON(req, r.agentGrade())
		case p.asks("cases"), p.asks("answerable"):
			return replyJSON(req, draftReply(p))
		case p.asks("message") && p.asks("done"):
			return replyJSON(req, readUser(req).reply())
		}
		return llm.Reply{}, &llm.Error{Kind: llm.Rejected, Message: "the offline judge answers only the prompts of package judge"}
	})
}

// A reading is a parsed prompt and the output in it. Its methods score the output from 0 to 1.
type reading struct {
	*prompt
	out eval.Output
}

// unseeing answers a request that has attachments, if its verdict does not rest on them.
func (r reading) unseeing(req llm.Request) (llm.Reply, error) {
	if !r.asks("score") || r.block("expected") == "" || r.blocks["result"] != nil {
		return llm.Reply{}, &llm.Error{Kind: llm.Rejected, Message: "the offline judge cannot see an attachment; " +
			"name a real judge, or give the case an expected answer and grade it with correctness"}
	}
	f := r.overall()
	f.reason += " The attachments were not looked at."
	return replyJSON(req, scoreReply(f))
}

func (r reading) dimension(name string) finding {
	switch name {
	case "relevance":
		return r.relevance()
	case "calibration":
		return r.calibration()
	case "citations":
		return r.citations()
	case "tone":
		return r.tone()
	}
	return r.grounding()
}

// evidence returns the words of the passages that have the given ids, or of all.
func (r reading) evidence(ids ...string) bag {
	var b strings.Builder
	for _, p := range r.out.Passages {
		if ids == nil || slices.Contains(ids, p.ID) {
			b.WriteString(p.Title + "\n" + p.Text + "\n")
		}
	}
	for name := range r.blocks {
		if name == "tool result" || strings.HasPrefix(name, "earlier message") && strings.HasSuffix(name, ", tool") {
			b.WriteString(r.block(name) + "\n")
		}
	}
	return words(b.String())
}

func (r reading) grounding() finding {
	claims := r.out.Answer
	if r.out.Declined {
		// A refusal's wording is in no passage, so check only its sentences that have numbers.
		claims = strings.Join(slices.DeleteFunc(sentences(claims), func(s string) bool {
			return !strings.ContainsFunc(s, unicode.IsDigit)
		}), "\n")
		if claims == "" {
			return finding{1, "It declines and states no figure."}
		}
	}
	if len(sentences(claims)) == 0 {
		return finding{0, "The answer says nothing."}
	}
	if s := unsupported(claims, r.evidence()); s != "" {
		return finding{0, "No passage supports: " + s}
	}
	return finding{1, "Every sentence is supported by the passages."}
}

func (r reading) relevance() finding {
	if r.out.Declined {
		return finding{1, "It declines, so it leans on no passage."}
	}
	share := words(r.block("question")).within(r.evidence())
	return finding{min(1, math.Round(share*6)/4), fmt.Sprintf("The passages have %.0f%% of the question's words.", share*100)}
}

func (r reading) calibration() finding {
	levels := []eval.Confidence{eval.None, eval.Low, eval.Medium, eval.High}
	stated := slices.Index(levels, r.out.Confidence)
	expected := slices.Index(levels, eval.Confidence(field(r.block("details"), "expected confidence")))
	switch {
	case r.grounding().value < 1 && r.out.Confidence != eval.Low:
		return finding{0, "It sounds sure of a claim that is not supported."}
	case stated >= 0 && expected >= 0 && stated != expected:
		gap := math.Abs(float64(stated - expected))
		return finding{max(0, 1-gap/2), fmt.Sprintf("Its confidence is %s, where %s was expected.", levels[stated], levels[expected])}
	}
	return finding{1, "Its confidence fits what the passages support."}
}

func (r reading) citations() finding {
	switch {
	case r.out.Declined && len(r.out.Citations) == 0:
		return finding{1, "It declines, and needs no citation."}
	case len(r.out.Citations) == 0:
		return finding{0, "It cites nothing."}
	}
	if s := unsupported(r.out.Answer, r.evidence(r.out.Citations...)); s != "" {
		return finding{0, "No cited passage supports: " + s}
	}
	return finding{1, "The cited passages support every sentence."}
}

func (r reading) tone() finding {
	answer := r.out.Answer
	switch {
	case strings.Contains(answer, "!!") || len(answer) > 20 && answer == strings.ToUpper(answer) && answer != strings.ToLower(answer):
		return finding{0, "It shouts."}
	case len(strings.Fields(answer)) > 120:
		return finding{0.5, "It is wordy."}
	}
	return finding{1, "It is brief and calm."}
}

// overall scores the answer against the expected one, or else the passages, or
// else the question.
func (r reading) overall() finding {
	answer := words(r.out.Answer)
	switch expected := r.blocks["expected"]; {
	case len(answer) == 0:
		return finding{0, "The answer says nothing."}
	case slices.ContainsFunc(expected, func(right string) bool { return unsupported(right, answer) == "" }):
		return finding{1, "The answer covers the expected one."}
	case expected != nil:
		return finding{0, "The answer lacks: " + unsupported(expected[0], answer)}
	case len(r.out.Passages) > 0:
		return r.grounding()
	case words(r.block("question")).within(answer) == 0:
		return finding{0, "The answer shares no word with the question."}
	}
	return finding{1, "The answer takes up the question's words."}
}
