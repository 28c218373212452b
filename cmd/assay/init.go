package main

import (
	"embed"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"example.com/assay/internal/base/disk"
	"example.com/assay/internal/base/wording"
)

//go:embed starter
var starter embed.FS

func initCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "init [DIR]",
		Short:   "Write a starter suite that passes as it stands",
		Long:    "Init writes datasets/starter.yaml and policy.yaml. It never overwrites a file.",
		Example: "  assay init\n  assay init evals && assay run evals/datasets",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir, next := ".", "assay run"
			if len(args) > 0 {
				dir, next = args[0], next+" "+wording.Shell(filepath.Join(args[0], "datasets"))
			}
			files := [][2]string{{"starter.yaml", filepath.Join(dir, "datasets", "starter.yaml")}}
			if _, err := os.Lstat(files[0][1]); err == nil {
				return fmt.Errorf("%s exists already; remove it, or name another folder", files[0][1])
			}
			if !has(dir, "policy.yaml", "policy.yml") {
				files = append(files, [2]string{"policy.yaml", filepath.Join(dir, "policy.yaml")})
			}
			for _, file := range files {
				data, _ := starter.ReadFile("starter/" + file[0])
				if err := disk.WriteBytes(file[1], data); err != nil {
					return err
				}
				fmt.Fprintln(cmd.OutOrStdout(), "wrote", file[1])
			}
			fmt.Fprintln(cmd.OutOrStdout(), "next:", next)
			return nil
		},
	}
}
