package report

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/assay/internal/doc"
	"example.com/assay/internal/spool"
	"example.com/assay/internal/text"
)

// Read reads the report at path, which can be larger than memory: its cases
// go to details. Each suite is decided afresh, from its cases and
// its policy, so that a summary that has been edited cannot pass for a result.
func Read(path string, details *spool.File) (*Report, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, doc.FileError(path, err)
	}
	defer f.Close()
	r, err := decode(f, details)
	pos := doc.Pos{File: path}
	if r.Version > version {
		return nil, pos.TooNew(r.Version, version)
	} else if err != nil {
		return nil, pos.Errorf("it is not a whole evaluation.json (%s); run the suite again", text.Clip(err.Error(), 300))
	}
	return r, nil
}

// decode returns as much as it read, even with an error.
func decode(in io.Reader, details *spool.File) (*Report, error) {
	r := new(Report)
	cases := json.UnmarshalFromFunc(func(dec *jsontext.Decoder, c *Case) error {
		data, err := dec.ReadValue()
		if err != nil {
			return err
		}
		return c.adopt(details, data)
	})
	durations := json.UnmarshalFromFunc(func(dec *jsontext.Decoder, d *time.Duration) error {
		token, err := dec.ReadToken()
		if err == nil {
			*d, err = time.ParseDuration(token.String())
		}
		return err
	})
	err := json.UnmarshalRead(text.NewReader(in), r,
		jsontext.AllowDuplicateNames(true), json.WithUnmarshalers(json.JoinUnmarshalers(cases, durations)))
	switch {
	case err != nil:
		return r, err
	case r.Version < 1 || r.Verdict == "":
		return r, errors.New("it has no version or no verdict")
	case len(r.Suites) == 0 && r.Verdict == Incomplete:
		return r, nil
	}
	for _, s := range r.Suites {
		if err := s.check(); err != nil {
			return r, err
		}
	}
	return New(r.Suites), nil
}

// check decides a suite that was read, and holds it to its own summary.
func (s *Suite) check() error {
	if s == nil || slices.Contains(s.Cases, nil) {
		return errors.New("a suite or a case is null")
	}
	ids := make(map[string]bool, len(s.Cases))
	for _, c := range s.Cases {
		if ids[c.ID] {
			return fmt.Errorf("two cases of %s have the id %s", text.Quote(s.Name), text.Quote(c.ID))
		}
		ids[c.ID] = true
	}
	if err := s.Policy.Validate(); err != nil {
		return fmt.Errorf("the policy of %s: %w", text.Quote(s.Name), err)
	}
	if s.Dir != "" && !filepath.IsLocal(s.Dir) || s.Shard != nil && !s.Shard.Valid() {
		return fmt.Errorf("the folder or the shard of %s is out of bounds", text.Quote(s.Name))
	}
	total, verdict := s.Total, s.Verdict
	if s.Decide(); s.Total != total || s.Verdict != verdict {
		return fmt.Errorf("the cases of %s do not add up to its summary", text.Quote(s.Name))
	}
	return nil
}
