package disk

import (
	"cmp"
	"os"
	"path/filepath"
)

// Repository returns the nearest folder at or above dir that has .git. If there is
// none, it returns [Module] of dir.
func Repository(dir string) string { return cmp.Or(above(dir, ".git"), Module(dir)) }

// Module returns the nearest folder at or above dir that has go.mod, or else dir.
func Module(dir string) string { return cmp.Or(above(dir, "go.mod"), dir) }

func above(dir, name string) string {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			return dir
		}
	}
	return ""
}

// InRepository returns the slash-separated path of dir relative to its
// repository's root, or "" for the root itself.
func InRepository(dir string) string {
	if rel := PathFrom(Repository(dir), dir); rel != "." {
		return filepath.ToSlash(rel)
	}
	return ""
}

// PathFrom returns path relative to dir if it is inside dir, and unchanged otherwise.
func PathFrom(dir, path string) string {
	if rel, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(rel) {
		return rel
	}
	return path
}

// SameFile reports whether two paths name one file, as a link and its target do,
// or two spellings on a case-insensitive disk.
func SameFile(a, b string) bool {
	x, errA := os.Stat(a)
	y, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(x, y)
}
