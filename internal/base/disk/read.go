// Package disk reads text files within size limits, writes files atomically, and
// finds a project's root folders.
package disk

import (
	"bufio"
	"bytes"
	"errors"
	"hash"
	"io"
	"io/fs"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxFile is the size of the largest file that is read.
const MaxFile = 1 << 30

// maxPipe is lower than MaxFile, because a pipe or a device must be read into
// memory to learn its size.
const maxPipe = 200 << 20

var (
	errTooLarge = errors.New("it is larger than the limit of 1 GiB; split it")
	errTooLong  = errors.New("it gives more than the limit of 200 MiB for a pipe or a device; save it as a file")
)

type readCloser struct {
	io.Reader
	io.Closer
}

// open returns a reader for a file and the file's size, or an error if it is too large.
func open(path string) (_ io.ReadCloser, size int64, err error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, 0, err
	}
	var r io.Reader
	switch info, statErr := f.Stat(); {
	case statErr != nil:
		err = statErr
	case info.Size() > MaxFile:
		err = &fs.PathError{Op: "read", Path: path, Err: errTooLarge}
	case info.Mode().IsRegular() && info.Size() > 0:
		r, size = io.LimitReader(f, info.Size()), info.Size()
	default:
		r, size, err = drain(f)
	}
	if err != nil {
		return nil, 0, errors.Join(err, f.Close())
	}
	return readCloser{r, f}, size, nil
}

// drain reads all of a file whose size is unknown. It reads into separate chunks,
// because one growing buffer would take twice the memory.
func drain(f *os.File) (_ io.Reader, size int64, _ error) {
	var parts []io.Reader
	for size <= maxPipe {
		part := make([]byte, 256<<10)
		n, err := io.ReadFull(f, part)
		parts, size = append(parts, bytes.NewReader(part[:n])), size+int64(n)
		if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
			return nil, 0, err
		} else if err != nil && size <= maxPipe {
			return io.MultiReader(parts...), size, nil
		}
	}
	return nil, 0, &fs.PathError{Op: "read", Path: f.Name(), Err: errTooLong}
}

// ReadBytes returns a file's raw content, or an error if it is larger than [MaxFile].
func ReadBytes(path string) ([]byte, error) {
	f, size, err := open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return readAll(f, size)
}

// ReadFile returns a file's text as UTF-8.
func ReadFile(path string) ([]byte, error) {
	f, size, err := open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return readAll(newReader(f, min(size, bufferSize)), size)
}

func readAll(r io.Reader, size int64) ([]byte, error) {
	buf := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	_, err := buf.ReadFrom(r)
	return buf.Bytes(), err
}

// Open is like [ReadFile], but returns a stream.
func Open(path string) (io.ReadCloser, error) {
	f, _, err := open(path)
	if err != nil {
		return nil, err
	}
	return readCloser{NewReader(f), f}, nil
}

// Decode appends data to buf as UTF-8, honouring a byte-order mark.
func Decode(buf, data []byte) ([]byte, error) {
	buf, _, err := transform.Append(unicode.BOMOverride(transform.Nop), buf, data)
	return buf, err
}

// NewReader is [Decode] for a stream.
func NewReader(r io.Reader) io.Reader { return newReader(r, bufferSize) }

const bufferSize = 64 << 10

func newReader(r io.Reader, buffer int64) io.Reader {
	return transform.NewReader(bufio.NewReaderSize(r, int(buffer)), unicode.BOMOverride(transform.Nop))
}

// HashFile writes a file's text to h without carriage returns, which a git
// checkout may have added.
func HashFile(h hash.Hash, path string) error {
	f, err := Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	for buf := make([]byte, 64<<10); err == nil; {
		var n int
		n, err = f.Read(buf)
		for part := range bytes.SplitSeq(buf[:n], []byte("\r")) {
			h.Write(part)
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
