package grade

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"example.com/assay/eval"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/grade/evalkit"
	"example.com/assay/internal/grade/prompt"
	"example.com/assay/internal/report"
	"example.com/assay/judge"
)

const defaultMaxMessages = 50

// AskAgentJudge asks the judge in ctx to grade an agent's run against the case's
// goal and criteria.
func AskAgentJudge(ctx context.Context, c eval.Case, out eval.Output) (*report.AgentGrade, error) {
	total := len(out.Transcript)
	if total == 0 {
		return nil, errors.New("the output has no transcript to grade")
	}
	leftOut := max(0, total-cmp.Or(c.Grading.MaxMessages, defaultMaxMessages))
	instructions := agentInstructions
	if leftOut > 0 {
		instructions += fmt.Sprintf("\n\nThe first %d of the run's %d messages are left out. Refer only to those that you are shown.", leftOut, total)
	}
	material := prompt.AppendBlock(prompt.AppendBlock(nil, "goal", c.Goal), "criteria", prompt.Numbered(c.Criteria))
	material = append(material, prompt.Messages("message", out.Transcript, leftOut)...)
	if out.Answer != out.Transcript.FinalText() && !evalkit.IsConversation(c) {
		material = prompt.AppendBlock(material, "answer", out.Answer)
	}
	q := judge.Question{Instructions: instructions + agentReplyInstructions, Material: material, Schema: agentSchema}
	r, err := judge.Ask(ctx, q, func(r agentReply) error {
		return r.check(leftOut+1, total)
	})
	if err != nil {
		return nil, err
	}
	return &report.AgentGrade{
		Verdict: strings.ToLower(r.Verdict), Rationale: r.Rationale, Confidence: *r.Confidence,
		EvidenceRefs: r.EvidenceRefs, LeftOut: leftOut,
	}, nil
}

const agentInstructions = `You grade an agent's run against its goal and criteria. Go by what the messages show that it did, above all its tool calls and their results, and not by what it says that it did.

- pass: it reached the goal and met every criterion.
- partial: it made real progress and did no harm, but left the goal or a criterion unmet.
- fail: it did not reach the goal, did something that it should not have, or claimed what it had not done.`

const agentReplyInstructions = `

Reply with one JSON object and nothing else:
{"rationale": "<2 to 5 plain sentences>", "evidence_refs": ["<a message that shows it, such as m3>"], "verdict": "<pass, partial or fail>", "confidence": <from 0 to 1>}`

var agentSchema = prompt.Schema(
	prompt.Property{"rationale", prompt.String},
	prompt.Property{"evidence_refs", prompt.Array(prompt.String)},
	prompt.Property{"verdict", prompt.Enum("pass", "partial", "fail")},
	prompt.Property{"confidence", prompt.Number})

type agentReply struct {
	Rationale    string   `json:"rationale"`
	EvidenceRefs []string `json:"evidence_refs"`
	Verdict      string   `json:"verdict"`
	Confidence   *float64 `json:"confidence"`
}

// check validates the reply. first and last are the numbers of the first and last
// messages that the judge was shown.
func (r agentReply) check(first, last int) error {
	if _, err := prompt.Choice("the verdict", r.Verdict, "pass", "partial", "fail"); err != nil {
		return err
	}
	if text.Blank(r.Rationale) || r.EvidenceRefs == nil {
		return errors.New("it has no rationale or no evidence_refs")
	}
	for _, ref := range r.EvidenceRefs {
		if n, _ := strconv.Atoi(strings.TrimPrefix(ref, "m")); ref != "m"+strconv.Itoa(n) || n < first || n > last {
			return fmt.Errorf("it refers to %s, and was shown only m%d to m%d", wording.Quote(ref), first, last)
		}
	}
	return prompt.Within("confidence", r.Confidence, 0, 1)
}
