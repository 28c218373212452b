package report

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/assay/internal/base/disk"
	"example.com/assay/internal/base/spool"
	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/wording"
	"example.com/assay/policy"
)

// Read reads the report at path. Its cases are spooled to details, so it can be
// larger than memory. Each suite's verdict is recomputed from its cases and
// policy, so that an edited summary cannot pass for a result.
func Read(path string, details *spool.File) (*Report, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, strict.FileError(path, err)
	}
	defer f.Close()
	r, err := decode(f, details)
	pos := strict.Pos{File: path}
	if r.Version > version {
		return nil, pos.TooNew(r.Version, version)
	} else if err != nil {
		return nil, pos.Errorf("it is not a whole evaluation.json (%s); run the suite again", wording.Clip(err.Error(), 300))
	}
	for _, s := range r.Suites {
		s.Root = filepath.Join(filepath.Dir(path), "..") // a run writes to .assay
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
	err := json.UnmarshalRead(disk.NewReader(in), r,
		jsontext.AllowDuplicateNames(true), json.WithUnmarshalers(json.JoinUnmarshalers(cases, durations)))
	switch {
	case err != nil:
		return r, err
	case r.Version < 1 || r.Verdict == "":
		return r, errors.New("it has no version or no verdict")
	case len(r.Suites) == 0 && r.Verdict == Incomplete:
		return r, nil
	}
	for i, s := range r.Suites {
		if r.Suites[i], err = redecide(s); err != nil {
			return r, err
		}
	}
	return New(r.Suites), nil
}

// redecide recomputes the verdict of a suite that was read, and checks that it
// matches the stored summary.
func redecide(s *Suite) (*Suite, error) {
	if s == nil || slices.Contains(s.Cases, nil) {
		return nil, errors.New("a suite or a case is null")
	}
	ids := make(map[string]bool, len(s.Cases))
	for _, c := range s.Cases {
		if ids[c.ID] {
			return nil, fmt.Errorf("two cases of %s have the id %s", wording.Quote(s.Name), wording.Quote(c.ID))
		}
		ids[c.ID] = true
	}
	s.Policy.MaxCalls = cmp.Or(s.Policy.MaxCalls, policy.Default().MaxCalls) // the first release had none
	if err := s.Policy.Validate(); err != nil {
		return nil, fmt.Errorf("the policy of %s: %w", wording.Quote(s.Name), err)
	}
	if s.Dir != "" && !filepath.IsLocal(s.Dir) || s.Shard != nil && !s.Shard.Valid() {
		return nil, fmt.Errorf("the folder or the shard of %s is out of bounds", wording.Quote(s.Name))
	}
	decided := Decide(*s)
	if decided.Total != s.Total || decided.Verdict != s.Verdict {
		return nil, fmt.Errorf("the cases of %s do not add up to its summary", wording.Quote(s.Name))
	}
	return decided, nil
}
