// Package e2e tests Assay as users meet it: from a module of their own, through
// real processes. It has only tests.
//
// Most are scripts in testdata/script, whose commands script_test.go lists. Go is
// for signals, concurrency, faults, generated data, and output that must be parsed.
package e2e
