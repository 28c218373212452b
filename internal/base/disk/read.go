// Package disk reads files as text and within limits, writes them so that none is
// seen half-written, and finds the folders of a project.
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

// maxPipe is lower, as a pipe or a device has to be held in memory to learn its size.
const maxPipe = 200 << 20

var (
	errTooLarge = errors.New("it is larger than the limit of 1 GiB; split it")
	errTooLong  = errors.New("it gives more than the limit of 200 MiB for a pipe or a device; save it as a file")
)

type readCloser struct {
	io.Reader
	io.Closer
}

// open returns a file's bytes and their number, or an error if it is past its limit.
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

// drain reads to the end of a file that does not tell its size. It keeps the parts
// apart, as one buffer that grows would take twice the memory.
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

// ReadBytes returns the content of a file that is within [MaxFile].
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

// Open is [ReadFile] for a file that is read bit by bit.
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

// HashFile writes a file's text to h, less the carriage returns that a checkout may have added.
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
