package batch

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/assay/internal/base/disk"
	"example.com/assay/internal/base/spool"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/replay/cost"
)

// OpenAI's limits on one file, which also holds only one model.
const (
	maxRequests = 50_000
	maxBytes    = 200_000_000
)

// A Request is a call that is left to the batch.
type Request struct {
	ID, URL string
	Body    []byte
	// Estimate is the likely cost of its input, at the usual prices.
	Estimate cost.Tally
	// Redacted reports that it holds text which recordings mask.
	Redacted bool
}

// A request is one line of a file.
type request struct {
	customID, model string
	line            spool.Extent
	size            int
}

// Add adds r, unless the batch has a request with its id.
func (b *Batch) Add(r Request) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if _, ok := b.requests[r.ID]; ok {
		return nil
	}
	// Not through a JSON encoder, so that the body keeps every byte.
	line := fmt.Appendf(nil, `{"custom_id":%q,"method":"POST","url":%q,"body":%s}`, customID(b.owner, r.ID), r.URL, r.Body)
	if len(line) >= maxBytes {
		return errors.New("it is larger than a batch file may be")
	}
	added, ok := parseRequest(line)
	if !ok {
		return errors.New("its body is not JSON with a model's name")
	}
	added.line = b.spool.Put(line)
	b.requests[r.ID], b.asked, b.redacted = added, b.asked.Plus(r.Estimate), b.redacted || r.Redacted
	return nil
}

// parseRequest reports whether line is a request that Assay wrote.
func parseRequest(line []byte) (_ request, ok bool) {
	var r struct {
		CustomID string `json:"custom_id"`
		Method   string `json:"method"`
		Body     struct {
			Model string `json:"model"`
		} `json:"body"`
	}
	err := json.Unmarshal(line, &r, jsontext.AllowInvalidUTF8(true))
	_, _, ours := parseCustomID(r.CustomID)
	return request{customID: r.CustomID, model: r.Body.Model, size: len(line) + 1}, err == nil && ours && r.Method != ""
}

// part returns the path of the nth file, from 0.
func (b *Batch) part(n int) string {
	if n == 0 {
		return b.Requests
	}
	ext := filepath.Ext(b.Requests)
	return fmt.Sprintf("%s.part%d%s", strings.TrimSuffix(b.Requests, ext), n+1, ext)
}

func (b *Batch) checkRequests() error {
	if b.Requests == "" {
		return nil
	}
	if disk.SameFile(b.Requests, b.Replies) {
		return fmt.Errorf("%s is named for both the requests and the replies; give each its own file", b.Requests)
	}
	defer disk.Lock(filepath.Dir(b.Requests))()
	_, err := b.readParts(func(request, []byte) {})
	return err
}

// readParts calls do with each request in the files of an earlier run, and counts the files.
func (b *Batch) readParts(do func(r request, line []byte)) (n int, _ error) {
	for ; ; n++ {
		path := b.part(n)
		switch info, err := os.Stat(path); {
		case errors.Is(err, fs.ErrNotExist) && n == 0:
			continue // the user may have moved this one and left the others
		case errors.Is(err, fs.ErrNotExist):
			return n, nil
		case err == nil && !info.Mode().IsRegular():
			return n, fmt.Errorf("%s is not a file; name a file for the requests", path)
		}
		err := eachLine(path, func(number int, line []byte) error {
			r, ok := parseRequest(line)
			if !ok {
				return fmt.Errorf("%s:%d: this is not a request that Assay wrote, so the file is left as it is; name another for the requests", path, number)
			}
			do(r, line)
			return nil
		})
		if err != nil {
			return n, err
		}
	}
}

// writeRequests replaces this owner's requests in the files, and keeps those of other packages.
func (b *Batch) writeRequests() (notes []string, err error) {
	dir := filepath.Dir(b.Requests)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	defer disk.Lock(dir)()
	all := slices.Collect(maps.Values(b.requests))
	before, err := b.readParts(func(r request, line []byte) {
		if owner, _, _ := parseCustomID(r.customID); b.isOthers(owner) {
			r.line = b.spool.Put(line)
			all = append(all, r)
		}
	})
	if err != nil {
		return nil, err
	}
	var paths []string
	for n, part := range split(all, maxRequests, maxBytes) {
		paths = append(paths, b.part(n))
		if err := disk.Write(b.part(n), func(w io.Writer) error { return b.writeLines(w, part) }); err != nil {
			return nil, err
		}
	}
	for n := before - 1; n >= len(paths); n-- {
		err = errors.Join(err, disk.Remove(b.part(n)))
	}
	return b.requestNotes(paths, len(all)-len(b.requests)), err
}

// split sorts requests into files. There is always one, so that an empty file shows that nothing is missing.
func split(all []request, maxRequests, maxBytes int) [][]request {
	slices.SortFunc(all, func(a, b request) int {
		return cmp.Or(strings.Compare(a.model, b.model), strings.Compare(a.customID, b.customID))
	})
	var parts [][]request
	start, size := 0, 0
	for i, r := range all {
		if i > start && (r.model != all[start].model || i-start == maxRequests || size+r.size > maxBytes) {
			parts, start, size = append(parts, all[start:i]), i, 0
		}
		size += r.size
	}
	return append(parts, all[start:])
}

func (b *Batch) writeLines(w io.Writer, requests []request) (err error) {
	var line []byte
	for _, r := range requests {
		if line, err = b.spool.Get(r.line, line); err != nil {
			return err
		}
		if _, err = w.Write(append(line, '\n')); err != nil {
			return err
		}
	}
	return nil
}

func (b *Batch) requestNotes(paths []string, others int) []string {
	note := fmt.Sprintf("wrote %s to %s", wording.Count(len(b.requests), "request"), wording.Some(paths))
	if others > 0 {
		note += fmt.Sprintf(", beside %d of other packages or tests", others)
	}
	if len(b.requests) == 0 {
		return []string{note}
	}
	notes := []string{
		fmt.Sprintf("%s (about %d tokens in%s)", note, b.asked.Input, atBatchPrices(b.asked)),
		"run the batch, and give its results to --replies; further votes and later rules are asked for only once these are answered, so give --requests again until it writes none",
	}
	if len(paths) > 1 {
		notes = append(notes, "a batch takes one model, 50,000 requests and 200 MB, so run each file as its own, and join their results")
	}
	if b.redacted {
		notes = append(notes, "the requests hold text that redact masks, as a live call would; do not commit them")
	}
	return notes
}
