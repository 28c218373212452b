package throttle

import (
	"context"
	"time"

	"example.com/assay/internal/replay/cost"
	"example.com/assay/llm"
	"example.com/assay/policy"
)

// A Gate applies the limiter, and then the budget, to every live call.
type Gate struct {
	*Limiter
	Prices cost.Prices
	budget policy.Budget
	meter  *cost.Meter
}

// NewGate returns the gate that p describes. meter holds what has been spent.
func NewGate(p policy.Policy, meter *cost.Meter) *Gate {
	return &Gate{NewLimiter(p.Concurrency, p.RequestTimeout, *p.MaxRetries), p.Prices, p.Budget, meter}
}

// A Call is one request to a provider.
type Call struct {
	Model string
	// Retry says whether a failed attempt is made again. An app does its own retries.
	Retry   bool
	Attempt func(context.Context) (llm.Usage, error)
	// Book is called with the cost and duration of each attempt, whether or not its
	// reply was usable.
	Book func(cost.Tally, time.Duration)
}

// Do makes the call. It stops the run if that uses up the budget.
func (g *Gate) Do(ctx context.Context, c Call) error {
	limit := g.Once
	if c.Retry {
		limit = g.Retry
	}
	return limit(ctx, func(ctx context.Context) error {
		if err := g.meter.Start(g.budget); err != nil {
			g.Stop(err)
			return ErrStopped
		}
		start := time.Now()
		usage, err := c.Attempt(ctx)
		tally := g.Prices.Call(c.Model, usage)
		if err != nil && usage == (llm.Usage{}) {
			tally = cost.Failed()
		}
		c.Book(tally, time.Since(start))
		if err := g.meter.Spend(g.budget, c.Model, tally); err != nil {
			g.Stop(err)
		}
		return err
	})
}
