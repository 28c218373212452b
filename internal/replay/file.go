package replay

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/assay/internal/base/disk"
	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/replay/cost"
	"example.com/assay/llm"
)

// version is the format version of recordings, which users keep in their repositories.
const version = 1

const suffix = ".golden.json"

// A file is the recording of one case.
type file struct {
	Version int     `json:"version"`
	Case    string  `json:"case"`
	Calls   []*call `json:"calls"`
}

// A call is one request and its reply. By, Trial, Sample and Request are its key.
type call struct {
	// By names the caller, or is "check" for what [Tape.Remember] stores.
	By      string         `json:"by"`
	Trial   int            `json:"trial,omitzero"`
	Sample  int            `json:"sample,omitzero"`
	Request jsontext.Value `json:"request"` // compact, while in memory
	// Checksum is a hash of the request before redaction. It is set only if redaction changed it.
	Checksum string `json:"checksum,omitzero"`
	Reply    reply  `json:"reply"`
	// Masked reports that masking hid part of what the app's model said. An explicit
	// false means that the model itself wrote text that looks like a mask.
	Masked *bool     `json:"masked,omitzero"`
	Usage  llm.Usage `json:"usage,omitzero"`

	DurationMS int64 `json:"duration_ms"`
	// OverlapMS is the part of the duration during which an earlier call of the app
	// was still running. That part adds nothing to the app's latency.
	OverlapMS int64 `json:"overlap_ms,omitzero"`

	original *reply       // the unmasked reply; set only in the run that made the call
	caller   *cost.Caller // set when the call is requested in this run
	model    string       // for its price
	used     bool         // asked for in this run
	fresh    bool         // answered live in this run
}

type reply struct {
	Status      int    `json:"status,omitzero"`
	ContentType string `json:"content_type,omitzero"`
	Text        lines  `json:"text,omitzero"`
	Base64      []byte `json:"base64,omitzero"` // a body that is not text
}

func newCall(by *cost.Caller, model string) *call {
	return &call{By: by.Name, caller: by, model: model}
}

// given returns the reply to hand to the caller: the original if there is one, or
// else the stored one.
func (c *call) given() reply { return *cmp.Or(c.original, &c.Reply) }

// key returns a copy of c's key fields, which is safe to read while c is being filled in.
func (c *call) key() *call {
	return &call{By: c.By, Trial: c.Trial, Sample: c.Sample, Request: c.Request}
}

func (c *call) sameKey(other *call) bool {
	return c.By == other.By && c.Trial == other.Trial && c.Sample == other.Sample && bytes.Equal(c.Request, other.Request)
}

// lines is text that is stored as a list of its lines, so that it diffs well.
type lines string

func (l lines) MarshalJSONTo(enc *jsontext.Encoder) error {
	if !strings.Contains(string(l), "\n") {
		return enc.WriteToken(jsontext.String(string(l)))
	}
	err := enc.WriteToken(jsontext.BeginArray)
	for line := range strings.SplitSeq(string(l), "\n") {
		err = cmp.Or(err, enc.WriteToken(jsontext.String(line)))
	}
	return cmp.Or(err, enc.WriteToken(jsontext.EndArray))
}

func (l *lines) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if dec.PeekKind() != '[' {
		return json.UnmarshalDecode(dec, (*string)(l))
	}
	var list []string
	err := json.UnmarshalDecode(dec, &list)
	*l = lines(strings.Join(list, "\n"))
	return err
}

// scratch holds reusable buffers for reading recordings, which is most of the work
// of a replay.
type scratch struct {
	raw  bytes.Buffer
	text []byte
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

func (s *scratch) read(path string) ([]byte, error) {
	f, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0) // O_NONBLOCK saves package os four system calls
	if err != nil {
		return nil, err
	}
	defer f.Close()
	s.raw.Reset()
	if _, err = s.raw.ReadFrom(io.LimitReader(f, disk.MaxFile)); err == nil {
		s.text, err = disk.Decode(s.text[:0], s.raw.Bytes())
	}
	return s.text, err
}

// readFile returns an empty recording if there is none at path. Errors refer to
// the file as name.
func readFile(path, name string) (file, error) {
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	data, err := s.read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return file{}, nil
	} else if err != nil {
		return file{}, err
	}
	const remedy = "restore it from version control, or delete it and record the case again"
	var f file
	pos := strict.Pos{File: name}
	err = json.Unmarshal(data, &f)
	switch {
	case f.Version > version:
		return file{}, pos.TooNew(f.Version, version)
	case err != nil:
		return file{}, fmt.Errorf("%w; %s", strict.JSONError(pos, data, 0, err), remedy)
	case f.Version < 1 || f.Case == "" || f.Calls == nil || slices.Contains(f.Calls, nil):
		return file{}, pos.Errorf("it is not a recording; %s", remedy)
	}
	for _, c := range f.Calls {
		// Format, unlike Compact, also normalises string escapes that an editor may have changed.
		// Unmarshal has already refused duplicate names.
		if err := c.Request.Format(jsontext.AllowDuplicateNames(true)); err != nil {
			return file{}, pos.Errorf("a call has no request; %s", remedy)
		}
	}
	return f, nil
}

func writeFile(path string, f file) error {
	// This order does not depend on timing. Sorting by length keeps a conversation's
	// turns in order.
	slices.SortFunc(f.Calls, func(a, b *call) int {
		return cmp.Or(
			cmp.Compare(a.Trial, b.Trial),
			cmp.Compare(a.By, b.By),
			cmp.Compare(len(a.Request), len(b.Request)),
			bytes.Compare(a.Request, b.Request),
			cmp.Compare(a.Sample, b.Sample))
	})
	return disk.Write(path, func(w io.Writer) error {
		data, err := json.Marshal(f, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
		if err == nil {
			_, err = w.Write(append(data, '\n'))
		}
		return err
	})
}
