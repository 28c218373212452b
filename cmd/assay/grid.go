package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/report"
)

// sideBySide returns a report of all the suites in reports, which were read from paths, with
// a grid for each suite of the first that others have too.
func sideBySide(reports []*report.Report, paths []string) (*report.Report, error) {
	all, names := report.Join(reports, paths), shortNames(paths)
	alone := !slices.ContainsFunc(reports, func(r *report.Report) bool { return len(r.Suites) != 1 })
	all.Grids = nil
	for _, first := range reports[0].Suites {
		columns, runs := []string{names[0]}, []*report.Suite{first}
		for i, r := range reports[1:] {
			if at := slices.IndexFunc(r.Suites, func(s *report.Suite) bool { return alone || isCounterpart(s, first) }); at >= 0 {
				columns, runs = append(columns, names[i+1]), append(runs, r.Suites[at])
			}
		}
		if len(runs) > 1 && first.Total > 0 {
			all.Grids = append(all.Grids, report.NewGrid(first.Name, columns, runs))
		}
	}
	if all.Grids == nil {
		return nil, fmt.Errorf("the reports have no finished suite in common; the first says %s", wording.Quote(reports[0].Reason))
	}
	return all, nil
}

// isCounterpart reports whether s is to be held to first. The gated app is held to the gated app,
// as its name changes when variants are added, renamed or reordered.
func isCounterpart(s, first *report.Suite) bool {
	if first.Variant.Compared() {
		return s.Name == first.Name && s.Dir == first.Dir
	}
	return s.IsGatedOf(first)
}

// isExperiment reports whether s is a variant that its own report only compares with the first.
func isExperiment(s *report.Suite) bool { return s.Variant.Exempt() && !s.Ungated }

// shortNames returns the paths without the folders and the ending that they all share.
func shortNames(paths []string) []string {
	parts := make([][]string, len(paths))
	for i, path := range paths {
		parts[i] = strings.Split(filepath.ToSlash(strings.TrimSuffix(filepath.Clean(path), ".json")), "/")
	}
	shared := func(part func([]string) string) bool {
		return !slices.ContainsFunc(parts, func(p []string) bool { return len(p) < 2 || part(p) != part(parts[0]) })
	}
	for shared(func(p []string) string { return p[0] }) {
		for i := range parts {
			parts[i] = parts[i][1:]
		}
	}
	for shared(func(p []string) string { return p[len(p)-1] }) {
		for i := range parts {
			parts[i] = parts[i][:len(parts[i])-1]
		}
	}
	names := make([]string, len(paths))
	for i := range parts {
		names[i] = strings.Join(parts[i], "/")
	}
	return names
}
