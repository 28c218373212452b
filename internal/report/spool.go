package report

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/assay/internal/atomicfile"
)

// A Spool keeps finished cases on disk until the report is written, so that
// memory does not grow with the size of outputs. It is safe for concurrent use.
type Spool struct {
	buffers sync.Pool

	mu   sync.Mutex
	file *os.File
	w    *bufio.Writer // keeps its first error, which comes out when the report is written
	size int64

	window []byte // the part of the file that was last read
	at     int64
}

type extent struct {
	offset int64
	size   int
}

// NewSpool spools in dir or, if that is empty, in the system's temporary folder.
func NewSpool(dir string) (*Spool, error) {
	f, err := os.CreateTemp(dir, atomicfile.TempPattern)
	if err != nil {
		return nil, err
	}
	_ = os.Remove(f.Name()) // where an open file can be removed, a kill leaves nothing behind
	s := &Spool{file: f, w: bufio.NewWriterSize(f, 256<<10)}
	s.buffers.New = func() any { return new(bytes.Buffer) }
	return s, nil
}

// Add stores c, passed through scrub as JSON, and drops its detail from memory.
func (s *Spool) Add(c *Case, scrub func([]byte) []byte) error {
	buf := s.buffers.Get().(*bytes.Buffer)
	defer s.buffers.Put(buf)
	buf.Reset()
	if err := json.MarshalWrite(buf, c, caseOptions); err != nil {
		return fmt.Errorf("cannot store the result: %w", err)
	}
	s.put(c, scrub(buf.Bytes()))
	return nil
}

// adopt stores the JSON of a case, and decodes its summary into c.
func (s *Spool) adopt(c *Case, data jsontext.Value) error {
	err := json.Unmarshal(data, &c.Summary, caseOptions)
	if err == nil && bytes.IndexByte(data, '\n') >= 0 {
		data = data.Clone()
		err = data.Compact(caseOptions)
	}
	s.put(c, data)
	return err
}

func (s *Spool) put(c *Case, data []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, _ = s.w.Write(data)
	c.Detail, c.spool, c.spooled = nil, s, extent{s.size, len(data)}
	s.size += int64(len(data))
}

var caseOptions = json.JoinOptions(json.Deterministic(true), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

// JSON returns the whole case as it is stored. The bytes are good until the next
// call for a case in the same spool.
func (c *Case) JSON() ([]byte, error) {
	if c.spool == nil {
		return json.Marshal(c, caseOptions)
	}
	return c.spool.get(c.spooled)
}

// get reads ahead: cases are wanted in nearly the order in which they were added.
func (s *Spool) get(e extent) ([]byte, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if e.offset < s.at || e.offset+int64(e.size) > s.at+int64(len(s.window)) {
		if err := s.w.Flush(); err != nil {
			return nil, err
		}
		s.at = max(0, e.offset-32<<10)
		n := int(min(e.offset+int64(e.size)+224<<10, s.size) - s.at)
		s.window = slices.Grow(s.window[:0], n)[:n]
		if _, err := s.file.ReadAt(s.window, s.at); err != nil {
			return nil, err
		}
	}
	return s.window[e.offset-s.at:][:e.size], nil
}

// Close deletes what the spool holds.
func (s *Spool) Close() error {
	err := s.file.Close()
	if gone := os.Remove(s.file.Name()); !errors.Is(gone, os.ErrNotExist) {
		err = errors.Join(err, gone)
	}
	return err
}
