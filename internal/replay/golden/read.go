package golden

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/assay/internal/base/disk"
	"example.com/assay/internal/base/strict"
)

// A storedFile is a [File] as it is on disk.
type storedFile struct {
	Version            int           `json:"version"`
	Case               string        `json:"case"`
	Datasets           Lines         `json:"dataset,omitzero"`
	JudgedWithoutTools bool          `json:"judged_without_tool_calls,omitzero"`
	Calls              []*storedCall `json:"calls"`
}

type storedCall struct {
	Call
	// Seal is the key and a checksum of the reply. They share a line, so that git cannot
	// merge one branch's request with another's reply.
	Seal string `json:"key,omitzero"`
	// Extends is the key of the earlier request that this one is stored as a change to.
	Extends string         `json:"extends,omitzero"`
	Request jsontext.Value `json:"request"`
	Reply   storedReply    `json:"reply"`
	Outcome
}

const remedy = "restore it from version control, or delete it and record the case again"

// Read returns a case's recording, which is empty if it has no file. With mend, a
// file that has conflict markers gives the calls of both sides.
func (d *Folder) Read(id string, mend bool) (*File, error) {
	f, err := d.readFile(Name(id), mend)
	if errors.Is(err, fs.ErrNotExist) {
		return d.New(id), nil
	}
	return f, err
}

// New returns an empty recording.
func (d *Folder) New(id string) *File { return &File{Case: id, folder: d} }

func (d *Folder) readFile(name string, mend bool) (f *File, err error) {
	pos := strict.Pos{File: d.label + "/" + name}
	readErr := withText(filepath.Join(d.dir, name), func(data []byte) {
		var stored *storedFile
		if stored, err = parse(pos, data); err == nil {
			f = d.open(stored)
		} else if c := findConflict(data); c != nil {
			f, err = d.mend(pos, c, mend)
		}
	})
	if readErr != nil {
		return nil, readErr
	}
	return f, err
}

func parse(pos strict.Pos, data []byte) (*storedFile, error) {
	f := new(storedFile)
	err := json.Unmarshal(data, f)
	switch flaw := f.flaw(); {
	case f.Version > version:
		return nil, pos.TooNew(f.Version, version)
	case err != nil:
		return nil, fmt.Errorf("%w; %s", strict.JSONError(pos, data, 0, err), remedy)
	case flaw != "":
		return nil, pos.Errorf("%s; %s", flaw, remedy)
	}
	return f, nil
}

// flaw says what f lacks, if anything.
func (f *storedFile) flaw() string {
	incomplete := func(c *storedCall) bool { return c == nil || c.Request == nil || c.Seal == "" && f.Version > 1 }
	switch {
	case f.Version < 1 || f.Case == "" || f.Calls == nil:
		return "it is not a recording"
	case slices.ContainsFunc(f.Calls, incomplete):
		return "a call has no request or no key"
	}
	return ""
}

func (d *Folder) open(stored *storedFile) *File {
	f := &File{Case: stored.Case, JudgedWithoutTools: stored.JudgedWithoutTools, Calls: make([]*Call, len(stored.Calls)), folder: d}
	if stored.Datasets != "" {
		f.Datasets = strings.Split(string(stored.Datasets), "\n")
	}
	for i, s := range stored.Calls {
		c := &s.Call
		c.Outcome, c.Reply, c.request = s.Outcome, d.openReply(s.Reply), request{stored: s.Request, extends: s.Extends}
		c.Key, c.Reply.sum, _ = strings.Cut(s.Seal, "-")
		if stored.Version == 1 {
			// Format, unlike Compact, also undoes escapes that an editor may have added.
			_ = s.Request.Format(jsontext.AllowDuplicateNames(true)) // Unmarshal has checked it
			c.Key, c.Former, c.request.stored = Key(s.Request), true, s.Request
			f.JudgedWithoutTools = f.JudgedWithoutTools || c.By == "judge"
		}
		f.Calls[i], f.Size = c, f.Size+len(s.Request)+len(c.Reply.Body)
	}
	f.read = slices.Clone(f.Calls)
	return f
}

// scratch holds reusable buffers, as reading recordings is most of the work of a replay.
type scratch struct {
	raw  bytes.Buffer
	text []byte
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// withText calls use with a file's text, which is valid only until use returns.
func withText(path string, use func([]byte)) error {
	f, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0) // O_NONBLOCK saves package os four system calls
	if err != nil {
		return err
	}
	defer f.Close()
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	s.raw.Reset()
	if _, err = s.raw.ReadFrom(io.LimitReader(f, disk.MaxFile)); err != nil {
		return err
	}
	if s.text, err = disk.Decode(s.text[:0], s.raw.Bytes()); err == nil {
		use(s.text)
	}
	return err
}
