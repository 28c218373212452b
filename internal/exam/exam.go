// Package exam tests whether a model is fit to judge. Its items are an ordinary dataset of
// labelled cases, which a model wrote and labelled. They run as any suite does, so the
// judge meets the same prompts, schemas and retries as in a user's run.
package exam

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/assay/eval"
	"example.com/assay/internal/base/spool"
	"example.com/assay/internal/measure"
	"example.com/assay/internal/plan"
	"example.com/assay/internal/replay"
	"example.com/assay/internal/replay/batch"
	"example.com/assay/internal/report"
	"example.com/assay/internal/runner"
	"example.com/assay/internal/settings"
	"example.com/assay/llm"
	"example.com/assay/policy"
)

//go:embed items.yaml
var items []byte

// maxSamples bounds a judge's votes, each of which costs a whole exam.
const maxSamples = 1000

// Sit puts the exam to the judge in user's settings. It returns an error, and no
// result, if an item went unanswered for a cause that says nothing of the judge's
// ability, such as an outage. progress, if not nil, is a terminal.
func Sit(ctx context.Context, user *settings.Suite, progress io.Writer) (*Result, error) {
	root, err := os.MkdirTemp("", "assay-exam-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(root)
	p, err := load(root, user)
	if err != nil {
		return nil, err
	}
	details, err := spool.New("")
	if err != nil {
		return nil, err
	}
	defer details.Close()
	shared := new(replay.Shared)
	if shared.Batch, err = batch.Open(p.Batch, ""); err != nil {
		return nil, err
	}

	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	results := []*report.Suite{runner.Run(ctx, p, runner.Options{
		Options:  measure.Options{Spool: details, Shared: shared, Command: func(string, bool) string { return "" }},
		Progress: progress,
		Host: func(id string, measure func(string) *report.Case) bool {
			if err := unanswered(measure(id)); err != nil && !p.Mode.Offline() {
				stop(err) // there can be no verdict, so spend no more
			}
			return true
		},
	})}
	measure.CloseBatch(shared, results)
	if err := unfinished(results[0]); err != nil {
		return nil, err
	}
	return mark(results[0])
}

// load plans the exam in root. Of the user's settings it takes the judge, and how the judge
// is called. The rest, such as a pass mark or a shard, would change what the labels mean.
func load(root string, user *settings.Suite) (*plan.Suite, error) {
	run := settings.Run{Mode: user.Mode, Batch: user.Batch}
	if run.Mode == replay.DryRun {
		return nil, errors.New("ASSAY_MODE is dry-run, and the exam has none; --requests FILE writes its requests, with no call")
	} else if run.Batch == (batch.Files{}) {
		run.Mode = replay.Live
	}
	p := user.Policy
	code := settings.Code{
		Dataset: "exam.yaml",
		Policy:  policy.Policy{Concurrency: p.Concurrency, RequestTimeout: p.RequestTimeout, MaxRetries: p.MaxRetries, Prices: p.Prices, Budget: p.Budget},
	}
	for _, j := range user.Judge.Panel {
		if j.Samples < 0 || j.Samples > maxSamples {
			return nil, user.Judge.Pos.Errorf("judge: samples is %d; want 1 to %d", j.Samples, maxSamples)
		}
		if !filepath.IsAbs(j.Dir) {
			j.Dir = filepath.Join(user.Root, j.Dir)
		}
		code.Panel = append(code.Panel, slices.Repeat([]llm.Config{j.Config}, max(1, j.Samples))...)
	}
	if err := os.WriteFile(filepath.Join(root, code.Dataset), items, 0o600); err != nil {
		return nil, err
	}
	s, err := plan.Load(run, root, code, plan.Options{})
	if err != nil { // say where the user named the judge
		return nil, errors.New(strings.ReplaceAll(err.Error(), "Suite.Panel", user.Judge.Pos.String()))
	}
	return s, nil
}

// unanswered returns an error if c is invalid through no fault of the judge's.
func unanswered(c *report.Case) error {
	if c.Verdict != eval.Invalid || c.Stopped || unusable(c) {
		return nil
	}
	return fmt.Errorf("the item %s got no reply: %s", c.ID, c.Reason)
}

// unusable reports whether c is invalid because of what the judge wrote. A result holds
// its cause only as text, and any that is not known here is taken for an outage.
func unusable(c *report.Case) bool {
	causes := []string{"unusable reply", llm.CutOff.String(), llm.Refused.String(), llm.Unfinished.String()}
	return c.Verdict == eval.Invalid && slices.ContainsFunc(causes, func(cause string) bool { return strings.Contains(c.Reason, cause) })
}

// unfinished returns why s gives no verdict, or nil.
func unfinished(s *report.Suite) error {
	causes := s.Problems
	for _, c := range s.Cases {
		if err := unanswered(c); err != nil && len(causes) == 0 {
			causes = []string{err.Error()}
		}
	}
	if len(causes) == 0 {
		return nil
	}
	message := "the exam has no verdict: " + strings.Join(slices.Concat(causes, s.Notes), "\n")
	// A spent budget gives advice on recordings, and the exam keeps none.
	return errors.New(strings.ReplaceAll(message, "what was recorded is kept, so record again to go on, or ", ""))
}
