// Bench measures Assay as whole processes, from a module outside the checkout. Its
// figures are comparable only within one run.
//
// Usage, from the repository's root:
//
//	go run ./internal/bench [-run REGEXP] [-peer DIR] [-runs N]
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"regexp"
	"runtime"
	"time"
)

// A section is one table of the output.
type section struct {
	name string
	run  func(*bench)
}

var sections = []section{
	{"replay", (*bench).replay},
	{"live", (*bench).live},
	{"persistent", (*bench).persistent},
	{"realapp", (*bench).realApp},
	{"sizes", (*bench).sizes},
	{"agent", (*bench).agent},
	{"talks", (*bench).talks},
	{"scale", (*bench).scale},
	{"build", (*bench).build},
	{"load", (*bench).load},
	{"evaluators", (*bench).evaluators},
	{"statistics", (*bench).statistics},
	{"reports", (*bench).reports},
}

func main() {
	if len(os.Args) > 1 && os.Args[1] == launchArg {
		launch(os.Args[2:])
		return
	}
	log.SetFlags(0)
	var b bench
	flag.BoolVar(&b.sandboxed, "sandboxed", false, "set by the section realapp, when it starts itself again with no network")
	pattern := flag.String("run", "", "run only the sections that match this `regexp`")
	flag.StringVar(&b.peerSource, "peer", "", "a `folder` with a vitest-evals project for the same workload")
	flag.IntVar(&b.runs, "runs", 5, "take the median of `n` runs")
	flag.Uint64Var(&b.seed, "seed", uint64(time.Now().UnixNano()), "the seed of the generated text")
	flag.StringVar(&b.dir, "keep", "", "work in this `folder` and leave it, for profiling")
	flag.Parse()
	if b.dir == "" {
		b.dir = must(os.MkdirTemp("", "assay-bench"))
		defer os.RemoveAll(b.dir)
	}
	if b.sandboxed {
		b.race()
		return
	}
	fmt.Printf("%s, %d cores, seed %d, median of %d runs\n", runtime.Version(), runtime.NumCPU(), b.seed, b.runs)
	selected := must(regexp.Compile(*pattern))
	for _, s := range sections {
		if selected.MatchString(s.name) {
			fmt.Printf("\n== %s\n", s.name)
			s.run(&b)
		}
	}
}

func try(err error) {
	if err != nil {
		log.Panic(err) // not Fatal, which would leave the temporary folder behind
	}
}

func must[T any](v T, err error) T {
	try(err)
	return v
}
