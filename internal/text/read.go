// Package text reads, compares and shows text that people and models wrote.
package text

import (
	"bytes"
	"errors"
	"hash"
	"io"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

// MaxFile is the size of the largest file that is read.
const MaxFile = 1 << 30

// ReadBytes returns the content of a file that is within [MaxFile].
func ReadBytes(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	tooLarge := &fs.PathError{Op: "read", Path: path, Err: errors.New("it is larger than the limit of 1 GiB; split it")}
	if info.Size() > MaxFile {
		return nil, tooLarge
	}
	buf := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	if _, err = buf.ReadFrom(io.LimitReader(f, MaxFile+1)); buf.Len() > MaxFile { // a pipe has no size
		return nil, tooLarge
	}
	return buf.Bytes(), err
}

// ReadFile returns a file's text as UTF-8, honouring a byte-order mark.
func ReadFile(path string) ([]byte, error) {
	data, err := ReadBytes(path)
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	return data, err
}

// HashFile writes a file's text to h, less the carriage returns that a checkout may have added.
func HashFile(h hash.Hash, path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	_, err = io.Copy(h, transform.NewReader(NewReader(f), runes.Remove(runes.Predicate(func(r rune) bool { return r == '\r' }))))
	return err
}

// NewReader is [ReadFile] for a stream.
func NewReader(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// LF rewrites Windows line endings, so that a checkout's settings change no request.
func LF(s string) string { return strings.ReplaceAll(s, "\r\n", "\n") }

// Blank reports whether s shows nothing.
func Blank(s string) bool { return Trim(s) == "" }

// Trim removes what does not show from both ends of s.
func Trim(s string) string { return strings.TrimFunc(s, invisible) }
