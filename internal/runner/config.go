// Package runner takes a suite from its files to its results. It knows nothing
// of package testing: evaltest is a thin front on it.
package runner

import (
	"context"

	"example.com/assay/eval"
	"example.com/assay/internal/dataset"
	"example.com/assay/llm"
	"example.com/assay/policy"
)

// A Target is the app under test.
type Target = func(context.Context, eval.Case) (eval.Output, error)

// A Config describes a suite. evaltest.Suite documents the fields that it shares.
type Config struct {
	Name string
	// Root is the folder that holds golden/ and policy.yaml.
	Root string

	Dataset    string
	Cases      []eval.Case
	Target     Target
	Evaluators []eval.Evaluator
	Types      map[string]dataset.Type
	Judge      llm.Config
	Policy     policy.Policy
	Redact     func(string) string
	Normalize  func(string) string

	// Update and Evaluator are the flags of those names.
	Update    bool
	Evaluator string
	// Command returns the command that runs the named case, or with no name the
	// whole suite, and if need be records it.
	Command func(name string, update bool) string
}
