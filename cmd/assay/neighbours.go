package main

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"example.com/assay/evaltest/xlsx"
	"example.com/assay/internal/base/disk"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/input/dataset"
	"example.com/assay/internal/replay/mask"
)

// neighbours are the settings of the suite that a new file will be a part of.
type neighbours struct {
	redact []string
	judge  []dataset.Judge
}

// neighboursOf reads the headers of the file at path and of those beside it. Below a
// datasets folder, which is one suite, it reads all of that folder's, as it does for standard output.
func neighboursOf(path string) (n neighbours, err error) {
	if path == "" || path == "-" {
		path = filepath.Join("datasets", "-") // where it is most likely to end up
	}
	if path, err = filepath.Abs(path); err != nil {
		return n, err
	}
	top, whole := filepath.Dir(path), false
	for dir := top; !whole && dir != filepath.Dir(dir) && !has(dir, ".git", "go.mod"); dir = filepath.Dir(dir) {
		if whole = filepath.Base(dir) == "datasets"; whole {
			top = dir
		}
	}
	if !isDir(top) {
		return n, nil
	}
	err = filepath.WalkDir(top+string(filepath.Separator), func(file string, e fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case e.IsDir() && !whole && filepath.Clean(file) != top:
			return filepath.SkipDir
		case e.IsDir() || !slices.Contains([]string{".yaml", ".yml", ".json", ".md"}, strings.ToLower(filepath.Ext(file))):
			return nil
		}
		return n.add(file, whole || file == path)
	})
	return n, err
}

// add reads the header of a file, if it has one. If the file is surely a dataset, a redact that cannot be read is an error.
func (n *neighbours) add(path string, isDataset bool) error {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || !isDataset && info.Size() > 4<<20 { // such as the traces themselves
		return nil
	}
	keys := keysIn(path)
	if len(keys) == 0 {
		return nil
	}
	set, err := loadFile(path)
	if err != nil && isDataset && len(set.Redact) == 0 && keys["redact"] {
		return fmt.Errorf("cannot tell what %s redacts: %w", display(path), err)
	}
	if n.redact = append(n.redact, set.Redact...); set.Judge != nil && n.judge == nil {
		n.judge = *set.Judge
	}
	return nil
}

var (
	sharedKey = text.LazyRegexp(`(?im)(?:^|[{,]\s*)\s*["']?(redact|judge)["']?\s*:`)
	// The pattern above is slow, so it is tried only on text that has one of these.
	keyEnds = []string{`redact:`, `redact"`, `redact'`, `redact `, `judge:`, `judge"`, `judge'`}
)

// keysIn returns which of redact and judge a file seems to have, so that a large one is loaded only if need be.
func keysIn(path string) map[string]bool {
	f, err := disk.Open(path)
	if err != nil {
		return nil // so it is not a dataset that can be run
	}
	defer f.Close()
	const chunk, overlap = 64 << 10, 64
	found := map[string]bool{}
	for r := bufio.NewReaderSize(f, chunk+overlap); err == nil; _, _ = r.Discard(chunk) {
		var data []byte
		data, err = r.Peek(chunk + overlap)
		if lower := string(bytes.ToLower(data)); slices.ContainsFunc(keyEnds, func(end string) bool { return strings.Contains(lower, end) }) {
			for _, m := range sharedKey().FindAllStringSubmatch(lower, -1) {
				found[m[1]] = true
			}
		}
	}
	return found
}

// loadFile returns as much of a dataset as can be read, with its mistakes. Those include the
// types of evaluator that only a Go test knows.
func loadFile(path string) (*dataset.Set, error) {
	root, code, err := locate(path)
	if err != nil {
		return new(dataset.Set), err
	}
	set, err := dataset.Load(root, code.Dataset, dataset.Options{Workbook: xlsx.Read})
	return cmp.Or(set, new(dataset.Set)), err
}

// masks returns the rules that mask the secrets in the environment, the neighbours' patterns, and more.
func (n *neighbours) masks(more []string) (mask.Rules, error) {
	rules := mask.Rules{Secrets: mask.FromEnv(os.Environ())}
	var patterns []*regexp.Regexp
	for _, pattern := range slices.Concat(n.redact, more) {
		re, err := mask.Compile(pattern)
		if err != nil {
			return rules, fmt.Errorf("redact: %w", err)
		}
		patterns = append(patterns, re)
	}
	if patterns != nil {
		rules.Redact = mask.Replacer(patterns, mask.Marker)
	}
	return rules, nil
}
