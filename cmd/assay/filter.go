package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/assay/eval"
	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/plan"
)

// A filter selects the cases that match one of its ids and have one of its tags.
// An empty list matches every case, and an empty variant every variant.
type filter struct {
	ids, tags []string
	variant   string
}

// variantsOf returns the plans to run for a suite.
func (f filter) variantsOf(suite *plan.Suite) []*plan.Suite {
	return slices.DeleteFunc(suite.WithOthers(), func(s *plan.Suite) bool {
		return f.variant != "" && (s.Variant == nil || s.Variant.Name != f.variant)
	})
}

func (f filter) selects(c *eval.Case) bool {
	return (f.ids == nil || slices.ContainsFunc(f.ids, func(pattern string) bool { return matches(pattern, c.ID) })) &&
		(f.tags == nil || slices.ContainsFunc(f.tags, func(tag string) bool { return hasTag(c, tag) }))
}

func hasTag(c *eval.Case, tag string) bool {
	return slices.ContainsFunc(c.Tags, func(t string) bool { return strings.EqualFold(t, tag) })
}

// matches reports whether id matches pattern, in which only * is special.
func matches(pattern, id string) bool {
	prefix, rest, wild := strings.Cut(pattern, "*")
	id, ok := strings.CutPrefix(id, prefix)
	if !wild || !ok {
		return ok && id == ""
	}
	for skip := range len(id) + 1 {
		if matches(rest, id[skip:]) {
			return true
		}
	}
	return false
}

// check returns an error if any part of the filter matches nothing. That is
// probably a typo, which would leave a case unmeasured.
func (f filter) check(suites []*plan.Suite) error {
	if !slices.ContainsFunc(suites, func(s *plan.Suite) bool { return len(f.variantsOf(s)) > 0 }) {
		return fmt.Errorf("--variant %q matches no variant", f.variant)
	}
	if slices.ContainsFunc(suites, func(s *plan.Suite) bool {
		chosen := f.variantsOf(s)
		return s.UpdateBaseline && len(chosen) > 0 && chosen[0] != s
	}) {
		return fmt.Errorf("only the first variant has a baseline; move %q to the front, or leave out --variant", f.variant)
	}
	if f.ids == nil && f.tags == nil {
		return nil
	}
	var cases []*eval.Case
	var ids, tags []string
	for _, s := range suites {
		for _, c := range s.Cases {
			cases, ids, tags = append(cases, &c.Case), append(ids, c.ID), append(tags, c.Tags...)
		}
	}
	unmatched := func(flag, value string, known []string) error {
		if near := naming.Nearest(value, known); near != "" {
			return fmt.Errorf("--%s %q matches no case; did you mean %q?", flag, value, near)
		}
		return fmt.Errorf("--%s %q matches no case", flag, value)
	}
	for _, pattern := range f.ids {
		if !slices.ContainsFunc(ids, func(id string) bool { return matches(pattern, id) }) {
			return unmatched("case", pattern, ids)
		}
	}
	for _, tag := range f.tags {
		if !slices.ContainsFunc(cases, func(c *eval.Case) bool { return hasTag(c, tag) }) {
			return unmatched("tag", tag, tags)
		}
	}
	if !slices.ContainsFunc(cases, f.selects) {
		return errors.New("no case matches both --case and --tag")
	}
	return nil
}
