package main

import (
	"path/filepath"
	"slices"

	"example.com/assay/internal/base/disk"
	"example.com/assay/internal/base/parallel"
	"example.com/assay/internal/base/spool"
	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/report"
)

func orLastReport(paths []string) []string {
	if len(paths) == 0 {
		return []string{filepath.Join(".assay", "evaluation.json")}
	}
	return paths
}

func isAmong(path string, paths []string) bool {
	return slices.ContainsFunc(paths, func(other string) bool { return disk.SameFile(path, other) })
}

// withReports reads the reports at paths and calls use. Their cases' details are
// on disk, and can be read only until use returns.
func withReports(paths []string, use func([]*report.Report) error) error {
	details, err := spool.New("")
	if err != nil {
		return err
	}
	defer details.Close()
	reports := make([]*report.Report, len(paths))
	errs := parallel.Split(len(paths), 1, func(from, to int) (errs []error) {
		for i := from; i < to; i++ {
			r, err := report.Read(paths[i], details)
			reports[i], errs = r, append(errs, err)
		}
		return errs
	})
	if err := strict.Join(errs); err != nil {
		return err
	}
	return use(reports)
}
