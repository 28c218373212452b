package main

import (
	"bytes"
	"cmp"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
)

// A job is a command that must succeed.
type job struct {
	dir    string
	env    []string
	args   []string
	before func()              // is not timed
	after  func(output string) // nor is this
}

func (j job) with(env ...string) job {
	j.env = slices.Concat(j.env, env)
	return j
}

// A cost is what a job took.
type cost struct {
	wall time.Duration
	cpu  time.Duration // of all its processes
	mib  float64       // the peak resident memory of all its processes
}

func (c cost) String() string {
	if c.wall == 0 {
		return "-"
	}
	return fmt.Sprintf("%.3f s / %.0f MiB", c.wall.Seconds(), c.mib)
}

// against formats c's speed and memory relative to peer's.
func (c cost) against(peer cost) string {
	if peer.wall == 0 {
		return "-"
	}
	return fmt.Sprintf("%.1fx faster in 1/%.1f the memory", peer.wall.Seconds()/c.wall.Seconds(), peer.mib/c.mib)
}

// times formats the ratios of c's time and memory to those of a smaller job.
func (c cost) times(smaller cost) string {
	return fmt.Sprintf("%.1fx / %.1fx", c.wall.Seconds()/smaller.wall.Seconds(), c.mib/smaller.mib)
}

// launchArg makes this program a launcher. A child inherits its parent's peak
// memory, so each job is started from a fresh, small process.
const launchArg = "-launch"

func launch(args []string) {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Stdout, cmd.Stderr = os.Stderr, os.Stderr
	start := time.Now()
	try(cmd.Start())
	var peakPages atomic.Int64
	go func() {
		for range time.Tick(25 * time.Millisecond) {
			peakPages.Store(max(peakPages.Load(), treePages(strconv.Itoa(cmd.Process.Pid))))
		}
	}()
	if err := cmd.Wait(); err != nil {
		log.Fatal(err)
	}
	sampled := float64(peakPages.Load()) * float64(os.Getpagesize()) / (1 << 20)
	fmt.Println(int64(time.Since(start)), int64(cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime()), max(sampled, peakMiB(cmd.ProcessState)))
}

// treePages adds up the resident memory of a process and all below it. Where
// there is no /proc it is 0, and the largest single process counts.
func treePages(pid string) (pages int64) {
	statm, _ := os.ReadFile("/proc/" + pid + "/statm")
	_, _ = fmt.Sscan(string(statm), new(int64), &pages)
	lists, _ := filepath.Glob("/proc/" + pid + "/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			pages += treePages(child)
		}
	}
	return pages
}

func (j job) run() (c cost) {
	if j.before != nil {
		j.before()
	}
	var output bytes.Buffer
	cmd := exec.Command(must(os.Executable()), append([]string{launchArg}, j.args...)...)
	cmd.Dir, cmd.Env, cmd.Stderr = j.dir, append(cmd.Environ(), append(j.env, "PWD="+j.dir)...), &output
	figures, err := cmd.Output()
	if err != nil {
		log.Panicf("%v: %v\n%s", j.args, err, output.Bytes()[max(0, output.Len()-3000):])
	}
	must(fmt.Sscan(string(figures), &c.wall, &c.cpu, &c.mib))
	if j.after != nil {
		j.after(output.String())
	}
	return c
}

// medians returns each job's median cost. It interleaves the jobs, so that
// background load affects them all alike. A job with no command has zero cost.
func (b *bench) medians(jobs ...job) []cost { return mediansOf(b.runs, jobs...) }

// maxRounds keeps a section whose jobs are slow to a few minutes.
const maxRounds = 3

func mediansOf(runs int, jobs ...job) []cost {
	all := make([][]cost, len(jobs))
	for range runs {
		for i, j := range jobs {
			if j.args != nil {
				all[i] = append(all[i], j.run())
			}
		}
	}
	medians := make([]cost, len(jobs))
	for i, costs := range all {
		if costs != nil {
			medians[i] = medianCost(costs)
		}
	}
	return medians
}

func medianCost(costs []cost) cost {
	return cost{
		wall: middle(costs, func(c cost) time.Duration { return c.wall }),
		cpu:  middle(costs, func(c cost) time.Duration { return c.cpu }),
		mib:  middle(costs, func(c cost) float64 { return c.mib }),
	}
}

func middle[T cmp.Ordered](costs []cost, of func(cost) T) T {
	sorted := slices.SortedFunc(slices.Values(costs), func(a, b cost) int { return cmp.Compare(of(a), of(b)) })
	return of(sorted[len(sorted)/2])
}

func row(label string, cells ...any) {
	fmt.Printf("%-40s", label)
	for _, cell := range cells {
		fmt.Printf("  %-20v", cell)
	}
	fmt.Println()
}
