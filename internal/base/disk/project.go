package disk

import (
	"cmp"
	"os"
	"path/filepath"
)

// Repository returns the nearest folder at or above dir that has .git or, for
// want of one, go.mod. Failing both it is dir.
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

// InRepository returns the path of dir from its repository's root, with slashes.
// That of the root itself is empty.
func InRepository(dir string) string {
	if rel := PathFrom(Repository(dir), dir); rel != "." {
		return filepath.ToSlash(rel)
	}
	return ""
}

// PathFrom returns path as seen from dir if it is within it, and else as it is.
func PathFrom(dir, path string) string {
	if rel, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(rel) {
		return rel
	}
	return path
}
