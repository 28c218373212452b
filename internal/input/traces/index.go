package traces

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"example.com/assay/internal/base/spool"
	"example.com/assay/internal/base/strict"
)

// An Index holds the records of some files on disk, as the spans of a trace can be anywhere
// in them. It takes 16 bytes of memory for each.
type Index struct {
	// Only, if set, holds the ids of the traces to keep. An id's first 8 or more characters will do.
	Only []string
	// Seed decides the order of [Index.Shuffled].
	Seed uint64

	// Strays counts the objects that are no records, and FirstStray describes one.
	Strays     int
	FirstStray error

	spool   *spool.File
	buckets [256][]entry // by the top byte of the key, so that no one slice has to grow large
	matched map[string]string
	buf     []byte
}

type entry struct {
	key uint64 // a digest of the seed and the trace's id
	at  spool.Packed
}

// maxTrace is the size of the largest trace, which must fit in memory.
const maxTrace = 48 << 20

// Close frees the disk space.
func (x *Index) Close() {
	if x.spool != nil {
		_ = x.spool.Close()
	}
}

// Add reads the file at path.
func (x *Index) Add(ctx context.Context, path string) error {
	return x.add(ctx, path, func(s *scanner) error { return s.scanFile(path, 0) })
}

func (x *Index) add(ctx context.Context, name string, scan func(*scanner) error) (err error) {
	if x.spool == nil {
		if x.spool, err = spool.New(""); err != nil {
			return errNoRoom(err)
		}
		x.matched = map[string]string{}
	}
	var (
		records    int
		firstStray error
		s          scanner
	)
	s.stray = func(v *value) {
		if x.Strays++; firstStray == nil {
			firstStray = s.pos().Errorf("an object with the keys %s is no span, Langfuse observation or chat request", keysOf(v))
		}
	}
	s.found = func(r record) error {
		records++
		return cmp.Or(ctx.Err(), x.put(r))
	}
	if err := scan(&s); err != nil {
		return err
	} else if records == 0 {
		return fmt.Errorf("%w; export the traces as OTLP JSON", cmp.Or(firstStray, strict.Pos{File: name}.Errorf("it has no spans")))
	}
	x.FirstStray = cmp.Or(x.FirstStray, firstStray)
	return errNoRoom(x.spool.Flush())
}

func errNoRoom(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot keep the spans in a temporary file; set TMPDIR to a folder with room for them: %w", err)
}

func (x *Index) put(r record) error {
	if r.trace == "" {
		if !bytes.Contains(r.raw, []byte("gen_ai.")) {
			return nil // an ordinary line of a log
		}
		r.trace = noTrace
	}
	if !x.wants(r) {
		return nil
	}
	x.buf = append(binary.LittleEndian.AppendUint64(x.buf[:0], x.Seed), r.trace...)
	sum := sha256.Sum256(x.buf)
	x.buf = append(binary.AppendUvarint(append(x.buf[:0], byte(r.shape)), uint64(len(r.trace))), r.trace...)
	x.buf = append(x.buf, r.raw...)
	at, ok := x.spool.Put(x.buf).Pack()
	if !ok {
		return errors.New("the files are too large to import at once; give fewer")
	}
	x.buckets[sum[0]] = append(x.buckets[sum[0]], entry{binary.BigEndian.Uint64(sum[:]), at})
	return nil
}

// noTrace stands for the trace of the log records that name none.
const noTrace = "(none)"

func (x *Index) wants(r record) bool {
	wanted := len(x.Only) == 0
	for _, id := range x.Only {
		if r.trace == hexID(textValue(id), 16) || len(id) >= 8 && strings.HasPrefix(r.trace, strings.ToLower(id)) ||
			r.shape == chatLog && id == loggedID(parse(r.raw)) {
			wanted, x.matched[id] = true, r.trace
		}
	}
	return wanted
}

// Missing returns the ids in Only that no file has.
func (x *Index) Missing() []string {
	return slices.DeleteFunc(slices.Clone(x.Only), func(id string) bool { return x.matched[id] != "" })
}

// A Stored is a trace that has not been read yet.
type Stored struct {
	index   *Index
	entries []entry
}

// Shuffled returns the traces in a random order, which depends only on the seed and their ids.
func (x *Index) Shuffled() iter.Seq[Stored] {
	return func(yield func(Stored) bool) {
		for place := range x.places() {
			if !yield(x.stored(place)) {
				return
			}
		}
	}
}

// InOrder returns the traces in the order of their first records.
func (x *Index) InOrder() iter.Seq[Stored] {
	return func(yield func(Stored) bool) {
		order := slices.AppendSeq(make([]place, 0, x.Len()), x.places())
		slices.SortFunc(order, func(a, b place) int { return cmp.Compare(x.from(a)[0].at, x.from(b)[0].at) })
		for _, place := range order {
			if !yield(x.stored(place)) {
				return
			}
		}
	}
}

// Len returns the number of traces.
func (x *Index) Len() (n int) {
	for range x.places() {
		n++
	}
	return n
}

// A place is where a trace's entries start: a bucket in the low byte, and an index in the rest.
type place uint32

func (x *Index) places() iter.Seq[place] {
	return func(yield func(place) bool) {
		for b, bucket := range x.buckets {
			slices.SortFunc(bucket, func(a, b entry) int { return cmp.Or(cmp.Compare(a.key, b.key), cmp.Compare(a.at, b.at)) })
			for i := range bucket {
				if (i == 0 || bucket[i].key != bucket[i-1].key) && !yield(place(i<<8|b)) {
					return
				}
			}
		}
	}
}

func (x *Index) from(p place) []entry { return x.buckets[p&0xff][p>>8:] }

func (x *Index) stored(p place) Stored {
	entries := x.from(p)
	if end := slices.IndexFunc(entries, func(e entry) bool { return e.key != entries[0].key }); end >= 0 {
		entries = entries[:end]
	}
	return Stored{x, entries}
}

// A Skip is the error for a trace that gives no case.
type Skip struct {
	ID    string
	Cause error
}

func (s *Skip) Error() string { return "trace " + s.ID + ": " + s.Cause.Error() }
func (s *Skip) Unwrap() error { return s.Cause }

// Read returns the trace. The error is a [*Skip], unless the disk fails.
func (s Stored) Read() (*Trace, error) {
	var (
		records []record
		size    int
	)
	for _, e := range s.entries {
		if size += e.at.Size(); size > maxTrace && records != nil {
			return nil, &Skip{records[0].trace, fmt.Errorf("the trace is over %d MiB", maxTrace>>20)}
		}
		data, err := s.index.spool.Get(e.at.Extent(), nil)
		if err != nil {
			return nil, errNoRoom(err)
		}
		length, n := binary.Uvarint(data[1:])
		id, raw := data[1+n:][:length], data[1+n+int(length):]
		records = append(records, record{&value{raw: raw}, shape(data[0]), string(id)})
	}
	id := records[0].trace
	if id == noTrace {
		return nil, &Skip{id, errors.New("log records with messages name no trace; turn on tracing too")}
	}
	t, err := newTree(stepsOf(records)).trace(id)
	if err != nil {
		return nil, &Skip{id, err}
	}
	return t, nil
}
