package wire

import (
	"slices"

	"example.com/assay/internal/base/endpoint"
	"example.com/assay/llm"
)

// Usage returns the token counts in a reply. For a stream it takes the highest of
// each count, as events give running totals.
func Usage(body []byte) (total llm.Usage) {
	for e := range events(body) {
		if slices.ContainsFunc([]string{`_tokens"`, `Tokens"`, `Count"`, `_count"`}, e.has) {
			u := endpoint.ResponseUsage(e.data)
			total = llm.Usage{
				Input: max(total.Input, u.Input), Cached: max(total.Cached, u.Cached),
				CacheWrite: max(total.CacheWrite, u.CacheWrite), Output: max(total.Output, u.Output),
			}
		}
	}
	return total
}
