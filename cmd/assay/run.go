package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"example.com/assay/internal/base/disk"
	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/measure"
	"example.com/assay/internal/plan"
	"example.com/assay/internal/replay"
	"example.com/assay/internal/replay/batch"
	"example.com/assay/internal/report"
	"example.com/assay/internal/report/publish"
	"example.com/assay/internal/report/render"
	"example.com/assay/internal/runner"
	"example.com/assay/internal/settings"
)

type runFlags struct {
	filter
	settings.Flags
	update, dryRun bool
	name, junit    string
}

func runCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run [PATH...]",
		Short: "Run suites and apply the gate",
		Long: `Run runs each PATH, a case file or a folder of them, as one suite. With no PATH it
runs the datasets folder. It replays recorded model calls unless told to record.

policy.yaml, golden/ and the report in .assay/ are in the nearest folder at or
above the dataset that has one of the first two, or else in the working folder.
The ASSAY_ variables and PASS_RATE work as under go test.`,
		Example: `  assay run datasets/support.yaml
  assay run --update --budget usd=2
  assay run --case 'refund-*' --tag smoke
  assay run --evaluator hybrid --junit junit.xml`,
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.BoolVar(&f.update, "update", false, "record the model calls that are new or changed")
	flags.BoolVar(&f.dryRun, "dry-run", false, "list the calls that --update would make, and make none")
	flags.StringVar(&f.Batch.Requests, "requests", "", "write the judge's missing requests to this OpenAI batch `file`, in place of calling it")
	flags.StringVar(&f.Batch.Replies, "replies", "", "record the judge's replies from this `file` of a batch's results")
	flags.BoolVar(&f.UpdateBaseline, "update-baseline", false, "write this run as each suite's baseline")
	flags.BoolVar(&f.Mutate, "mutate", false, "also grade damaged copies of each passing output")
	flags.BoolVar(&f.FailFast, "failfast", false, "stop after a blocking failure, or once a live run cannot meet the pass rate")
	flags.StringVar(&f.Budget, "budget", "", "stop when live calls use up this `budget`, such as calls=200,tokens=500000,usd=5")
	flags.StringArrayVar(&f.ids, "case", nil, "run only the case with this `id`, in which * matches anything; repeatable")
	flags.StringArrayVar(&f.tags, "tag", nil, "run only cases with this `tag`; repeatable")
	flags.StringVar(&f.variant, "variant", "", "run only the variant with this `name`")
	flags.StringVar(&f.name, "name", "", "the suite's `name`, and so its folder in golden/; to share a Go test's recordings, that test's")
	flags.StringVar(&f.Shard, "shard", "", "run only share `i/n` of each suite, from 1; see assay merge")
	flags.StringVar(&f.junit, "junit", "", "also write a JUnit report to this `file`")
	addVerbose(cmd)
	choiceFlag(cmd, &f.Evaluator, "evaluator", "grade every scenario in this `mode`", "rule", "agent", "hybrid")
	return cmd
}

func (f *runFlags) run(cmd *cobra.Command, args []string) error {
	defer runner.Headroom()()
	if info, err := os.Lstat(f.junit); err == nil && info.Mode().IsRegular() {
		_ = os.Remove(f.junit) // so that a run that dies leaves no passing report; the later write reports any error
	}
	paths, err := datasetPaths(args)
	if err != nil {
		return errors.Join(err, publish.Retire(".assay", nil))
	}
	root, _, err := locate(paths[0])
	if err != nil {
		return err
	}
	run := f.settings()
	file, err := begin(run, root)
	if err != nil {
		return err
	}
	defer file.Close()

	shared := new(replay.Shared)
	suites, err := f.load(run, paths)
	if err == nil {
		shared.Batch, err = batch.Open(run.Batch, "")
	}
	if err != nil {
		// Bad input must not leave an earlier run's green reports behind.
		return errors.Join(err, f.write(file, report.New([]*report.Suite{report.Unloaded(settings.NameOf(paths[0]), err)})))
	}
	options := runner.Options{Options: measure.Options{Spool: file.Spool, Shared: shared}, Select: f.selects}
	if run.Watched && isTerminal(cmd.ErrOrStderr()) {
		options.Progress = cmd.ErrOrStderr()
	}
	results := f.runAll(cmd.Context(), paths, suites, options)
	measure.CloseBatch(shared, results)
	r := report.New(results)
	if err := f.write(file, r); err != nil {
		return err
	}
	return conclude(cmd, r, file.Path)
}

// runAll runs each suite's variants in turn. Under failfast, none starts after one has failed.
func (f *runFlags) runAll(ctx context.Context, paths []string, suites []*plan.Suite, options runner.Options) (results []*report.Suite) {
	var unstarted []string
	for i, suite := range suites {
		for _, s := range f.variantsOf(suite) {
			if s.FailFast && len(results) > 0 && results[len(results)-1].Verdict.Red() {
				unstarted = append(unstarted, s.Variant.SuiteName(s.Name))
				continue
			}
			options.Command = f.command(paths[i], s.Variant)
			if result := runner.Run(ctx, s, options); !result.Unselected() {
				results = append(results, measure.Finish(s, result, options.Shared))
			}
		}
	}
	if unstarted != nil {
		failed := results[len(results)-1]
		failed.Notes = append(failed.Notes, "failfast kept these from starting: "+wording.Some(unstarted))
	}
	return results
}

func (f *runFlags) settings() settings.Run {
	flags := f.Flags
	flags.Filter = [2]string{strings.Join(f.ids, "\n"), strings.Join(f.tags, "\n")}
	if f.dryRun {
		flags.Mode = replay.DryRun
	} else if f.update {
		flags.Mode = replay.Update
	}
	return settings.ForRun(flags)
}

// begin starts the reports in ASSAY_OUT, or else in root's .assay.
func begin(run settings.Run, root string) (*publish.Folder, error) {
	dir := filepath.Join(root, ".assay")
	if run.Out != "" {
		dir = filepath.Join(run.Out, naming.Portable(filepath.Base(root)))
	} else if err := publish.MakeDir(dir); err != nil {
		return nil, fmt.Errorf("%w; set ASSAY_OUT to a folder for the report", err)
	}
	return publish.Begin(dir, run.Shard, run.Formats)
}

// load loads every suite before any runs, so that a mistake costs no call.
func (f *runFlags) load(run settings.Run, paths []string) (suites []*plan.Suite, _ error) {
	if f.name != "" && len(paths) > 1 {
		return nil, errors.New("--name names one suite; give one path")
	}
	var errs []error
	for _, path := range paths {
		root, code, err := locate(path)
		if err != nil {
			return nil, err
		}
		code.Name = f.name
		s, err := plan.Load(run, root, code, plan.Options{})
		suites, errs = append(suites, s), append(errs, err)
	}
	if err := strict.Join(errs); err != nil {
		return nil, err
	}
	return suites, cmp.Or(distinctNames(paths, suites), f.check(suites))
}

func (f *runFlags) write(file *publish.Folder, r *report.Report) error {
	if f.junit != "" {
		// First, so that if it fails evaluation.json does not say that the run passed.
		if err := disk.Write(f.junit, func(w io.Writer) error { return render.JUnit(w, r) }); err != nil {
			return err
		}
	}
	return file.Write(r)
}

// command returns a function that builds the command to rerun the suite at path,
// or one of its cases.
func (f *runFlags) command(path string, v *report.Variant) func(id string, update bool) string {
	return func(id string, update bool) string {
		words := []string{"assay run", wording.Shell(path)}
		variant := ""
		if v != nil && id != "" {
			variant = v.Name
		}
		for _, flag := range [][2]string{{"name", f.name}, {"evaluator", f.Evaluator}, {"variant", variant}, {"case", id}} {
			if flag[1] != "" {
				words = append(words, "--"+flag[0], wording.Shell(flag[1]))
			}
		}
		if f.Mutate {
			words = append(words, "--mutate")
		}
		if update {
			words = append(words, "--update")
		}
		return strings.Join(words, " ")
	}
}
