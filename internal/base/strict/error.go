package strict

import (
	"errors"
	"fmt"
	"io/fs"
	"strconv"
	"strings"
)

// A Pos is a place in a file. Line is 0 for the file as a whole.
type Pos struct {
	File string
	Line int
}

// String returns the position as file:line.
func (p Pos) String() string {
	if p.Line == 0 {
		return p.File
	}
	return p.File + ":" + strconv.Itoa(p.Line)
}

// Errorf returns an [Error] at p.
func (p Pos) Errorf(format string, args ...any) error {
	return &Error{Pos: p, Err: fmt.Errorf(format, args...)}
}

// TooNew returns the error for a stored file whose format version is newer than known.
func (p Pos) TooNew(version, known int) error {
	return p.Errorf("it has format version %d, and this Assay reads up to %d; upgrade Assay", version, known)
}

// An Error is a mistake at a known place.
type Error struct {
	Pos Pos
	Err error
}

func (e *Error) Error() string { return e.Pos.String() + ": " + e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

// maxErrors keeps one mistake, made on every row of a large file, from filling the log.
const maxErrors = 50

// Join is like [errors.Join], but drops duplicate lines and lists at most maxErrors.
func Join(errs []error) error {
	var kept []error
	seen := map[string]bool{}
	for _, err := range errs {
		if err == nil {
			continue
		}
		for line := range strings.SplitSeq(err.Error(), "\n") {
			if !seen[line] && len(kept) < maxErrors {
				kept = append(kept, errors.New(line))
			}
			seen[line] = true
		}
	}
	if more := len(seen) - len(kept); more > 0 {
		kept = append(kept, fmt.Errorf("and %d more", more))
	}
	return errors.Join(kept...)
}

// FileError rewrites an error from reading a file to use name, the path that the
// user knows. It returns nil for a nil err.
func FileError(name string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	if err == nil {
		return nil
	}
	return Pos{File: name}.Errorf("%w", err)
}
