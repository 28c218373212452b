package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/input/dataset"
	"example.com/assay/internal/plan"
	"example.com/assay/internal/replay"
	"example.com/assay/internal/settings"
)

func validateCommand() *cobra.Command {
	var ownTypes []string
	cmd := &cobra.Command{
		Use:   "validate [PATH...]",
		Short: "Check datasets and the policy, without any call",
		Long: `Validate loads each PATH as assay run would, and reports every mistake with its
file and line. It calls no model, runs no target and writes nothing.

Beside a Go test that uses evaltest, it takes for granted what that test can
supply: the target, the judge and evaluators for every case.`,
		Example: `  assay validate
  assay validate datasets/support.yaml --type max_words`,
		RunE: func(cmd *cobra.Command, args []string) error {
			paths, err := datasetPaths(args)
			errs := []error{err}
			for _, path := range paths {
				errs = append(errs, validate(cmd, path, ownTypes))
			}
			return strict.Join(errs)
		},
	}
	cmd.Flags().StringArrayVar(&ownTypes, "type", nil, "accept this evaluator `type`, which your Go test defines; repeatable")
	return cmd
}

func validate(cmd *cobra.Command, path string, ownTypes []string) error {
	root, code, err := locate(path)
	if err != nil {
		return err
	}
	code.Types = map[string]dataset.Type{}
	for _, name := range ownTypes {
		code.Types[name] = dataset.Unchecked
	}
	options := plan.Options{CodeToCome: usesEvaltest(root), TargetToCome: true}
	s, err := plan.Load(settings.ForRun(settings.Flags{Mode: replay.Replay}), root, code, options)
	if err != nil {
		return err
	}
	caveat := ""
	if options.CodeToCome {
		caveat = ", if the Go test supplies the rest"
	} else if s.NeedsTarget() {
		caveat = "; a run will need a target"
	}
	fmt.Fprintf(cmd.OutOrStdout(), "%s: ok, %s%s\n", wording.Line(path), wording.Count(len(s.Cases), "case"), caveat)
	return nil
}

func usesEvaltest(dir string) bool {
	entries, _ := os.ReadDir(dir)
	return slices.ContainsFunc(entries, func(e os.DirEntry) bool {
		if !strings.HasSuffix(e.Name(), "_test.go") {
			return false
		}
		source, _ := os.ReadFile(filepath.Join(dir, e.Name()))
		return bytes.Contains(source, []byte("evaltest.Run("))
	})
}
