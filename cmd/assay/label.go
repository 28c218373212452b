package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/user"
	"path"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"example.com/assay/eval"
	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/input/labels"
	"example.com/assay/internal/replay/mask"
	"example.com/assay/internal/report"
	"example.com/assay/policy"
)

type labelFlags struct {
	note, expected, reviewer, suite, report string
}

func labelCommand() *cobra.Command {
	var f labelFlags
	cmd := &cobra.Command{
		Use:   "label (CASE pass|fail | FILE)",
		Short: "Store people's verdicts, which overrule the judge",
		Long: `Label stores a verdict on the output that CASE had in the last run, or the verdicts in
a FILE that a reviewer saved from the HTML report. They go in labels/; commit it.

From the next run on, a verdict takes the place of the case's judged checks, until the
output changes. It never overrules a deterministic check or a case that is invalid,
and a pass never overrules a judged check that is added or changed after it.`,
		Example: `  assay label refund-timing pass --note "Ten working days is two weeks."
  assay label ~/Downloads/assay-labels.json`,
		Args: cobra.RangeArgs(1, 2),
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.StringVar(&f.note, "note", "", "say why, in this `text`")
	flags.StringVar(&f.expected, "expected", "", "correct the case's expected answer to this `text`")
	flags.StringVar(&f.reviewer, "reviewer", "", "whose verdict it is; by default the `name` in FILE, or git's user.name")
	flags.StringVar(&f.suite, "suite", "", "the suite's `name`, if several have the case")
	flags.StringVar(&f.report, "report", orLastReport(nil)[0], "the run's report `file`")
	return cmd
}

func (f *labelFlags) run(cmd *cobra.Command, args []string) error {
	if len(args) == 2 {
		var verdict eval.Label
		if err := verdict.UnmarshalText([]byte(args[1])); err != nil || verdict == "" {
			return fmt.Errorf("%q is no verdict; give pass or fail, or one file at a time", args[1])
		}
		return withReports([]string{f.report}, func(reports []*report.Report) error {
			return f.labelCase(cmd.OutOrStdout(), reports[0], args[0], verdict)
		})
	}
	if _, err := os.Stat(args[0]); err != nil {
		return fmt.Errorf("there is no file %s; to label a case, add pass or fail", args[0])
	}
	if i := slices.IndexFunc([]string{"note", "expected", "suite", "report"}, cmd.Flags().Changed); i >= 0 {
		return errors.New("a file takes only --reviewer; the other flags are for assay label CASE pass|fail")
	}
	saved, err := labels.ReadSaved(args[0], f.reviewer)
	if err != nil {
		return err
	}
	return storeLabels(cmd.OutOrStdout(), saved, "")
}

func (f *labelFlags) labelCase(out io.Writer, r *report.Report, id string, verdict eval.Label) error {
	s, c, err := f.find(r, id)
	if err != nil {
		return err
	}
	texts, err := c.Texts()
	switch {
	case err != nil:
		return err
	case c.Label != "":
		return fmt.Errorf("%s has a label in its dataset; change that one, at %s", wording.Quote(c.ID), c.Source)
	case c.Digest == "":
		return fmt.Errorf("%s has no whole output of %s to label; run the case again", f.report, wording.Quote(c.ID))
	}
	l := labels.Label{
		Case: c.ID, Digest: c.Digest, Reviewer: cmp.Or(text.Trim(f.reviewer), whoAmI()), Verdict: verdict, Note: f.note,
		Checks: texts.JudgedChecks, Input: texts.Input, Answer: texts.Answers[0].Text,
	}
	if l.Reviewer == "" {
		return errors.New("git has no user.name; say whose verdict it is with --reviewer")
	}
	if l.Expected = f.expected; l.Expected != "" {
		l.Replaces = &texts.Expected
	}
	if err := storeLabels(out, []labels.SavedLabel{{Suite: s.Family(), Dir: s.Dir, Label: l}}, c.Source); err != nil {
		return err
	}
	fmt.Fprintf(out, "  the verdict is on this answer:\n  | %s\n%s\n", wording.Block(wording.Clip(l.Answer, 500), "  "), effect(c, l, len(texts.Answers)))
	return nil
}

// find returns the case with that id, or with that name as a subtest.
func (f *labelFlags) find(r *report.Report, id string) (suite *report.Suite, found *report.Case, _ error) {
	var ids, suites []string
	for _, s := range r.Suites {
		names := []string{s.Name, path.Join(s.Dir, s.Name)}
		if !s.Variant.Compared() { // another variant has to be named
			names = append(names, "", s.Family(), path.Join(s.Dir, s.Family()))
		}
		if !slices.Contains(names, f.suite) {
			continue
		}
		for _, c := range s.Cases {
			if ids = append(ids, c.ID); c.ID == id || naming.Portable(c.ID) == id {
				suite, found, suites = s, c, append(suites, path.Join(s.Dir, s.Name))
			}
		}
	}
	switch {
	case len(ids) == 0 && f.suite != "":
		return nil, nil, fmt.Errorf("%s has no case of the suite %q; check its name, or run it again", f.report, f.suite)
	case len(ids) == 0:
		return nil, nil, fmt.Errorf("%s has no case: %s", f.report, r.Reason)
	case found == nil:
		return nil, nil, fmt.Errorf("%s has no case %q; %s", f.report, id, wording.Clip(naming.Suggest(id, ids), 300))
	case len(suites) > 1:
		return nil, nil, fmt.Errorf("several suites have the case %q; choose one with --suite: %s", id, wording.Some(suites))
	}
	return suite, found, nil
}

// effect says what l will do to the next run of c, whose trials gave that many outputs.
func effect(c *report.Case, l labels.Label, outputs int) string {
	r := cmp.Or(c.Review, &report.Review{Judged: c.Outcome()})
	judgePassed := r.Judged == policy.Pass || r.Judged == policy.UnexpectedPass
	failedByOther := slices.ContainsFunc(r.Opinions, func(o report.Opinion) bool {
		return o.Fails() && o.Digest == l.Digest && naming.Fold(o.Reviewer) != naming.Fold(l.Reviewer)
	})
	switch {
	case r.Judged == policy.Invalid:
		return "The case is invalid, and no verdict overrules that."
	case !c.Overrulable && judgePassed && l.Verdict == eval.Bad:
		return "No judge decides this case, so it still passes. Add a check that fails this answer."
	case !c.Overrulable && !judgePassed && l.Verdict == eval.Good:
		return "The case still fails, as no verdict overrules a deterministic check."
	case failedByOther && l.Verdict == eval.Good:
		return "Another reviewer fails this output, and that holds until you agree."
	case outputs > 1:
		return fmt.Sprintf("That is one of the %d outputs that its trials gave. The next run shows any other that decides the case.", outputs)
	case judgePassed == (l.Verdict == eval.Good):
		return "That agrees with the run."
	}
	return "That overrules the judge until the output changes."
}

// storeLabels stores none unless the folder of each is here. source is where their case is written, if that is known.
func storeLabels(out io.Writer, list []labels.SavedLabel, source string) (err error) {
	roots, masks := map[string]string{}, map[string]*mask.Masker{}
	for _, l := range list {
		if roots[l.Dir] != "" {
			continue
		}
		if roots[l.Dir], err = rootOf(l.Suite, l.Dir); err != nil {
			return err
		}
		if masks[l.Dir], err = masksIn(roots[l.Dir], ".", "datasets", filepath.Dir(source)); err != nil {
			return err
		}
	}
	for _, l := range list {
		// A correction is bound for the dataset, which redact leaves as it is.
		l.Note, l.Expected = masks[l.Dir].Text(l.Note), masks[l.Dir].Secrets.Scrub(l.Expected)
		name, err := labels.Store(roots[l.Dir], l.Suite, l.Label)
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "wrote %s: %s\n", wording.Line(display(filepath.Join(roots[l.Dir], name))), cmp.Or(string(l.Verdict), "no verdict"))
		if l.Expected != "" {
			fmt.Fprintf(out, "  every run will ask you to set the expected answer of %s to:\n  | %s\n", wording.Quote(l.Case), wording.Block(l.Expected, "  "))
		}
	}
	return nil
}

// masksIn returns the masks of the datasets in some folders of root.
func masksIn(root string, folders ...string) (*mask.Masker, error) {
	var all neighbours
	for _, folder := range text.Distinct(folders) {
		n, err := neighboursOf(filepath.Join(root, folder, "-"))
		if err != nil {
			return nil, err
		}
		all.redact = append(all.redact, n.redact...)
	}
	rules, err := all.masks(nil)
	return rules.ForCase(), err
}

// whoAmI returns the name that git gives commits, or else the account's, or "".
func whoAmI() string {
	if name, err := exec.Command("git", "config", "user.name").Output(); err == nil && !text.Blank(string(name)) {
		return text.Trim(string(name))
	}
	if account, err := user.Current(); err == nil {
		return account.Username
	}
	return ""
}
