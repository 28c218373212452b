package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/assay/eval"
	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/input/casefile"
	"example.com/assay/internal/input/dataset"
	"example.com/assay/internal/input/traces"
)

// traceFormats are the values of --from that name traces. Their records show which kind they are.
var traceFormats = []string{"traces"}

// The values of --grade.
const (
	gradePast = "past"
	gradeApp  = "app"
)

type traceFlags struct {
	traces.Options
	ids, redact, evaluators []string
	seed                    uint64
	grade                   string
	appends                 bool
	// headerGates reports that the file which is added to has evaluators for all its cases.
	headerGates bool
}

var traceFlagNames = []string{"grade", "evaluator", "trace", "sample", "seed", "unique", "append", "redact"}

func addTraceFlags(cmd *cobra.Command) *traceFlags {
	f, flags := new(traceFlags), cmd.Flags()
	choiceFlag(cmd, &f.grade, "grade", "traces: `what` to grade, the past answers or today's app", gradePast, gradeApp)
	flags.StringArrayVar(&f.evaluators, "evaluator", nil, "traces: give each case this `evaluator`, a type or a mapping in YAML; repeatable")
	flags.StringArrayVar(&f.ids, "trace", nil, "traces: take only the one with this `id`; repeatable")
	flags.IntVar(&f.Sample, "sample", 0, "traces: draw `n` cases at random")
	flags.Uint64Var(&f.seed, "seed", 0, "traces: the `number` that decides the sample")
	flags.BoolVar(&f.Unique, "unique", false, "traces: drop those that ask the same as another case")
	flags.BoolVar(&f.appends, "append", false, "traces: add to the file that -o names, if it exists")
	flags.StringArrayVar(&f.redact, "redact", nil, "traces: mask what this regular `expression` matches; repeatable")
	return f
}

// importIf imports the files if they hold traces, and reports whether they did.
func (f *traceFlags) importIf(cmd *cobra.Command, paths []string, from, out string) (bool, error) {
	flagged := slices.IndexFunc(traceFlagNames, cmd.Flags().Changed)
	switch {
	case from != "" && !slices.Contains(traceFormats, from) && flagged >= 0:
		return true, fmt.Errorf("--%s is for traces, not for a file of %s", traceFlagNames[flagged], from)
	case slices.Contains(traceFormats, from), from == "" && (flagged >= 0 || slices.ContainsFunc(paths, traces.Holds)):
		return true, f.run(cmd, paths, out)
	}
	return false, nil
}

// importMemory keeps the garbage collector from doubling what a large index takes.
const importMemory = 220 << 20

func (f *traceFlags) run(cmd *cobra.Command, paths []string, out string) error {
	format, err := casefile.FormatOf(out)
	if err != nil {
		return err
	}
	evaluators, err := parseEvaluators(f.evaluators)
	if err != nil {
		return err
	}
	exists, err := f.resolve(cmd, out)
	if err != nil {
		return err
	}
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(importMemory)
	}
	index := &traces.Index{Only: f.ids, Seed: f.seed}
	defer index.Close()
	for _, path := range paths {
		if err := index.Add(cmd.Context(), path); err != nil {
			return err
		}
	}
	if missing := index.Missing(); len(missing) > 0 {
		return fmt.Errorf("no trace has the id %s; give the whole id, or its first 8 characters or more", wording.QuoteAll(missing))
	}
	var summary traces.Summary
	write := func(w *casefile.Writer) (err error) {
		summary, err = index.Convert(cmd.Context(), f.Options, func(c eval.Case) error { return w.Add(c, evaluators...) })
		if err == nil && summary.Cases == 0 {
			return errNoCase
		}
		return err
	}
	if exists {
		err = casefile.Append(out, write)
	} else {
		err = output(cmd, out, func(w io.Writer) error { return write(casefile.NewWriter(w, format, f.header())) })
	}
	if err != nil && !errors.Is(err, errNoCase) {
		return err
	}
	return f.report(cmd, index, summary, out)
}

var errNoCase = errors.New("no trace gave a case, so nothing was written")

// resolve completes the options from the flags and the dataset at out, and reports whether that exists.
func (f *traceFlags) resolve(cmd *cobra.Command, out string) (exists bool, err error) {
	info, err := os.Stat(out)
	exists = err == nil && info.Size() > 0
	switch {
	case cmd.Flags().Changed("sample") && f.Sample < 1:
		return false, fmt.Errorf("--sample is %d; want 1 or more", f.Sample)
	case cmd.Flags().Changed("seed") && f.Sample == 0:
		return false, errors.New("--seed decides a sample; give --sample too")
	case f.appends && (out == "" || out == "-"):
		return false, errors.New("--append needs a file to add to; name it with -o")
	case exists && !f.appends:
		return false, fmt.Errorf("%s exists already; add to it with --append, or name another file", out)
	}
	near, err := neighboursOf(out)
	if err != nil {
		return false, err
	}
	if f.Masks, err = near.masks(f.redact); err != nil {
		return false, err
	}
	if f.AskAgain = f.grade == gradeApp; exists {
		err = f.fitInto(out)
	}
	return exists, err
}

// fitInto makes the new cases of a kind with those of the dataset at path.
func (f *traceFlags) fitInto(path string) error {
	set, err := loadFile(path)
	// A Go test's own evaluators are mistakes here, and do no harm. A case that was not read could be added twice.
	// The loader gives up on JSON Lines after a thousand mistakes.
	if err != nil && (len(set.Cases) > 1000 || slices.ContainsFunc(set.Cases, func(c *dataset.Case) bool { return c.Pos.File == "" })) {
		return fmt.Errorf("cannot add to %s until it loads: %w", path, err)
	}
	for _, c := range set.Cases {
		f.Existing = append(f.Existing, c.Case)
		f.headerGates = f.headerGates || len(c.File.Evaluators) > 0
	}
	hasTarget := slices.ContainsFunc(set.Cases, func(c *dataset.Case) bool { return c.Target != nil && !c.Ready() })
	if hasTarget && f.grade == gradePast {
		return fmt.Errorf("%s has a target, so past answers would not be graded in it; give --grade app, or name another file", path)
	}
	if f.grade == "" && len(set.Cases) > 0 {
		f.AskAgain = hasTarget || !slices.ContainsFunc(set.Cases, (*dataset.Case).Ready)
	}
	return nil
}

func parseEvaluators(values []string) (nodes []strict.Node, _ error) {
	for _, value := range values {
		docs, err := strict.ParseYAML("--evaluator", []byte(value))
		if err != nil {
			return nil, err
		} else if len(docs) != 1 || docs[0].Kind != strict.Text && !docs[0].Has("type") {
			return nil, fmt.Errorf("--evaluator: %s is neither a type, such as faithfulness, nor a mapping, such as {type: latency, max_ms: 5000}", wording.Quote(value))
		}
		if n := docs[0]; n.Kind == strict.Text {
			n.Key = "type"
			docs[0] = strict.Node{Kind: strict.Map, Items: []strict.Node{n}}
		}
		nodes = append(nodes, docs[0])
	}
	return nodes, nil
}

func (f *traceFlags) header() casefile.Header {
	if f.AskAgain {
		return casefile.Header{Comments: []string{"Imported from traces. Each expected answer is what the app said then, which nobody has checked."}}
	}
	// With no target of its own, the file would take that of a file beside it.
	return casefile.Header{
		Comments: []string{"Imported from traces. These cases grade what the app said then, and do not ask it again."},
		Keys:     []strict.Node{{Key: "target", Kind: strict.Text, Value: "none"}},
	}
}

// tagNotes say what a tag means for the cases that have it.
var tagNotes = [][2]string{
	{traces.TagFailed, "the run ended in an error, and gave no answer"},
	{traces.TagUnanswered, "the trace has no final answer, as when it ends on a tool call"},
	{traces.TagRedacted, "some text is masked, so a check that forbids that text cannot see it"},
	{traces.TagAttachment, "the question came with a file, which is not imported; add it under attachments"},
}

func (f *traceFlags) report(cmd *cobra.Command, index *traces.Index, summary traces.Summary, out string) error {
	w, masks := cmd.ErrOrStderr(), f.Masks.ForCase()
	lost, present := index.Strays > 0, false
	if lost {
		fmt.Fprintf(w, "not read: %s, such as at %s\n", wording.Count(index.Strays, "object"), wording.Line(index.FirstStray.Error()))
	}
	for _, s := range summary.Skipped {
		fmt.Fprintf(w, "no case from %s (%s%s): %s\n", wording.Count(s.Count, "trace"), strings.Repeat("such as ", min(s.Count-1, 1)),
			wording.Line(wording.Clip(s.ID, 64)), wording.Line(masks.Plain(s.Cause.Error())))
		lost, present = lost || s.Lost(), present || s.Held()
	}
	for _, note := range tagNotes {
		if n := summary.Tagged[note[0]]; n > 0 {
			fmt.Fprintf(w, "note: %s tagged %s: %s\n", wording.Count(n, "case"), note[0], note[1])
		}
	}
	if summary.Cases == 0 && !present {
		return errNoCase
	} else if summary.Cases < f.Sample {
		fmt.Fprintf(w, "note: there are fewer than the %d that --sample asks for\n", f.Sample)
	}
	fmt.Fprintf(w, "assay: imported %s from %s, to grade %s\n", wording.Count(summary.Cases, "case"), wording.Count(index.Len(), "trace"),
		map[bool]string{false: "the past answers", true: "today's app"}[f.AskAgain])
	if summary.Cases > 0 {
		f.sayWhatIsNext(w, out)
	}
	if lost {
		return errFailed
	}
	return nil
}

// sayWhatIsNext says what the dataset needs before it can run. A trace does not say what a good answer is, so that is most often a check.
func (f *traceFlags) sayWhatIsNext(w io.Writer, out string) {
	if len(f.evaluators) == 0 && !f.headerGates {
		fmt.Fprintf(w, "next: a case with no check cannot run. Add evaluators: [{type: %s}] and a judge to the header, "+
			"or give each case a category or a rubric, or import with --evaluator\n", map[bool]string{false: "faithfulness", true: "correctness"}[f.AskAgain])
	} else if info, err := os.Stat(out); err == nil && info.Size() < 4<<20 { // a larger one would take more memory than the import
		quiet := new(cobra.Command)
		quiet.SetOut(io.Discard)
		if err := validate(quiet, out, nil); err != nil {
			first, _, _ := strings.Cut(err.Error(), "\n")
			fmt.Fprintf(w, "next: %s\n", wording.Line(first))
		}
	}
}
