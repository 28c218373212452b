package grade

import (
	"context"
	"fmt"
	"strings"

	"example.com/assay/eval"
	"example.com/assay/internal/base/endpoint"
	"example.com/assay/internal/replay"
	"example.com/assay/internal/replay/cost"
	"example.com/assay/judge"
	"example.com/assay/llm"
)

// Models are the models that a suite's judged evaluators call.
type Models struct {
	// Voters is empty if the suite needs no judge.
	Voters []Voter
	// Embedder is nil if the suite needs none. Embeddings is its configuration.
	Embedder   llm.Embedder
	Embeddings llm.Config
}

// A Voter casts one vote. It is a model of the panel, or one sample of that model.
type Voter struct {
	Config llm.Config
	Client llm.Model
	// Sample numbers the voters that have the same model, from 0.
	Sample int
}

// context returns a context in which judged evaluators call the models through
// tape. With several voters, putToVote sets the judge instead.
func (m *Models) context(ctx context.Context, tape *replay.Tape) context.Context {
	if len(m.Voters) == 1 {
		ctx = m.Voters[0].context(ctx, tape)
	}
	if m.Embedder != nil {
		ctx = judge.WithEmbedder(ctx, tape.Embedder(m.Embeddings, m.Embedder))
	}
	return ctx
}

func (v *Voter) context(ctx context.Context, tape *replay.Tape) context.Context {
	return judge.WithModel(ctx, tape.Model(cost.Judge, v.Config, v.Client, v.Sample))
}

// JudgeName names the judge in reports, such as "openai:a ×3" or "openai:a, gemini:b".
func (m *Models) JudgeName() string {
	var names []string
	votes := map[string]int{}
	for _, v := range m.Voters {
		if votes[v.Config.Model]++; v.Sample == 0 {
			names = append(names, v.Config.Model)
		}
	}
	for i, name := range names {
		if votes[name] > 1 {
			names[i] = fmt.Sprintf("%s ×%d", name, votes[name])
		}
	}
	return strings.Join(names, ", ")
}

// CloseIdle closes the models' idle connections.
func (m *Models) CloseIdle() {
	endpoint.CloseIdle(m.Embedder)
	for _, v := range m.Voters {
		endpoint.CloseIdle(v.Client)
	}
}

// putToVote wraps e to run once per voter, if it needs the judge and there are several voters.
func (m *Models) putToVote(e eval.Evaluator, tape *replay.Tape) eval.Evaluator {
	if len(m.Voters) < 2 || e.Needs&eval.NeedsJudge == 0 {
		return e
	}
	once := e
	e.Run = func(ctx context.Context, c eval.Case, out eval.Output) (eval.Score, error) {
		return m.poll(func(v *Voter) eval.Score { return once.Evaluate(v.context(ctx, tape), c, out) })
	}
	return e
}

// poll asks the voters in turn until the majority is certain, and returns the deciding
// vote's score. A tie fails. An invalid vote is an error, whatever the others say.
func (m *Models) poll(ask func(*Voter) eval.Score) (score eval.Score, _ error) {
	var votes []eval.Vote
	passes := 0
	for i := range m.Voters {
		model := m.Voters[i].Config.Model
		if score = ask(&m.Voters[i]); score.Verdict == eval.Invalid {
			return score, fmt.Errorf("vote %d, of %s: %s", i+1, model, score.Reasoning)
		}
		if votes = append(votes, eval.Vote{Judge: model, Verdict: score.Verdict, Value: score.Value}); score.Verdict == eval.Pass {
			passes++
		}
		if 2*passes > len(m.Voters) || 2*(len(votes)-passes) >= len(m.Voters) {
			break
		}
	}
	score.Votes = votes
	score.Reasoning += fmt.Sprintf(" (votes: %d for, %d against)", passes, len(votes)-passes)
	return score, nil
}
