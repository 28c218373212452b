package report

import (
	"bytes"
	"fmt"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/assay/internal/base/spool"
)

var (
	caseOptions = json.JoinOptions(json.Deterministic(true), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	buffers     = sync.Pool{New: func() any { return new(bytes.Buffer) }}
)

// Spool writes the whole case to f, and keeps only its summary in memory. scrub
// masks the JSON of the detail. The summary is not masked, as the policy matches
// on its ids, segments and tags.
func (c *Case) Spool(f *spool.File, scrub func([]byte) []byte) error {
	buf := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(buf)
	buf.Reset()
	if err := json.MarshalWrite(buf, c, caseOptions); err != nil {
		return fmt.Errorf("cannot store the result: %w", err)
	}
	data := buf.Bytes()
	// Quotation marks inside JSON strings are escaped, so this can only match the
	// detail's first key.
	if detail := bytes.Index(data, []byte(`,"input":"`)); detail >= 0 {
		data = append(data[:detail], scrub(data[detail:])...)
	}
	c.Detail, c.spool, c.spooled = nil, f, f.Put(data)
	return nil
}

// adopt is like [Case.Spool], for a case that is being read from a report as data.
func (c *Case) adopt(f *spool.File, data jsontext.Value) error {
	err := json.Unmarshal(data, &c.Summary, caseOptions)
	if err == nil && bytes.IndexByte(data, '\n') >= 0 {
		data = data.Clone()
		err = data.Compact(caseOptions)
	}
	c.spool, c.spooled = f, f.Put(data)
	return err
}

// JSON returns the whole case as it is stored, in buf if it fits.
func (c *Case) JSON(buf []byte) ([]byte, error) {
	if c.spool == nil {
		return json.Marshal(c, caseOptions)
	}
	return c.spool.Get(c.spooled, buf)
}
