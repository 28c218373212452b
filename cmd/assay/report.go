package main

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/assay/internal/report"
	"example.com/assay/internal/report/render"
)

func reportCommand() *cobra.Command {
	var name, out string
	formats := render.Formats()
	cmd := &cobra.Command{
		Use:   "report [FILE...]",
		Short: "Show finished runs as text, Markdown, HTML, JUnit or CSV",
		Long: `Report draws one report from each FILE, which is an evaluation.json; the default
is the one in .assay. With no --format, the extension of --output picks it, or it
is text. It is no gate: it exits with 0 whatever the verdict.`,
		Example: `  assay report -o report.html
  assay report out/*/evaluation.json --format markdown > comment.md`,
		RunE: func(cmd *cobra.Command, args []string) error {
			args = orLastReport(args)
			if isAmong(out, args) {
				return fmt.Errorf("%s would be overwritten; name another output", out)
			}
			format := formats[max(0, slices.IndexFunc(formats, func(f render.Format) bool {
				return f.Name == name || name == "" && strings.EqualFold(f.Ext, filepath.Ext(out))
			}))]
			return withReports(args, func(reports []*report.Report) error {
				return output(cmd, out, func(w io.Writer) error { return format.Write(w, report.Join(reports, args)) })
			})
		},
	}
	choiceFlag(cmd, &name, "format", "the `format`", render.FormatNames()...)
	cmd.Flags().StringVarP(&out, "output", "o", "", "write to this `file`, and not to standard output")
	return cmd
}
