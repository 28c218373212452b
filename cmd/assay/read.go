package main

import (
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"example.com/assay/internal/base/disk"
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
	reports, errs := make([]*report.Report, len(paths)), make([]error, len(paths))
	var wg sync.WaitGroup
	cores := make(chan struct{}, runtime.GOMAXPROCS(0))
	for i, path := range paths {
		cores <- struct{}{}
		wg.Go(func() {
			reports[i], errs[i] = report.Read(path, details)
			<-cores
		})
	}
	wg.Wait()
	if err := strict.Join(errs); err != nil {
		return err
	}
	return use(reports)
}
