package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/assay/eval"
	"example.com/assay/internal/base/disk"
	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/draft"
	"example.com/assay/internal/input/casefile"
	"example.com/assay/internal/input/dataset"
	"example.com/assay/internal/replay"
	"example.com/assay/internal/replay/cost"
	"example.com/assay/internal/replay/mask"
	"example.com/assay/internal/settings"
	"example.com/assay/judgefake"
	"example.com/assay/llm"
)

type draftFlags struct {
	count              int
	out, model, budget string
	redact             []string
	dryRun             bool
}

const mostDrafts = 2000

func draftCommand() *cobra.Command {
	var f draftFlags
	cmd := &cobra.Command{
		Use:   "draft DIR",
		Short: "Have a model write cases from documents",
		Long: `Draft has a model write cases from the Markdown and text files below DIR: a fifth
negative, a tenth adversarial, and the rest positive. Each required phrase is checked
to be in its source, and each negative question is searched for in all the documents.

The calls are recorded in golden/+draft, so the same command is free the second time.
Prices, the budget, timeouts and retries come from the policy.

It exits with 1 if it wrote fewer cases than were asked for.`,
		Example: `  assay draft docs -n 40 -o datasets/docs.yaml --model openai:gpt-5-mini --dry-run
  assay draft docs -n 40 -o datasets/docs.yaml --model openai:gpt-5-mini --budget calls=100
  assay draft docs -n 10 --model fake:offline    # with no key, to see the form`,
		Args: cobra.ExactArgs(1),
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.IntVarP(&f.count, "count", "n", 40, "how many cases to write")
	flags.StringVarP(&f.out, "output", "o", "", "write to this new `file`, and not to standard output")
	flags.StringVar(&f.model, "model", "", "the `model` that writes, given as a dataset's judge is; by default the judge")
	flags.StringVar(&f.budget, "budget", "", "stop when live calls use up this `budget`, such as calls=200,tokens=500000,usd=5")
	flags.StringArrayVar(&f.redact, "redact", nil, "mask what this regular `expression` matches before the model sees it; repeatable")
	flags.BoolVar(&f.dryRun, "dry-run", false, "say what calls would be made, and make none")
	return cmd
}

func (f *draftFlags) run(cmd *cobra.Command, args []string) error {
	format, err := casefile.FormatOf(f.out)
	if err != nil {
		return err
	} else if f.count < 1 || f.count > mostDrafts {
		return fmt.Errorf("-n is %d; want 1 to %d", f.count, mostDrafts)
	}
	var existing []byte
	if f.out != "" && f.out != "-" {
		existing, _ = disk.ReadFile(f.out)
	}
	// A file that exists may have been edited. It is never replaced, so nothing is paid for.
	s, near, err := f.settings(f.dryRun || len(existing) > 0)
	if err != nil {
		return err
	}
	masks := s.Masks.ForCase()
	corpus, err := draft.Read(args[0], func(s string) string { return masks.Plain(mask.KeyShapes(s)) })
	if err != nil {
		return err
	}
	cfg, err := f.writer(s, near)
	if err != nil {
		return err
	}
	model, err := draft.NewModel(s, cfg)
	if err != nil {
		return err
	}
	defer model.Close()
	w := cmd.ErrOrStderr()
	if len(corpus.Unread) > 0 {
		fmt.Fprintf(w, "note: a negative case could have its answer in what was not read: %s\n", wording.Line(wording.Some(corpus.Unread)))
	}
	result, err := draft.Write(cmd.Context(), corpus, f.count, model)
	if err != nil {
		return fmt.Errorf("%w\nnothing was written; the calls so far are recorded, and the same command goes on from them (%s)", err, spending(model.Usage))
	} else if f.dryRun {
		f.sayPlan(cmd.OutOrStdout(), corpus, model, s)
		return nil
	}
	var file bytes.Buffer
	if err := f.write(casefile.NewWriter(&file, format, draftHeader(cfg, s, near)), result); err != nil {
		return err
	}
	if len(existing) > 0 && (len(model.Missed) > 0 || text.LF(string(existing)) != file.String()) {
		return fmt.Errorf("%s exists already, and is not what this would write; remove it, or name another file", f.out)
	} else if len(existing) == 0 && file.Len() > 0 {
		err = output(cmd, f.out, func(w io.Writer) error { _, err := file.WriteTo(w); return err })
	}
	if err != nil {
		return err
	}
	return f.report(w, corpus, model, result)
}

// settings returns those of the suite that the file will be in.
func (f *draftFlags) settings(dry bool) (*settings.Suite, *neighbours, error) {
	root, _, err := locate(filepath.Dir(f.out))
	if err != nil {
		return nil, nil, err
	}
	flags := settings.Flags{Mode: replay.Update, Budget: f.budget}
	if dry {
		flags.Mode = replay.DryRun
	}
	s, err := settings.ForSuite(settings.ForRun(flags), root, settings.Code{Cases: []eval.Case{{ID: "draft"}}})
	if err != nil {
		return nil, nil, err
	}
	near, err := neighboursOf(f.out)
	if err == nil {
		s.Masks, err = near.masks(f.redact)
	}
	return s, &near, err
}

// writer returns the model that is to write: that of --model, or else the judge.
func (f *draftFlags) writer(s *settings.Suite, near *neighbours) (llm.Config, error) {
	panel := s.Judge.Panel
	if f.model != "" {
		given, err := parseJudge(f.model)
		if err != nil {
			return llm.Config{}, errors.New(strings.ReplaceAll(err.Error(), "--judge", "--model"))
		} else if len(given.Panel) != 1 {
			return llm.Config{}, errors.New("--model: give one model")
		}
		panel = given.Panel
	} else if near.judge != nil && !s.Judge.FromVariable {
		panel = near.judge
	}
	if len(panel) == 0 {
		return llm.Config{}, errors.New("no model is named; give one, such as --model openai:gpt-5-mini, or --model fake:offline to try this with no key")
	}
	return panel[0].Config, nil
}

// draftHeader says who wrote the file. It names a judge, which cases with a category need, unless the policy does.
func draftHeader(cfg llm.Config, s *settings.Suite, near *neighbours) casefile.Header {
	h := casefile.Header{Comments: []string{
		fmt.Sprintf("A model, %s, wrote these cases with assay draft. No person has checked them.", cfg.Name()),
		"Each required phrase is in its source. Read the cases, and delete those that your users would not ask.",
	}}
	if cfg.Model == judgefake.OfflineModel {
		h.Comments[0] = "The stand-in fake:offline, which is no language model, wrote these cases with assay draft. They only show the form."
	}
	panel := near.judge // the files of a suite may not differ on it
	if panel == nil && (len(s.Judge.Panel) == 0 || s.Judge.FromVariable) {
		panel = []dataset.Judge{{Config: cfg}}
	}
	if judge, err := casefile.Node(panel); err == nil && len(panel) > 0 {
		for i := range judge.Items {
			judge.Items[i].Items = slices.DeleteFunc(judge.Items[i].Items, func(n strict.Node) bool { return n.Scalar() && (n.Value == "" || n.Key == "samples" && n.Value == "0") })
		}
		if len(panel) == 1 {
			judge = judge.Items[0]
		}
		judge.Key = "judge"
		h.Keys = append(h.Keys, judge)
	}
	return h
}

func (*draftFlags) write(w *casefile.Writer, r *draft.Result) error {
	for _, c := range r.Cases {
		if err := w.Add(c); err != nil {
			return err
		}
	}
	return nil
}

func (f *draftFlags) sayPlan(w io.Writer, corpus *draft.Corpus, m *draft.Model, s *settings.Suite) {
	if len(m.Missed) == 0 {
		fmt.Fprintf(w, "would make no call: all %d are recorded\n", m.Usage.Replayed.Calls)
		return
	}
	var total cost.Tally
	for _, call := range m.Missed {
		total = total.Plus(cost.Prices(s.Policy.Prices).Call(call.Model, llm.Usage{Input: call.Input}))
	}
	price := ""
	if total.USD != nil {
		price = fmt.Sprintf(" ($%.4f, and the replies)", *total.USD)
	}
	fmt.Fprintf(w, "would make %s to %s on %s, with about %d tokens in%s; %d are recorded\n",
		wording.Count(total.Calls, "call"), wording.Line(m.Config.Name()), wording.Count(corpus.Documents, "document"), total.Input, price, m.Usage.Replayed.Calls)
	fmt.Fprintf(w, "then a call of up to about %d tokens to check each negative case, and more for cases that fail a check: at most %d calls in all, without retries\n",
		draft.SearchTokens, draft.MostCalls(f.count))
}

func (f *draftFlags) report(w io.Writer, corpus *draft.Corpus, m *draft.Model, r *draft.Result) error {
	for _, flaw := range slices.Sorted(maps.Keys(r.Rejected)) {
		fmt.Fprintf(w, "not used (%d): %s\n", r.Rejected[flaw], flaw)
	}
	if len(r.Cases) == 0 {
		return fmt.Errorf("no case passed the checks, so nothing was written; try another model (%s)", spending(m.Usage))
	}
	got := map[eval.Category]int{}
	for _, c := range r.Cases {
		got[c.Category]++
	}
	var mix []string
	for _, category := range draft.Categories {
		mix = append(mix, fmt.Sprintf("%d %s", got[category], category))
	}
	fmt.Fprintf(w, "assay: drafted %s (%s) from %d of %s; %s\n", wording.Count(len(r.Cases), "case"), strings.Join(mix, ", "),
		r.Sources, wording.Count(corpus.Documents, "document"), spending(m.Usage))
	if len(r.Cases) < f.count {
		fmt.Fprintf(w, "assay: only %d of the %d that were asked for passed the checks; add documents, or try another model\n", len(r.Cases), f.count)
		return errFailed
	}
	return nil
}

func spending(a cost.Account) string {
	s := fmt.Sprintf("%d replayed, %d live", a.Replayed.Calls, a.Spent.Calls)
	if tokens := a.Spent.Input + a.Spent.Output; tokens > 0 {
		s += fmt.Sprintf(", %d tokens", tokens)
	}
	if usd := *cmp.Or(a.Spent.USD, new(0.0)); usd > 0 {
		s += fmt.Sprintf(", $%.4f", usd)
	}
	return s
}
