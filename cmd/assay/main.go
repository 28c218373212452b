// Assay gates what an LLM app produces, for apps in any language. It is a thin
// front on the runner, the policy and the recordings that package evaltest uses.
//
// Run assay --help for its commands.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"example.com/assay/internal/text"
)

// errFailed is a gate that failed, and has said why already. It is exit code 1.
// Every other error is bad usage or input, and exit code 2.
var errFailed = errors.New("failed")

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // so that a second Ctrl-C ends it at once
	switch err := root().ExecuteContext(ctx); {
	case err == nil:
	case errors.Is(err, errFailed):
		os.Exit(1)
	default:
		fmt.Fprintf(os.Stderr, "assay: %s\n", text.Block(err.Error(), "     "))
		os.Exit(2)
	}
}

func root() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "assay",
		Short: "Gate what an LLM app produces",
		Long: `Assay gates what an LLM app produces. Model calls are recorded once and replayed
offline, and whatever could not be measured fails the run.

It exits with 0 on a pass, 1 on a failed gate, and 2 on bad usage or input.`,
		Example: `  assay init            # write a starter suite
  assay run             # replay it
  assay run --update    # record the model calls that are new`,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	cmd.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	if info, ok := debug.ReadBuildInfo(); ok {
		cmd.Version = info.Main.Version
	}
	cmd.AddCommand(runCommand(), initCommand(), validateCommand())
	return cmd
}

func isTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

func colourful(w io.Writer) bool {
	return os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && isTerminal(w)
}

// choices completes a flag with fixed words.
func choices(cmd *cobra.Command, flag string, words ...string) {
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp))
}
