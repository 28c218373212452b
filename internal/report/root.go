package report

import (
	"cmp"
	"os"
	"path/filepath"
)

// Repository returns the folder that a suite's Dir starts from: the nearest at or
// above dir that has .git or, for want of one, go.mod. Failing both it is dir.
func Repository(dir string) string { return cmp.Or(Above(dir, ".git"), Above(dir, "go.mod"), dir) }

// Above returns the nearest folder at or above dir that has an entry of that name, or "".
func Above(dir, name string) string {
	for ; ; dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			return dir
		} else if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

// DirOf returns the Dir of the suites in a package's folder.
func DirOf(root string) string {
	if dir, err := filepath.Rel(Repository(root), root); err == nil && dir != "." {
		return filepath.ToSlash(dir)
	}
	return ""
}
