package main

import (
	"cmp"
	"errors"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"example.com/assay/eval"
	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/exam"
	"example.com/assay/internal/settings"
)

type examFlags struct {
	settings.Flags
	judge       string
	timeout     time.Duration
	concurrency int
	asJSON      bool
}

func examCommand() *cobra.Command {
	var f examFlags
	cmd := &cobra.Command{
		Use:   "exam [--judge MODEL | PATH]",
		Short: "Test whether a model is fit to judge",
		Long: `Exam puts 80 short, model-labelled items to a judge, through every prompt that a suite
uses, and says what kinds of mistake it makes. It makes 86 live calls or more, and
records none.

The judge is --judge, or else that of the dataset at PATH, by default the datasets
folder. Prices, the budget, timeouts and retries come from the policy.

It exits with 0 if the judge is fit, 1 if it is unfit, and 2 if there is no verdict,
as after an outage.`,
		Example: `  assay exam --judge openai:gpt-5-mini --budget calls=200
  assay exam --judge '{model: "openai:local", base_url: "http://localhost:8080/v1"}' --timeout 5m
  assay exam datasets/support.yaml --json`,
		Args: cobra.MaximumNArgs(1),
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.StringVar(&f.judge, "judge", "", "the `model` as provider:model, or anything else that a dataset's judge can be, in YAML")
	flags.StringVar(&f.Budget, "budget", "", "stop when live calls use up this `budget`, such as calls=200,tokens=500000,usd=5")
	flags.DurationVar(&f.timeout, "timeout", 0, "how long a call may take, in place of the policy's request_timeout")
	flags.IntVar(&f.concurrency, "concurrency", 0, "how many calls to make at once, in place of the policy's")
	flags.StringVar(&f.Batch.Requests, "requests", "", "write the judge's requests to this OpenAI batch `file`, in place of calling it")
	flags.StringVar(&f.Batch.Replies, "replies", "", "take the judge's replies from this `file` of a batch's results")
	flags.BoolVar(&f.asJSON, "json", false, "print JSON, with every mistake")
	return cmd
}

func (f *examFlags) run(cmd *cobra.Command, args []string) error {
	user, err := f.settings(args, cmd.Flags().Changed("judge"))
	if err != nil {
		return err
	}
	var progress io.Writer
	if user.Watched && isTerminal(cmd.ErrOrStderr()) {
		progress = cmd.ErrOrStderr()
	}
	result, err := exam.Sit(cmd.Context(), user, progress)
	if err != nil {
		return err
	}
	if f.asJSON {
		err = printJSON(cmd.OutOrStdout(), result)
	} else {
		err = result.WriteText(cmd.OutOrStdout())
	}
	if err == nil && !result.Fit {
		return errFailed
	}
	return err
}

// settings returns the user's settings, which name a judge.
func (f *examFlags) settings(args []string, judgeGiven bool) (*settings.Suite, error) {
	if judgeGiven && len(args) > 0 {
		return nil, errors.New("give --judge or a dataset, not both; to try another model with a dataset's settings, set ASSAY_JUDGE")
	}
	if !judgeGiven && len(args) == 0 && isDir("datasets") {
		args = []string{"datasets"}
	}
	root, code, err := locate(append(args, ".")[0])
	if err != nil {
		return nil, err
	}
	if len(args) == 0 {
		code = settings.Code{Cases: []eval.Case{{ID: "exam"}}} // a suite of nothing, which still has the variables and the policy
	}
	code.Policy.RequestTimeout, code.Policy.Concurrency = f.timeout, f.concurrency
	s, err := settings.ForSuite(settings.ForRun(f.Flags), root, code)
	if err == nil && judgeGiven {
		s.Judge, err = parseJudge(f.judge)
	}
	if err == nil && len(s.Judge.Panel) == 0 {
		err = errors.New("no judge is named; give one, such as --judge openai:gpt-5-mini, or a dataset that has one")
	}
	return s, err
}

// parseJudge reads the value of --judge as a header's judge.
func parseJudge(value string) (settings.Judge, error) {
	j := settings.Judge{Pos: strict.Pos{File: "--judge"}}
	docs, err := strict.ParseYAML(j.Pos.File, []byte(value))
	d := strict.NewDecoder(j.Pos.File)
	if len(docs) == 1 {
		d.Decode(&docs[0], &j.Panel)
	}
	cwd, cwdErr := os.Getwd()
	for i := range j.Panel {
		j.Panel[i].Dir = cwd
	}
	return j, cmp.Or(err, strict.Join(d.Errors()), cwdErr)
}
