package prompt

import (
	"context"
	"strings"
	"sync"

	"example.com/assay/internal/base/text"
)

// A Standard collects what one evaluator holds an output to, such as its criterion and
// the expected answer. Its zero value is empty, and it is safe for concurrent use.
type Standard struct {
	mu    sync.Mutex
	texts []string
}

type standardKey struct{}

// WithStandard returns a context in which [HoldTo] adds to s.
func WithStandard(ctx context.Context, s *Standard) context.Context {
	return context.WithValue(ctx, standardKey{}, s)
}

// HoldTo adds texts to the standard of the evaluator that is running.
func HoldTo(ctx context.Context, texts ...string) {
	if s, ok := ctx.Value(standardKey{}).(*Standard); ok {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.texts = append(s.texts, texts...)
	}
}

// HoldToQuestion adds what a question says of a good answer. It leaves out examples, which change as people label.
func HoldToQuestion(ctx context.Context, instructions string, material []Block) {
	texts := []string{instructions, guidance(ctx).Text}
	for _, b := range material {
		if b.Name == "expected" || b.Name == "criteria" || strings.HasPrefix(b.Name, "metadata.") {
			texts = append(texts, b.Text)
		}
	}
	HoldTo(ctx, texts...)
}

// Texts returns the standard in an order that does not depend on votes or timing.
func (s *Standard) Texts() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return text.Distinct(s.texts)
}
