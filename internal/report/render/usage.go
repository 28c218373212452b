package render

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/replay/cost"
	"example.com/assay/internal/report"
	"example.com/assay/llm"
)

const dryRun = "dry-run"

// calls counts a suite's model calls. It says "0 live" only if there were none.
func calls(s *report.Suite) string {
	all := s.Usage.All()
	if s.Unseen {
		return fmt.Sprintf("%d replayed and %d made by Assay; the app's own are unknown (mode %s)", all.Replayed.Calls, all.Spent.Calls, s.Mode)
	}
	return fmt.Sprintf("%d replayed, %d live (mode %s)", all.Replayed.Calls, all.Spent.Calls, s.Mode)
}

// traffic lists the hosts that the app reached for real, the busiest first.
func traffic(t report.Traffic) string {
	hosts := slices.SortedFunc(maps.Keys(t), func(a, b string) int { return cmp.Or(t[b]-t[a], strings.Compare(a, b)) })
	for i, host := range hosts {
		hosts[i] = fmt.Sprintf("%d to %s", t[host], host)
	}
	return wording.Some(hosts) + " (not recorded, so it ran for real)"
}

func usage(s *report.Suite) table {
	t := table{head: []string{"usage", "calls", "tokens in", "tokens out", "cost"}}
	row := func(label string, tally cost.Tally) {
		if tally.Calls > 0 {
			t.add(label, strconv.Itoa(tally.Calls), tokens(tally, tally.Input), tokens(tally, tally.Output), dollars(tally.USD))
		}
	}
	for _, caller := range cost.Callers {
		account := caller.Account(&s.Usage)
		row(caller.Name+", spent", account.Spent)
		row(caller.Name+", replayed", account.Replayed)
	}
	return t
}

// spending has a row for each caller that made live calls, with what they cost.
func spending(s *report.Suite) (t table) {
	for _, caller := range cost.Callers {
		if spent := caller.Account(&s.Usage).Spent; spent.Calls > 0 {
			used := wording.Count(spent.Calls, "call") + " by the " + caller.Name
			if spent.Input+spent.Output > 0 {
				used += fmt.Sprintf(", with %d tokens in and %d out", spent.Input, spent.Output)
			}
			t.add("spent", fmt.Sprintf("%s (cost: %s)", used, dollars(spent.USD)))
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
			if call.By != cost.Judge.Name {
				hidden++
			}
		}
	}
	if total.Calls == 0 && s.Unseen {
		return t, []string{"which calls recording would make is unknown"}
	} else if total.Calls == 0 {
		return t, []string{"recording would make no call"}
	}
	summary = []string{fmt.Sprintf("recording would make %s, with about %d tokens in (cost: %s) and the replies on top",
		wording.Count(total.Calls, "call"), total.Input, dollars(total.USD))}
	if hidden > 0 {
		summary = append(summary, fmt.Sprintf("more will follow from the replies to %s of the app or the simulator, the judge's among them", wording.Count(hidden, "call")))
	}
	return t, summary
}
