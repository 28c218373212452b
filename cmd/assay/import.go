package main

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"example.com/assay/evaltest/xlsx"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/input/importer"
)

func importCommand() *cobra.Command {
	var (
		out    string
		traces *traceFlags
	)
	options := importer.Options{Workbook: xlsx.Read}
	cmd := &cobra.Command{
		Use:   "import FILE...",
		Short: "Make cases from production traces, or from another tool's dataset",
		Long: `Import makes a dataset from traces or from another tool's file, and tells which
it has by the content. It runs no code and calls nothing.

Traces are OTLP JSON, span dumps, exports of Jaeger, Tempo or Langfuse, or JSON
Lines logs of chat requests. Each trace becomes a case, which grades either the
past answer or today's app. A trace does not say what a good answer is, so give
the cases a check with --evaluator.

Another tool's file is one of promptfoo, agentv, ADK, pydantic-evals or
openai/evals, with the files that it refers to. Its code and attachments go in
a folder beside the dataset. A check that cannot be carried over becomes a
placeholder, which fails its case.

What could not be read or carried over is listed, and the exit code is then 1.
The dataset is written all the same.`,
		Example: `  assay import traces.json -o datasets/past.yaml --evaluator faithfulness
  assay import logs/*.jsonl -o datasets/support.yaml --grade app --sample 50 --unique
  assay import traces.json -o datasets/support.yaml --append --trace 4bf92f35
  assay import promptfooconfig.yaml -o datasets/support.yaml
  assay import samples.jsonl --match includes > datasets/trivia.yaml`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if done, err := traces.importIf(cmd, args, options.From, out); done || err != nil {
				return err
			} else if len(args) > 1 {
				return errors.New("another tool's files are imported one at a time; give one")
			}
			return importDataset(cmd, args[0], out, options)
		},
	}
	cmd.Flags().StringVarP(&out, "output", "o", "", "write to this new `file`, and not to standard output")
	choiceFlag(cmd, &options.From, "from", "the file's `kind`, if it does not show", slices.Concat(importer.Tools, traceFormats)...)
	traces = addTraceFlags(cmd)
	choiceFlag(cmd, &options.Match, "match", "the `rule` by which an answer fits an ideal of openai/evals", "starts_with", "includes", "equals")
	return cmd
}

// importDataset converts another tool's file, and says what was lost on the way.
func importDataset(cmd *cobra.Command, path, out string, options importer.Options) error {
	if info, err := os.Stat(out); err == nil && info.Size() > 0 {
		return fmt.Errorf("%s exists already; remove it, or name another file", out)
	}
	if out != "-" {
		options.Output = out
	}
	d, err := importer.Convert(path, options)
	if err != nil {
		return err
	}
	if err := d.WriteCompanions(); err != nil {
		return err
	}
	if err := output(cmd, out, d.WriteYAML); err != nil {
		return err
	}
	w := cmd.ErrOrStderr()
	for _, loss := range d.Losses {
		fmt.Fprintln(w, "not carried over:", wording.Line(loss))
	}
	for _, note := range d.Notes {
		fmt.Fprintln(w, "note:", wording.Line(note))
	}
	if d.Ungated != "" {
		fmt.Fprintln(w, "warning:", wording.Line(d.Ungated))
	}
	if len(d.Losses) > 0 {
		fmt.Fprintf(w, "assay: imported %s, with %s not carried over\n", wording.Count(d.Len(), "case"), wording.Count(len(d.Losses), "thing"))
		return errFailed
	}
	fmt.Fprintf(w, "assay: imported %s\n", wording.Count(d.Len(), "case"))
	return nil
}
