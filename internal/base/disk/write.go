package disk

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
)

// TempPattern matches the temporary files that a killed writer can leave behind.
const TempPattern = ".assay-*.tmp"

// TempPath returns a new path in dir that matches [TempPattern].
func TempPath(dir string) string {
	return filepath.Join(dir, fmt.Sprintf(".assay-%016x.tmp", rand.Uint64()))
}

// Write replaces the file at path with what write produces, making its folder
// if need be. On an error the old file stays as it was.
func Write(path string, write func(io.Writer) error) error {
	dir := filepath.Dir(path)
	temp := TempPath(dir)
	// os.CreateTemp would give the final file a mode of 0600.
	const flags = os.O_WRONLY | os.O_CREATE | os.O_EXCL
	f, err := os.OpenFile(temp, flags, 0o666)
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(dir, 0o777); err == nil {
			f, err = os.OpenFile(temp, flags, 0o666)
		}
	}
	if err == nil {
		if err = errors.Join(write(f), f.Close()); err == nil {
			err = os.Rename(temp, path)
		}
	}
	if err != nil {
		_ = os.Remove(temp)
		if cause, ok := errors.AsType[*fs.PathError](err); ok {
			err = cause.Err // without the temporary name, which means nothing to the user
		}
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

// WriteBytes is [Write] for data that is in memory.
func WriteBytes(path string, data []byte) error {
	return Write(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// Remove deletes a file. It is no error if the file is already gone.
func Remove(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
