package main

import (
	"fmt"
	"log"
	"net"
	"slices"
	"strings"
	"sync"
)

// An entrant is one tool, set up in one way. It sits out a heat for which it has no job.
type entrant struct {
	name                 string
	kind                 kind
	cases                int
	provider             *ragProvider
	record, replay, live job
}

type kind int

const (
	ours      kind = iota
	rival          // as it comes, with its own cache
	reference      // shown for scale, and compared with nothing
)

// race times the real app under every tool.
func (b *bench) race() {
	if slices.ContainsFunc(must(net.Interfaces()), func(i net.Interface) bool { return i.Flags&(net.FlagUp|net.FlagLoopback) == net.FlagUp }) {
		log.Panic("this network has more than loopback")
	}
	entrants := b.entrants()
	b.heat("live", entrants, func(e entrant) job { return e.live })
	var recording sync.WaitGroup // it is not timed
	for _, e := range entrants {
		if e.record.args != nil {
			recording.Go(func() { e.record.run() })
		}
	}
	recording.Wait()
	b.heat("replayed", entrants, func(e entrant) job { return e.replay })
}

// checked makes j prove that it graded every case, and that it made all of its calls or none.
func (e entrant) checked(j job, live bool) job {
	failed := (e.cases + failEvery - 1) / failEvery
	verdicts := fmt.Sprintf("%d of %d passed", e.cases-failed, e.cases)
	if e.kind != ours {
		verdicts = fmt.Sprintf("%d failed, %d passed", failed, e.cases-failed)
	}
	var want ragCalls
	if live {
		want = ragCalls{embeddings: e.cases, answers: e.cases, verdicts: e.cases}
	}
	j.after = func(output string) {
		if got := e.provider.take(); got != want || !strings.Contains(output, verdicts) {
			log.Panicf("%s made the calls %+v; want %+v, and %q in:\n%s", e.name, got, want, verdicts, output)
		}
	}
	return j
}

// heat times the entrants in turn, and compares Assay with the fastest peer. A peer that takes
// half as long again as that one has lost, and is not run again.
func (b *bench) heat(title string, entrants []entrant, jobOf func(entrant) job) {
	entrants = slices.DeleteFunc(slices.Clone(entrants), func(e entrant) bool { return jobOf(e).args == nil })
	costs := make([][]cost, len(entrants))
	var best cost
	for range min(b.runs, maxRounds) {
		for i, e := range entrants {
			if costs[i] == nil || e.cases == realCases && (e.kind != rival || medianCost(costs[i]).wall < best.wall*3/2) {
				costs[i] = append(costs[i], jobOf(e).run())
			}
		}
		best = cost{}
		for i, e := range entrants {
			if c := medianCost(costs[i]); e.kind == rival && (best.wall == 0 || c.wall < best.wall) {
				best = c
			}
		}
	}
	row(title, "wall / memory", "CPU", "runs", "against the fastest peer")
	for i, e := range entrants {
		c, against := medianCost(costs[i]), ""
		if e.cases < realCases {
			against = fmt.Sprintf("%.0f ms a case", 1000*c.wall.Seconds()/float64(e.cases))
		} else if e.kind == ours {
			against = c.against(best)
		}
		row(e.name, c, fmt.Sprintf("%.2f s", c.cpu.Seconds()), len(costs[i]), against)
	}
}
