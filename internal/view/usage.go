package view

import (
	"fmt"
	"strconv"

	"example.com/assay/internal/cost"
	"example.com/assay/internal/report"
	"example.com/assay/internal/text"
	"example.com/assay/llm"
)

const dryRun = "dry-run"

func usage(s *report.Suite) table {
	t := table{head: []string{"usage", "calls", "tokens in", "tokens out", "cost"}}
	for _, row := range []struct {
		label string
		cost.Tally
	}{
		{"app, spent", s.Usage.App.Spent}, {"app, replayed", s.Usage.App.Replayed},
		{"judge, spent", s.Usage.Judge.Spent}, {"judge, replayed", s.Usage.Judge.Replayed},
	} {
		if row.Calls > 0 {
			t.add(row.label, strconv.Itoa(row.Calls), tokens(row.Tally, row.Input), tokens(row.Tally, row.Output), dollars(row.USD))
		}
	}
	return t
}

func tokens(t cost.Tally, n int) string {
	if t.Input+t.Output == 0 {
		return "unknown"
	}
	return strconv.Itoa(n)
}

// plan lists every call that recording would make, as far as replay can tell, and sums them up.
func plan(s *report.Suite) (t table, summary []string) {
	t.head = []string{"would call", "by", "model", "request", "tokens in"}
	var total cost.Tally
	hidden := 0
	for _, c := range s.Cases {
		for _, call := range c.Planned {
			request := "new"
			if call.Changed {
				request = "changed"
			}
			t.add(c.ID, call.By, call.Model, request, fmt.Sprint("about ", call.Input))
			total = total.Plus(cost.Prices(s.Policy.Prices).Call(call.Model, llm.Usage{Input: call.Input}))
			if call.By == "app" {
				hidden++
			}
		}
	}
	if total.Calls == 0 {
		return t, []string{"recording would make no call"}
	}
	summary = []string{fmt.Sprintf("recording would make %s, with about %d tokens in (cost: %s) and the replies on top",
		text.Count(total.Calls, "call"), total.Input, dollars(total.USD))}
	if hidden > 0 {
		summary = append(summary, fmt.Sprintf("more will follow from the replies to the app's %s, the judge's among them", text.Count(hidden, "call")))
	}
	return t, summary
}
