// Package judgefake holds stand-ins for a language model, for tests that have
// no key and no network.
//
// [Script] plays replies and faults in order. [Offline] is a deterministic judge
// that reads the answer and the passages. [Serve] puts either behind a
// provider's HTTP protocol on loopback. None of them says anything about how a
// real model would judge.
package judgefake

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sync"
	"time"

	"example.com/assay/llm"
)

// A Scripted is a model that passes each request to the next of its steps. Make
// one with [Script].
type Scripted struct {
	steps []llm.Model

	mu       sync.Mutex
	requests []llm.Request
}

// Script returns a model that answers its first request with the first step,
// its second with the second, and so on. The last step answers all that remain.
func Script(steps ...llm.Model) *Scripted { return &Scripted{steps: steps} }

// Complete records req and passes it to the next step.
func (s *Scripted) Complete(ctx context.Context, req llm.Request) (llm.Reply, error) {
	s.mu.Lock()
	s.requests = append(s.requests, req)
	i := min(len(s.requests), len(s.steps)) - 1
	s.mu.Unlock()
	if i < 0 {
		return llm.Reply{}, errors.New("judgefake: the script has no steps")
	}
	return pass(ctx, s.steps[i], req)
}

// Accepts is always true. A step that does not accept an attachment rejects its request.
func (s *Scripted) Accepts(string) bool { return true }

// pass hands req to m, unless m would ignore its attachments.
func pass(ctx context.Context, m llm.Model, req llm.Request) (llm.Reply, error) {
	if err := llm.CheckAttachments(m, req); err != nil {
		return llm.Reply{}, err
	}
	return m.Complete(ctx, req)
}

// step makes a stand-in that is given requests with attachments too.
func step(f llm.Func) llm.Model { return llm.Accepting(f) }

// Requests returns the requests so far.
func (s *Scripted) Requests() []llm.Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Reply returns a model that always replies with text, whether or not a judge could use it.
func Reply(text string) llm.Model {
	return step(func(_ context.Context, req llm.Request) (llm.Reply, error) { return reply(req, text), nil })
}

// Score returns a model that gives this score to an llm_judge prompt. Asked to
// rate dimensions, it gives each of them this rating.
func Score(score float64) llm.Model {
	return step(func(_ context.Context, req llm.Request) (llm.Reply, error) {
		scripted := finding{score, "a scripted score"}
		if p := readPrompt(req); p.asks("scores") {
			return replyJSON(req, ratingsReply(p, func(string) finding { return scripted }))
		}
		return replyJSON(req, scoreReply(scripted))
	})
}

// Fault returns a model that always fails with an [*llm.Error] of the given kind.
func Fault(kind llm.Kind) llm.Model {
	return failWith(llm.Error{Kind: kind, Message: "a scripted fault"})
}

// RateLimit returns a model that always fails as rate limited, and asks callers to
// retry after wait.
func RateLimit(wait time.Duration) llm.Model {
	return failWith(llm.Error{Kind: llm.RateLimited, Message: "a scripted rate limit", RetryAfter: wait})
}

func failWith(e llm.Error) llm.Model {
	return step(func(context.Context, llm.Request) (llm.Reply, error) { return llm.Reply{}, new(e) })
}

// Delay returns a model that waits for d and then calls m. It fails early if the
// request is cancelled.
func Delay(d time.Duration, m llm.Model) llm.Model {
	return step(func(ctx context.Context, req llm.Request) (llm.Reply, error) {
		select {
		case <-time.After(d):
			return pass(ctx, m, req)
		case <-ctx.Done():
			return llm.Reply{}, context.Cause(ctx)
		}
	})
}

// reply counts a token for every four bytes.
func reply(req llm.Request, text string) llm.Reply {
	size := len(req.System)
	for _, m := range req.Messages {
		size += len(m.Content)
	}
	return llm.Reply{Text: text, Usage: llm.Usage{Input: (size + 3) / 4, Output: (len(text) + 3) / 4}}
}

func replyJSON(req llm.Request, v any) (llm.Reply, error) {
	data, err := json.Marshal(v)
	return reply(req, string(data)), err
}
