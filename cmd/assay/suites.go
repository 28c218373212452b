package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/assay/evaltest/xlsx"
	"example.com/assay/internal/base/disk"
	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/plan"
	"example.com/assay/internal/settings"
)

// datasetPaths returns the paths that a command was given, or else the usual folder.
func datasetPaths(args []string) ([]string, error) {
	if len(args) > 0 {
		return args, nil
	}
	if _, err := os.Stat("datasets"); err != nil {
		return nil, errors.New("there is no datasets folder here; name a dataset, or start one with assay init")
	}
	return []string{"datasets"}, nil
}

// locate returns the root of the suite at path, and the settings that name its dataset.
func locate(path string) (root string, code settings.Code, err error) {
	dataset, err := filepath.Abs(path)
	if err != nil {
		return "", code, err
	}
	cwd, err := os.Getwd()
	root, code = findRoot(dataset, cwd), settings.Code{Dataset: dataset, Workbook: xlsx.Read}
	if rel, relErr := filepath.Rel(root, dataset); relErr == nil && rel != "." {
		code.Dataset = rel
	}
	return root, code, err
}

// findRoot returns the suite's root, which plays the role of a Go test's package
// folder. That is the nearest folder at or above the dataset with a policy or
// recordings, so that the same policy applies wherever the suite is run from. If
// there is none it is cwd, provided that the dataset is below it.
func findRoot(dataset, cwd string) string {
	start := dataset
	for !isDir(start) && start != filepath.Dir(start) {
		start = filepath.Dir(start)
	}
	for dir := start; ; dir = filepath.Dir(dir) {
		if has(dir, "policy.yaml", "policy.yml", "golden") {
			return dir
		}
		if has(dir, ".git", "go.mod") || dir == filepath.Dir(dir) {
			break
		}
	}
	if rel, err := filepath.Rel(cwd, start); err == nil && filepath.IsLocal(rel) {
		return cwd
	}
	if filepath.Base(start) == "datasets" {
		return filepath.Dir(start)
	}
	return start
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func has(dir string, names ...string) bool {
	entries, _ := os.ReadDir(dir)
	return slices.ContainsFunc(entries, func(e os.DirEntry) bool { return slices.Contains(names, strings.ToLower(e.Name())) })
}

// display returns path relative to the working folder, if it is inside it.
func display(path string) string {
	cwd, _ := os.Getwd()
	return disk.PathFrom(cwd, path)
}

// distinctNames returns an error if two suites have the same name, and so would
// share recordings.
func distinctNames(paths []string, suites []*plan.Suite) error {
	first := map[string]string{}
	for i, s := range suites {
		key := naming.FileKey(s.Name)
		if other, taken := first[key]; taken {
			return fmt.Errorf("%s and %s are both suites named %q; give one another name in its header", other, paths[i], s.Name)
		}
		first[key] = paths[i]
	}
	return nil
}
