// Assay gates what an LLM app produces, for apps in any language. It is a thin front end
// to the runner, the policy and the recordings that package evaltest uses.
//
// Run assay --help for its commands.
package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"example.com/assay/internal/base/disk"
	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/base/wording"
)

// errFailed means that a gate failed and the reason has been printed. It gives
// exit code 1. Every other error is bad usage or input, and gives exit code 2.
var errFailed = errors.New("failed")

// version is set by make dist. Other builds have the version that Go gave them.
var version string

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second Ctrl-C ends it at once. But under a launcher such as npx the first comes twice,
	// from the terminal and from the launcher.
	context.AfterFunc(ctx, func() { time.AfterFunc(500*time.Millisecond, stop) })
	err := enterVenv(os.Args[0])
	if err == nil {
		err = root().ExecuteContext(ctx)
	}
	switch {
	case err == nil:
	case errors.Is(err, errFailed):
		os.Exit(1)
	default:
		fmt.Fprintf(os.Stderr, "assay: %s\n", wording.Block(err.Error(), "     "))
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
		cmd.Version = cmp.Or(version, info.Main.Version)
	}
	cmd.AddCommand(runCommand(), initCommand(), validateCommand(), importCommand(), draftCommand(), schemaCommand(),
		reportCommand(), mergeCommand(), baselineCommand(), compareCommand(), labelCommand(), agreeCommand(), examCommand())
	return cmd
}

func isTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

func colourful(w io.Writer) bool {
	return os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && isTerminal(w)
}

// output writes to the file at path or, with no path, to standard output.
func output(cmd *cobra.Command, path string, write func(io.Writer) error) error {
	buffered := func(out io.Writer) error {
		w := bufio.NewWriterSize(out, 64<<10)
		if err := write(w); err != nil {
			return err
		}
		return w.Flush()
	}
	if path == "" || path == "-" {
		return buffered(cmd.OutOrStdout())
	}
	return disk.Write(path, buffered)
}

func printJSON(w io.Writer, value any) error {
	data, err := json.Marshal(value, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	if err == nil {
		_, err = fmt.Fprintf(w, "%s\n", data)
	}
	return err
}

// A choice is a flag that takes one of a few words.
type choice struct {
	value *string
	words []string
}

func (c choice) String() string { return *c.value }
func (c choice) Type() string   { return "string" }

func (c choice) Set(word string) error {
	i := slices.IndexFunc(c.words, func(w string) bool { return naming.Key(w) == naming.Key(word) })
	if i < 0 {
		return fmt.Errorf("it is not one of %v", c.words)
	}
	*c.value = c.words[i]
	return nil
}

func choiceFlag(cmd *cobra.Command, value *string, name, usage string, words ...string) {
	cmd.Flags().Var(choice{value, words}, name, usage+": "+strings.Join(words, ", "))
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp))
}
