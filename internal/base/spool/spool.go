// Package spool keeps bytes on disk for the length of a run, so that memory does
// not grow with the size of what is graded.
package spool

import (
	"bufio"
	"cmp"
	"os"
	"runtime"
	"slices"
	"sync"

	"example.com/assay/internal/base/disk"
)

// A File is a temporary file that is unlinked at once, so it disappears however
// the process ends. It is safe for concurrent use.
type File struct {
	mu     sync.Mutex
	file   *os.File
	w      *bufio.Writer // remembers its first error, which Flush and Get return
	size   int64
	stored int64 // how many bytes have been flushed to the file

	window []byte // the read-ahead buffer, which starts at offset at
	at     int64
}

// An Extent locates bytes stored in a [File].
type Extent struct {
	offset int64
	size   int
}

// Part returns the extent of e's bytes from one offset to another.
func (e Extent) Part(from, to int) Extent { return Extent{e.offset + int64(from), to - from} }

const chunk = 256 << 10

// New makes a file in dir or, if that is empty, in the system's temporary folder.
func New(dir string) (*File, error) {
	path, flags := disk.TempPath(cmp.Or(dir, os.TempDir())), os.O_RDWR|os.O_CREATE|os.O_EXCL
	if runtime.GOOS == "windows" {
		flags |= 0x04000000 // FILE_FLAG_DELETE_ON_CLOSE, as an open file cannot be removed there
	}
	f, err := os.OpenFile(path, flags, 0o600)
	if err != nil {
		return nil, err
	}
	_ = os.Remove(path)
	return &File{file: f, w: bufio.NewWriterSize(f, chunk)}, nil
}

// Put appends data and returns its location. [File.Flush] or [File.Get] reports a write error.
func (f *File) Put(data []byte) Extent {
	f.mu.Lock()
	defer f.mu.Unlock()
	_, _ = f.w.Write(data)
	f.size += int64(len(data))
	return Extent{f.size - int64(len(data)), len(data)}
}

// Flush writes out buffered data, and returns an error if any write has failed.
func (f *File) Flush() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.flush()
}

func (f *File) flush() error {
	err := f.w.Flush()
	if err == nil {
		f.stored = f.size
	}
	return err
}

// Get returns the bytes at e, in buf if they fit.
func (f *File) Get(e Extent, buf []byte) ([]byte, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	end, seen := e.offset+int64(e.size), f.at+int64(len(f.window))
	if end > f.stored { // flush only if needed, so that earlier data stays readable on a full disk
		if err := f.flush(); err != nil {
			return nil, err
		}
	}
	buf = slices.Grow(buf[:0], e.size)[:e.size]
	if end > seen && end < seen+chunk/4 { // it is being read nearly in order, so read ahead
		f.at = max(0, min(e.offset, seen)-chunk/8)
		n := int(min(chunk, f.stored-f.at))
		f.window = slices.Grow(f.window[:0], n)[:n]
		if _, err := f.file.ReadAt(f.window, f.at); err != nil {
			f.window = nil
			return nil, err
		}
	}
	if e.offset >= f.at && end <= f.at+int64(len(f.window)) {
		copy(buf, f.window[e.offset-f.at:])
		return buf, nil
	}
	_, err := f.file.ReadAt(buf, e.offset)
	return buf, err
}

// Close closes the file, which frees its disk space.
func (f *File) Close() error { return f.file.Close() }
