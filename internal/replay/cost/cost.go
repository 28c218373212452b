// Package cost counts calls, tokens and dollars.
package cost

import (
	"cmp"
	"math"
	"strings"

	"example.com/assay/llm"
	"example.com/assay/policy"
)

// A Tally sums up some calls.
type Tally struct {
	Calls  int `json:"calls"`
	Input  int `json:"input_tokens"`
	Output int `json:"output_tokens"`
	// USD is nil if there were calls and the cost of any is unknown.
	USD *float64 `json:"cost_usd"`
}

// Plus returns the sum of two tallies.
func (t Tally) Plus(other Tally) Tally {
	if t.Calls == 0 || other.Calls == 0 {
		return cmp.Or(t, other)
	}
	sum := Tally{Calls: t.Calls + other.Calls, Input: t.Input + other.Input, Output: t.Output + other.Output}
	if t.USD != nil && other.USD != nil {
		sum.USD = dollars(*t.USD + *other.USD)
	}
	return sum
}

// dollars rounds away floating-point error, so that a sum does not depend on its
// order, and 0.1 plus 0.2 is within a limit of 0.3.
func dollars(usd float64) *float64 { return new(math.Round(usd*1e10) / 1e10) }

// Failed is the tally of a call that failed with no usage, which providers do not bill.
func Failed() Tally { return Tally{Calls: 1, USD: new(0.0)} }

// Prices is the policy's table of prices.
type Prices map[string]policy.Price

// Find returns the price of a model. An app's request names no provider, so a bare
// model name matches a provider:model entry if there is exactly one.
func (p Prices) Find(model string) (price policy.Price, ok bool) {
	if price, ok = p[model]; ok || len(p) == 0 {
		return price, ok
	}
	_, bare, _ := strings.Cut(model, ":")
	if price, ok = p[bare]; ok {
		return price, true
	}
	matches := 0
	for name, candidate := range p {
		if _, bare, _ := strings.Cut(name, ":"); bare == model && model != "" {
			price, matches = candidate, matches+1
		}
	}
	return price, matches == 1
}

// Call returns the tally of one call.
func (p Prices) Call(model string, u llm.Usage) Tally {
	t := Tally{Calls: 1, Input: u.Input, Output: u.Output}
	if price, ok := p.Find(model); ok && (u != llm.Usage{} || price == policy.Price{}) {
		t.USD = dollars((float64(u.Input-u.Cached-u.CacheWrite)*price.Input +
			float64(u.Cached)**cmp.Or(price.CachedInput, &price.Input) +
			float64(u.CacheWrite)**cmp.Or(price.CacheWrite, &price.Input) +
			float64(u.Output)*price.Output) / 1e6)
	}
	return t
}

// An Account tallies live calls, which the run paid for, separately from replayed ones.
type Account struct {
	Spent    Tally `json:"spent,omitzero"`
	Replayed Tally `json:"replayed,omitzero"`
}

// Total returns both together.
func (a Account) Total() Tally { return a.Spent.Plus(a.Replayed) }

func (a Account) plus(other Account) Account {
	return Account{a.Spent.Plus(other.Spent), a.Replayed.Plus(other.Replayed)}
}

// A Ledger has an account for each of the [Callers].
type Ledger struct {
	App       Account `json:"app,omitzero"`
	Simulator Account `json:"simulator,omitzero"`
	Judge     Account `json:"judge,omitzero"`
}

// Plus returns the sum of two ledgers.
func (l Ledger) Plus(other Ledger) Ledger {
	return Ledger{l.App.plus(other.App), l.Simulator.plus(other.Simulator), l.Judge.plus(other.Judge)}
}

// All returns every caller's account together.
func (l Ledger) All() Account { return l.App.plus(l.Simulator).plus(l.Judge) }

// Planned describes a call that has no recording, and that an update would make.
type Planned struct {
	By    string `json:"by"`
	Model string `json:"model"`
	// Changed is true if the request seems to replace a recorded one, and false if it is new.
	Changed bool `json:"changed"`
	// Input estimates the request's tokens, at four bytes each.
	Input int `json:"estimated_input_tokens"`
}
