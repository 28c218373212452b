package evaltest

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"
)

// A package that has no Main must take -update too. To define that here would panic in a package
// that goes on to define its own, and Assay runs again only after the flags are parsed. So if the
// command line has one of Assay's flags, another is put before it, which defines those still missing.
const lateFlag = "test.assay"

func init() {
	if !testing.Testing() || !hasOwnFlag(os.Args) {
		return
	}
	os.Args = slices.Insert(slices.Clone(os.Args), 1, "-"+lateFlag)
	flag.BoolFunc(lateFlag, "set by Assay, to define its flags", func(string) error {
		defineFlags()
		return nil
	})
}

// hasOwnFlag reports whether args run tests with a flag of Assay's. A test binary can also stand in for another program.
func hasOwnFlag(args []string) bool {
	if len(args) == 0 {
		return false
	}
	runsTests, has := strings.HasSuffix(strings.TrimSuffix(args[0], ".exe"), ".test"), false
	for _, arg := range args[1:] {
		name, _, _ := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		runsTests = runsTests || strings.HasPrefix(arg, "-test.")
		has = has || name != arg && slices.Contains([]string{"update", "update-baseline", "mutate", "evaluator", "requests", "replies"}, name)
	}
	return runsTests && has && strings.HasPrefix(args[1], "-")
}

// dropLateFlag gives the command line back as it was typed.
func dropLateFlag() {
	if len(os.Args) > 1 && os.Args[1] == "-"+lateFlag {
		os.Args = slices.Delete(slices.Clone(os.Args), 1, 2) // a copy, as the original may be in the middle of being parsed
	}
}
