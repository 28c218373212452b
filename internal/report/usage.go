package report

import (
	"bytes"
	"fmt"
	"strconv"

	"example.com/assay/internal/cost"
	"example.com/assay/internal/text"
	"example.com/assay/llm"
)

const dryRun = "dry-run"

// UsageRows returns a table of calls, tokens and cost, with a heading, or nil if there were no calls.
func (s *Suite) UsageRows() [][]string {
	rows := [][]string{{"usage", "calls", "tokens in", "tokens out", "cost"}}
	for _, row := range []struct {
		label string
		cost.Tally
	}{
		{"app, spent", s.Usage.App.Spent}, {"app, replayed", s.Usage.App.Replayed},
		{"judge, spent", s.Usage.Judge.Spent}, {"judge, replayed", s.Usage.Judge.Replayed},
	} {
		if row.Calls > 0 {
			rows = append(rows, []string{row.label, strconv.Itoa(row.Calls), tokens(row.Tally, row.Input), tokens(row.Tally, row.Output), Dollars(row.USD)})
		}
	}
	if len(rows) == 1 {
		return nil
	}
	return rows
}

func tokens(t cost.Tally, n int) string {
	if t.Input+t.Output == 0 {
		return "unknown"
	}
	return strconv.Itoa(n)
}

// Dollars formats a cost, which may be unknown, so that only zero looks like zero.
func Dollars(usd *float64) string {
	switch {
	case usd == nil:
		return "unknown"
	case *usd >= 1 || *usd == 0:
		return fmt.Sprintf("$%.2f", *usd)
	}
	short, _ := strconv.ParseFloat(strconv.FormatFloat(*usd, 'g', 3, 64), 64)
	return "$" + text.Number(short)
}

func (s *Suite) writeUsage(b *bytes.Buffer) {
	if rows := s.UsageRows(); rows != nil {
		table(b, rows)
	}
}

// writePlan lists every call that recording would make, as far as replay can tell.
func (s *Suite) writePlan(b *bytes.Buffer) {
	rows := [][]string{{"would call", "by", "model", "request", "tokens in"}}
	var total cost.Tally
	hidden := 0
	for _, c := range s.Cases {
		for _, call := range c.Planned {
			request := "new"
			if call.Changed {
				request = "changed"
			}
			rows = append(rows, []string{c.ID, call.By, call.Model, request, fmt.Sprint("about ", call.Input)})
			total = total.Plus(cost.Prices(s.Policy.Prices).Call(call.Model, llm.Usage{Input: call.Input}))
			if call.By == "app" {
				hidden++
			}
		}
	}
	if total.Calls == 0 {
		b.WriteString("\n  recording would make no call\n")
		return
	}
	table(b, rows)
	fmt.Fprintf(b, "\n  recording would make %s, with about %d tokens in (cost: %s) and the replies on top\n",
		text.Count(total.Calls, "call"), total.Input, Dollars(total.USD))
	if hidden > 0 {
		fmt.Fprintf(b, "  more will follow from the replies to the app's %s, the judge's among them\n", text.Count(hidden, "call"))
	}
}
