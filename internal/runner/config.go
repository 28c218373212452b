// Package runner takes a suite from its files to its results. It knows nothing
// of package testing: evaltest and the command are thin fronts on it.
package runner

import (
	"io"

	"example.com/assay/eval"
	"example.com/assay/internal/cost"
	"example.com/assay/internal/dataset"
	"example.com/assay/internal/fixture"
	"example.com/assay/internal/target"
	"example.com/assay/llm"
	"example.com/assay/policy"
)

// A Config describes a suite. evaltest.Suite documents the fields that it shares.
type Config struct {
	// Name, if empty, is the name in the dataset's header, or else the dataset's own.
	Name string
	// Root is the folder that holds golden/ and policy.yaml.
	Root string

	Dataset    string
	Cases      []eval.Case
	Target     target.Func
	Evaluators []eval.Evaluator
	dataset.Options
	Judge      llm.Config
	Panel      []llm.Config
	Samples    int
	Trials     eval.Trials
	Embeddings llm.Config
	Policy     policy.Policy
	Redact     func(string) string
	Normalize  func(string) string

	// These are from flags. If set, they win over their variables.
	Mode                   fixture.Mode
	Evaluator              string
	Budget                 string
	Shard                  string
	Mutate, UpdateBaseline bool

	// Select, if set, picks the cases to run.
	Select func(*eval.Case) bool
	// Filter says how the cases are picked, by Select or by the host: it holds
	// a front's two flags for that. Shards must agree on it.
	Filter [2]string
	// Meter holds what the run's other suites have spent.
	Meter *cost.Meter
	// Progress is the terminal on which a long run shows how far it is, if any.
	Progress io.Writer
	// Partial is for checking files that Go code completes: no case needs a
	// target or a judge.
	Partial bool
	// Unaimed lets a suite load that has no target and no output at all.
	Unaimed bool
	// Command returns the command that runs the case that the host calls name, or with none the
	// whole suite, and if need be records it.
	Command func(name string, update bool) string
}
