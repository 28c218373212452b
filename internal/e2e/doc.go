// Package e2e tests Assay as users meet it: from a module of their own, through
// real go test processes. It has only tests.
package e2e
