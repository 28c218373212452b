package process

import (
	"os"
	"path/filepath"
)

// TempDir makes a private folder for children to read. Where the system allows, it
// is removed even if this process is killed before it calls remove.
func TempDir() (dir string, remove func(), err error) {
	parent, err := filepath.Abs(os.TempDir())
	if err == nil {
		dir, err = os.MkdirTemp(parent, "assay-")
	}
	if err != nil {
		return "", nil, err
	}
	dismiss := removeOnDeath(dir)
	return dir, func() {
		_ = os.RemoveAll(dir)
		dismiss()
	}, nil
}
