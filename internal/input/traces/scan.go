package traces

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"example.com/assay/internal/base/disk"
	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/wording"
)

// envelopes are the keys under which files nest their records. A scanner goes into
// these piece by piece, and so never holds more than one record.
var envelopes = strings.Fields(`resourcespans batches scopespans instrumentationlibraryspans spans childspans children
	resourcelogs scopelogs instrumentationlibrarylogs logrecords data result results items traces trace observations`)

func isEnvelope(key string) bool {
	return slices.ContainsFunc(envelopes, func(e string) bool { return sameKey(key, e) })
}

// maxRecord is the size of the largest record.
const maxRecord = 32 << 20

var errLargeRecord = fmt.Errorf("one span or value here is over %d MiB, or the spans are under a key that is not known; "+
	"export them as OTLP JSON, or one a line", maxRecord>>20)

// A scanner finds the records in a stream of JSON values.
type scanner struct {
	name  string
	in    *meter
	dec   *jsontext.Decoder
	found func(record) error
	// stray is told of each object that is neither a record nor an envelope.
	stray func(*value)
}

// A meter counts the lines that pass through it, and ends a record that is too large.
type meter struct {
	io.Reader
	lines, sinceRecord int
}

func (m *meter) Read(p []byte) (int, error) {
	if m.sinceRecord > maxRecord {
		return 0, errLargeRecord
	}
	n, err := m.Reader.Read(p[:min(len(p), 1<<20)])
	m.lines, m.sinceRecord = m.lines+bytes.Count(p[:n], []byte("\n")), m.sinceRecord+n
	return n, err
}

// scanFile runs s on the file at path, which may be compressed, as far as limit if that is not 0.
func (s *scanner) scanFile(path string, limit int64) error {
	f, err := os.Open(path) // disk.Open has a limit, which is for files that are held in memory
	if err != nil {
		return strict.FileError(path, err)
	}
	defer f.Close()
	buffered := bufio.NewReader(f)
	var r io.Reader = buffered
	switch magic, _ := buffered.Peek(4); {
	case bytes.HasPrefix(magic, []byte("\x1f\x8b")):
		r, err = gzip.NewReader(r)
	case string(magic) == "\x28\xb5\x2f\xfd", string(magic) == "PK\x03\x04":
		err = errors.New("it is compressed, and not with gzip; unpack it")
	case string(magic) == "PAR1":
		err = errors.New("it is Parquet; export the traces as JSON")
	}
	if err != nil {
		return strict.FileError(path, err)
	} else if limit > 0 {
		r = io.LimitReader(r, limit)
	}
	return s.scan(path, disk.NewReader(r))
}

func (s *scanner) scan(name string, r io.Reader) error {
	s.name, s.in = name, &meter{Reader: r}
	s.dec = jsontext.NewDecoder(s.in, lenient)
	for {
		if err := s.value(""); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return s.explain(err)
		}
	}
}

// value reads the next value. trace is the id that an envelope has given, if any.
func (s *scanner) value(trace string) error {
	switch kind := s.dec.PeekKind(); {
	case s.dec.StackDepth() > maxDepth:
		return strict.ErrTooDeep
	case kind == '{':
		return s.object(trace)
	case kind != '[':
		s.in.sinceRecord = 0
		return s.dec.SkipValue()
	}
	_, err := s.dec.ReadToken()
	for err == nil && s.dec.PeekKind() != ']' {
		err = s.value(trace)
	}
	if err == nil {
		_, err = s.dec.ReadToken()
	}
	return err
}

// object reads an object, which can be a record, an envelope or both. Its members are not parsed.
func (s *scanner) object(trace string) error {
	if _, err := s.dec.ReadToken(); err != nil {
		return err
	}
	var members []*value
	wraps := false
	for s.dec.PeekKind() != '}' {
		name, err := s.dec.ReadToken()
		if err != nil {
			return err
		}
		key := name.String()
		soFar := &value{raw: []byte("{"), items: members}
		if kind := s.dec.PeekKind(); (kind == '[' || kind == '{') && isEnvelope(key) && !isLogged(soFar) {
			if err := s.value(traceOf(soFar, trace)); err != nil {
				return err
			}
			wraps = true
			continue
		}
		raw, err := s.dec.ReadValue()
		if err != nil {
			return err
		}
		members = append(members, &value{key: key, raw: bytes.Clone(raw)})
	}
	if _, err := s.dec.ReadToken(); err != nil {
		return err
	}
	s.in.sinceRecord = 0
	v := objectOf(members...)
	if r, ok := identify(v, trace); ok {
		return s.found(r)
	} else if !wraps && len(members) > 0 && (s.dec.StackDepth() <= 1 || s.inList()) {
		s.stray(v)
	}
	return nil
}

func (s *scanner) inList() bool {
	kind, _ := s.dec.StackIndex(s.dec.StackDepth())
	return kind == '['
}

// pos returns the line that the scanner has reached.
func (s *scanner) pos() strict.Pos {
	return strict.Pos{File: s.name, Line: 1 + s.in.lines - bytes.Count(s.dec.UnreadBuffer(), []byte("\n"))}
}

// explain gives err a place and a remedy.
func (s *scanner) explain(err error) error {
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case errors.Is(err, errLargeRecord):
		return s.pos().Errorf("%w", errLargeRecord)
	case !ok:
		return strict.FileError(s.name, err)
	}
	unread, local := s.dec.UnreadBuffer(), *syntax
	local.ByteOffset = min(max(syntax.ByteOffset-s.dec.InputOffset(), 0), int64(len(unread)))
	pos := s.pos()
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		pos.Line += bytes.Count(bytes.TrimRight(unread, "\r\n"), []byte("\n"))
		return pos.Errorf("it ends in the middle of a record; export it again or, if it has a record a line, remove the last")
	case s.dec.InputOffset() < 8 && bytes.ContainsFunc(unread[:min(len(unread), 64)], func(r rune) bool { return r < '\t' }):
		return strict.Pos{File: s.name}.Errorf("it is not text, and may be protobuf; export the traces as JSON, in UTF-8")
	}
	return strict.JSONError(pos, unread, 0, &local)
}

// keysOf lists an object's keys, to tell the user what kind of thing it is.
func keysOf(v *value) string {
	var keys []string
	for _, m := range v.members() {
		keys = append(keys, wording.Clip(m.key, 40))
	}
	return wording.Line(wording.Some(keys))
}

// Holds reports whether the file at path starts as one of traces does. It does not read a pipe.
func Holds(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	holds, strays := false, 0
	s := &scanner{stray: func(*value) { strays++ }, found: func(r record) error {
		// Other tools' datasets have messages too, so one line in a dataset does not make it a log.
		holds = r.shape != chatLog || strays == 0 && !isOtherTools(r.value)
		return io.EOF
	}}
	_ = s.scanFile(path, maxRecord)
	return holds
}

// isOtherTools reports whether a line with messages is a case for another tool.
func isOtherTools(v *value) bool {
	return v.get("ideal", "assert", "assertions", "vars", "criteria", "expectedoutput", "expectedmessages", "prompts", "tests") != nil
}
