package process

import (
	"crypto/rand"
	"os"
	"path/filepath"
)

// TempDir makes a private folder for children to read. Where the system allows, it
// is removed even if this process is killed before it calls remove.
func TempDir() (dir string, remove func(), err error) {
	parent, err := filepath.Abs(os.TempDir())
	if err != nil {
		return "", nil, err
	}
	// The name is chosen first, so that the folder never exists unwatched.
	dir = filepath.Join(parent, "assay-"+rand.Text())
	dismiss := removeOnDeath(dir)
	if err := os.Mkdir(dir, 0o700); err != nil {
		dismiss()
		return "", nil, err
	}
	return dir, func() {
		_ = os.RemoveAll(dir)
		dismiss()
	}, nil
}
