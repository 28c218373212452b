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
		Use:   "import FILE",
		Short: "Convert a promptfoo, agentv, ADK, pydantic-evals or openai/evals dataset",
		Long: `Import converts another tool's file, and those that it refers to, into one dataset.
Code and attachments go in a folder beside it, and no code is run.

What cannot be carried over is listed by case, and the exit code is then 1. The
dataset is written all the same, with a placeholder that fails each such case.`,
		Example: `  assay import promptfooconfig.yaml -o datasets/support.yaml
  assay import samples.jsonl --match includes > datasets/trivia.yaml`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if done, err := traces.importIf(cmd, args, options.From, out); done || err != nil {
				return err
			} else if len(args) > 1 {
				return errors.New("another tool's files are imported one at a time; give one")
			}
			if info, err := os.Stat(out); err == nil && info.Size() > 0 {
				return fmt.Errorf("%s exists already; remove it, or name another file", out)
			}
			if out != "-" {
				options.Output = out
			}
			d, err := importer.Convert(args[0], options)
			if err == nil {
				err = d.WriteCompanions()
			}
			if err == nil {
				err = output(cmd, out, d.WriteYAML)
			}
			if err != nil {
				return err
			}
			w := cmd.ErrOrStderr()
			for _, loss := range d.Losses {
				fmt.Fprintln(w, "not carried over:", wording.Line(loss))
			}
			for _, note := range d.Notes {
				fmt.Fprintln(w, "note:", wording.Line(note))
			}
			if len(d.Losses) > 0 {
				fmt.Fprintf(w, "assay: imported %s, with %s not carried over\n", wording.Count(d.Len(), "case"), wording.Count(len(d.Losses), "thing"))
				return errFailed
			}
			fmt.Fprintf(w, "assay: imported %s\n", wording.Count(d.Len(), "case"))
			return nil
		},
	}
	cmd.Flags().StringVarP(&out, "output", "o", "", "write to this new `file`, and not to standard output")
	choiceFlag(cmd, &options.From, "from", "the `tool`, if the file does not show it", slices.Concat(importer.Tools, traceFormats)...)
	traces = addTraceFlags(cmd)
	choiceFlag(cmd, &options.Match, "match", "the `rule` by which an answer fits an ideal of openai/evals", "starts_with", "includes", "equals")
	return cmd
}
