package cost

import (
	"fmt"
	"sync"

	"example.com/assay/internal/base/wording"
	"example.com/assay/policy"
)

// A Meter checks the spending of a whole run, over all its suites, against a
// budget. The zero Meter is ready to use, and a Meter is safe for concurrent use.
type Meter struct {
	mu      sync.Mutex
	started int
	tokens  int
	usd     float64
}

// Start counts a call that is about to be made, or returns an error if the budget is used up.
func (m *Meter) Start(b policy.Budget) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	switch {
	case b.Calls != nil && m.started >= *b.Calls:
		return usedUp(wording.Count(*b.Calls, "call"))
	case b.Tokens != nil && m.tokens >= *b.Tokens:
		return usedUp(wording.Count(*b.Tokens, "token"))
	case b.USD != nil && m.usd >= *b.USD:
		return usedUp("$" + wording.Number(*b.USD))
	}
	m.started++
	return nil
}

// Spend adds the tally of a finished call to model. It returns an error if that
// exceeds the budget, or if the budget cannot be checked because the usage or the
// price is unknown.
func (m *Meter) Spend(b policy.Budget, model string, t Tally) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.tokens += t.Input + t.Output
	if t.USD != nil {
		m.usd = *dollars(m.usd + *t.USD)
	}
	switch {
	case t.USD == nil && t.Input+t.Output == 0 && (b.Tokens != nil || b.USD != nil):
		return fmt.Errorf("a reply from %q gives no token counts, so the budget cannot be kept; ask for usage in a stream, or budget calls", model)
	case t.USD == nil && b.USD != nil:
		return Unpriced(model)
	case b.Tokens != nil && m.tokens > *b.Tokens:
		return usedUp(wording.Count(*b.Tokens, "token"))
	case b.USD != nil && m.usd > *b.USD:
		return usedUp("$" + wording.Number(*b.USD))
	}
	return nil
}

// Unpriced returns the error for a model that has no price when the budget is in dollars.
func Unpriced(model string) error {
	return fmt.Errorf("the budget is in dollars and %q has no price; add it to the policy's prices", model)
}

func usedUp(amount string) error {
	return fmt.Errorf("the budget of %s is used up; what was recorded is kept, so record again to go on, or raise the budget", amount)
}
