package main

import (
	"embed"

	"github.com/spf13/cobra"
)

// The tests of internal/input/dataset generate these from the loader's own types.
//
//go:embed schemas
var schemas embed.FS

func schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "schema dataset|policy",
		Short: "Print a JSON Schema, with which editors complete and check files",
		Example: `  assay schema dataset > dataset.schema.json
  # then start a dataset with:  # yaml-language-server: $schema=../dataset.schema.json`,
		ValidArgs: []string{"dataset", "policy"},
		Args:      cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
		RunE: func(cmd *cobra.Command, args []string) error {
			data, err := schemas.ReadFile("schemas/" + args[0] + ".schema.json")
			if err == nil {
				_, err = cmd.OutOrStdout().Write(data)
			}
			return err
		},
	}
}
