// Package settings resolves a suite's settings once, in this order of precedence:
// flags, environment variables, Go values, dataset headers, policy.yaml. Later
// stages read settings only from here.
package settings

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"example.com/assay/internal/replay"
	"example.com/assay/internal/replay/batch"
	"example.com/assay/internal/report"
)

// Flags are the command-line settings. A zero field was not given.
type Flags struct {
	Mode                     replay.Mode
	Evaluator, Budget, Shard string
	Mutate, UpdateBaseline   bool
	FailFast                 bool
	Batch                    batch.Files
	// NoTimeout is go test's -timeout 0, which people give to stop at breakpoints.
	NoTimeout bool
	// Filter holds the two flags that select cases. Shards must agree on it.
	Filter [2]string
}

// A Run holds the settings from flags and environment variables, which apply to every suite.
type Run struct {
	Mode replay.Mode
	// Batch names the files of the judge's requests and replies.
	Batch batch.Files
	// Shard is nil for a run of whole suites.
	Shard          *report.Shard
	Filter         [2]string
	UpdateBaseline bool
	NoTimeout      bool
	// FailFast stops a run once it cannot pass.
	FailFast bool
	// Out is the folder for reports, and Formats lists those to write beside the JSON. Both may be empty.
	Out, Formats string
	// Watched reports that a person may be looking at the terminal.
	Watched bool

	judge, evaluator, budget, passRate string
	mutate                             bool
	err                                error
}

// ForRun reads the environment variables, and overrides them with flags. An
// invalid setting keeps its default, and [ForSuite] reports the error.
func ForRun(flags Flags) Run {
	mode, modeErr := resolveMode(flags.Mode)
	files := batch.Files{Requests: cmp.Or(flags.Batch.Requests, getenv("ASSAY_REQUESTS")), Replies: cmp.Or(flags.Batch.Replies, getenv("ASSAY_REPLIES"))}
	mode, batchErr := withBatch(mode, files)
	shard, shardErr := parseShard(cmp.Or(flags.Shard, getenv("ASSAY_SHARD")))
	mutate, mutateErr := getSwitch("ASSAY_MUTATE")
	updateBaseline, baselineErr := getSwitch("ASSAY_UPDATE_BASELINE")
	failFast, failFastErr := getSwitch("ASSAY_FAILFAST")
	return Run{
		Mode:           mode,
		Batch:          files,
		Shard:          shard,
		Filter:         flags.Filter,
		NoTimeout:      flags.NoTimeout,
		UpdateBaseline: flags.UpdateBaseline || updateBaseline,
		FailFast:       flags.FailFast || failFast,
		Out:            os.Getenv("ASSAY_OUT"),
		Formats:        getenv("ASSAY_REPORT"),
		Watched:        getenv("CI") == "" && getenv("TERM") != "dumb",
		judge:          getenv("ASSAY_JUDGE"),
		evaluator:      cmp.Or(flags.Evaluator, getenv("ASSAY_EVALUATOR")),
		budget:         cmp.Or(flags.Budget, getenv("ASSAY_BUDGET")),
		passRate:       getenv("PASS_RATE"),
		mutate:         flags.Mutate || mutate,
		err:            errors.Join(unknownVariables(os.Environ()), modeErr, batchErr, shardErr, mutateErr, baselineErr, failFastErr),
	}
}

// resolveMode returns the mode that ASSAY_MODE and a flag ask for. They may not contradict each other.
func resolveMode(flag replay.Mode) (replay.Mode, error) {
	value := getenv("ASSAY_MODE")
	mode, err := replay.ParseMode(value)
	switch {
	case err != nil:
		return replay.Replay, fmt.Errorf("ASSAY_MODE: %w", err)
	case flag == "", flag == replay.Update && (mode == replay.Refresh || mode == replay.DryRun):
		return mode, nil // these modes refine -update, so they do not contradict it
	case value == "", flag == mode, flag == replay.Replay, flag == replay.DryRun && (mode == replay.Update || mode == replay.Replay):
		return flag, nil
	}
	return replay.Replay, fmt.Errorf("ASSAY_MODE is %s, and the flag -%s asks for another mode; remove one", mode, flag)
}

// withBatch returns the mode for a run with these files.
func withBatch(mode replay.Mode, files batch.Files) (replay.Mode, error) {
	switch {
	case files == batch.Files{}, mode == replay.Update:
		return mode, nil
	case mode != replay.Replay:
		return replay.Replay, fmt.Errorf("--requests and --replies do not work in the mode %s; give them alone, or with --update", mode)
	case files.Replies != "":
		return replay.Batch, nil
	}
	return mode, nil
}

func parseShard(value string) (*report.Shard, error) {
	if value == "" {
		return nil, nil
	}
	i, n, _ := strings.Cut(value, "/")
	index, _ := strconv.Atoi(strings.TrimSpace(i))
	count, _ := strconv.Atoi(strings.TrimSpace(n))
	shard := &report.Shard{Index: index, Count: count}
	if !shard.Valid() {
		return nil, fmt.Errorf("--shard or ASSAY_SHARD: %q is not like 2/8; shards count from 1", value)
	}
	return shard, nil
}
