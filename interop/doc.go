// Package interop tests Assay against programs on real SDKs and agent frameworks.
// It is a module of its own, so that they stay out of users' builds. Run it with make interop.
package interop
