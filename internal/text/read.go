// Package text reads, compares and shows text that people and models wrote.
package text

import (
	"bufio"
	"bytes"
	"errors"
	"hash"
	"io"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxFile is the size of the largest file that is read.
const MaxFile = 1 << 30

var errTooLarge = errors.New("it is larger than the limit of 1 GiB; split it")

func open(path string) (_ *os.File, size int64, _ error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, 0, err
	}
	info, err := f.Stat()
	if err == nil && info.Size() > MaxFile {
		err = &fs.PathError{Op: "read", Path: path, Err: errTooLarge}
	}
	if err != nil {
		return nil, 0, errors.Join(err, f.Close())
	}
	return f, info.Size(), nil
}

// ReadBytes returns the content of a file that is within [MaxFile].
func ReadBytes(path string) ([]byte, error) {
	f, size, err := open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	buf := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	_, err = buf.ReadFrom(&limited{f, MaxFile})
	return buf.Bytes(), err
}

// limited is for a pipe, which has no size to check.
type limited struct {
	r    io.Reader
	left int
}

func (l *limited) Read(p []byte) (int, error) {
	n, err := l.r.Read(p)
	if l.left -= n; l.left < 0 {
		return n, errTooLarge
	}
	return n, err
}

// ReadFile returns a file's text as UTF-8.
func ReadFile(path string) ([]byte, error) {
	data, err := ReadBytes(path)
	if err != nil {
		return nil, err
	}
	return Decode(make([]byte, 0, len(data)), data)
}

// Open is [ReadFile] for a file that is read bit by bit.
func Open(path string) (io.ReadCloser, error) {
	f, _, err := open(path)
	return struct {
		io.Reader
		io.Closer
	}{NewReader(&limited{f, MaxFile}), f}, err
}

// Decode appends data to buf as UTF-8, honouring a byte-order mark.
func Decode(buf, data []byte) ([]byte, error) {
	buf, _, err := transform.Append(unicode.BOMOverride(transform.Nop), buf, data)
	return buf, err
}

// NewReader is [Decode] for a stream.
func NewReader(r io.Reader) io.Reader {
	return transform.NewReader(bufio.NewReaderSize(r, 64<<10), unicode.BOMOverride(transform.Nop))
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

// LF rewrites Windows line endings, so that a checkout's settings change no request.
func LF(s string) string { return strings.ReplaceAll(s, "\r\n", "\n") }

// Blank reports whether s shows nothing.
func Blank(s string) bool { return Trim(s) == "" }

// Trim removes what does not show from both ends of s.
func Trim(s string) string { return strings.TrimFunc(s, invisible) }
