package main

import "github.com/spf13/cobra"

// traceFormats are the values of --from that name traces.
var traceFormats []string

type traceFlags struct{}

func addTraceFlags(*cobra.Command) *traceFlags { return new(traceFlags) }

// importIf imports the files if they hold traces, and reports whether they did.
func (*traceFlags) importIf(_ *cobra.Command, _ []string, _, _ string) (bool, error) {
	return false, nil
}
