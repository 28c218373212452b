package evaltest

import (
	"cmp"
	"flag"
	"regexp"
	"runtime/debug"
	"strconv"
	"strings"

	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/replay"
	"example.com/assay/internal/replay/batch"
	"example.com/assay/internal/settings"
)

// defineFlags defines Assay's flags. It reuses any that the test package or
// another library has already defined, as defining one again would panic.
func defineFlags() {
	dropLateFlag()
	for name, usage := range map[string]string{
		"update":          "record the model calls that are new or changed (ASSAY_MODE=update)",
		"update-baseline": "write this run as each suite's baseline (ASSAY_UPDATE_BASELINE=1)",
		"mutate":          "also grade damaged copies of each passing output (ASSAY_MUTATE=1)",
	} {
		if flag.Lookup(name) == nil {
			flag.Bool(name, false, usage)
		}
	}
	if flag.Lookup("evaluator") == nil {
		flag.String("evaluator", "", "grade every scenario in this `mode`: rule, agent or hybrid (ASSAY_EVALUATOR)")
	}
	if flag.Lookup("requests") == nil {
		flag.StringVar(&batchFlags.Requests, "requests", "", "write the judge's missing requests to this OpenAI batch `file` (ASSAY_REQUESTS)")
	}
	if flag.Lookup("replies") == nil {
		flag.StringVar(&batchFlags.Replies, "replies", "", "record the judge's replies from this `file` of a batch's results (ASSAY_REPLIES)")
	}
	if settings.ForRun(settings.Flags{}).FailFast {
		_ = flag.Set("test.failfast", "true") // so that the variable, like the flag, keeps later suites from starting
	}
}

// batchFlags are never shared, as a package's own -requests is likely to be a number.
var batchFlags batch.Files

func flagValue(name string) string {
	if f := flag.Lookup(name); f != nil {
		return f.Value.String()
	}
	return ""
}

func flagIsOn(name string) bool {
	on, _ := strconv.ParseBool(flagValue(name))
	return on
}

// runSettings reads the flags and the variables. Each suite does so afresh, as a test may set them.
func runSettings() settings.Run {
	flags := settings.Flags{
		Evaluator:      flagValue("evaluator"),
		Batch:          batchFlags,
		Mutate:         flagIsOn("mutate"),
		UpdateBaseline: flagIsOn("update-baseline"),
		FailFast:       flagIsOn("test.failfast"),
		Filter:         [2]string{flagValue("test.run"), flagValue("test.skip")},
	}
	// A test binary has no timeout by default, so only one that was asked for counts.
	flag.Visit(func(f *flag.Flag) {
		flags.NoTimeout = flags.NoTimeout || f.Name == "test.timeout" && f.Value.String() == "0s"
	})
	if flagIsOn("update") {
		flags.Mode = replay.Update
	}
	return settings.ForRun(flags)
}

// importPath returns the import path of the package under test, or "" if it has none.
func importPath() string {
	info, ok := debug.ReadBuildInfo()
	if !ok || strings.HasPrefix(info.Path, "command-line-arguments") {
		return ""
	}
	return strings.TrimSuffix(info.Path, ".test")
}

// command returns a function that builds the command to rerun a test or a subtest. The
// command has the package's import path, so that it works from anywhere in the module.
func command(pkg, test string) func(id string, update bool) string {
	return func(subtest string, update bool) string {
		name := cmp.Or(subtest, test)
		var pattern []string
		for part := range strings.SplitSeq(name, "/") {
			pattern = append(pattern, "^"+regexp.QuoteMeta(part)+"$")
		}
		s := strings.TrimSpace("go test "+pkg) + " -run " + wording.Shell(strings.Join(pattern, "/"))
		if mode := flagValue("evaluator"); mode != "" {
			s += " -evaluator " + wording.Shell(mode)
		}
		if flagIsOn("mutate") {
			s += " -mutate"
		}
		if update {
			s += " -update"
		}
		return s
	}
}
