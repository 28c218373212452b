package report

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/assay/internal/base/disk"
	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/wording"
	"example.com/assay/policy"
)

// baselineVersion is the format version of the files that users keep in baselines/.
const baselineVersion = 1

// A Baseline holds each case's result in an earlier run, by id.
type Baseline map[string]*Entry

// An Entry is one case in a baseline.
type Entry struct {
	Outcome policy.Outcome     `json:"outcome"`
	Scores  map[string]float64 `json:"scores,omitzero"`
	// AnswerDigest is as in a [Summary]. It is empty if the baseline has no answer.
	AnswerDigest string `json:"answer_digest,omitzero"`
}

// BaselinePath returns the path of a suite's baseline, relative to the package's folder.
func BaselinePath(suite string) string {
	return path.Join("baselines", naming.Portable(suite)+".baseline.json")
}

// ReadBaseline returns a suite's baseline, or nil if it has none.
func ReadBaseline(root, suite string) (Baseline, error) {
	pos := strict.Pos{File: BaselinePath(suite)}
	data, err := disk.ReadFile(filepath.Join(root, pos.File))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, strict.FileError(pos.File, err)
	}
	var file struct {
		Version int      `json:"version"`
		Cases   Baseline `json:"cases"`
	}
	const remedy = "restore it from version control, or delete it and write it again"
	switch err := json.Unmarshal(data, &file); {
	case file.Version > baselineVersion:
		return nil, pos.TooNew(file.Version, baselineVersion)
	case err != nil:
		return nil, fmt.Errorf("%w; %s", strict.JSONError(pos, data, 0, err), remedy)
	case file.Version < 1 || len(file.Cases) == 0:
		return nil, pos.Errorf("it is not a baseline; %s", remedy)
	}
	for id, entry := range file.Cases {
		if entry == nil || entry.Outcome == policy.Invalid {
			return nil, pos.Errorf("the case %s has no outcome; %s", wording.Quote(id), remedy)
		}
	}
	return file.Cases, nil
}

// baseline returns the suite's cases as a baseline holds them.
func (s *Suite) baseline() Baseline {
	b := make(Baseline, len(s.Cases))
	for _, c := range s.ofApp() {
		b[c.ID] = &Entry{Outcome: c.Outcome(), Scores: c.Scores, AnswerDigest: c.AnswerDigest}
	}
	return b
}

// ErrNoCases is the error for a suite that has only labelled cases, and so needs no baseline.
var ErrNoCases = errors.New("it has no case of the app")

// CanBeBaseline returns an error if this run is unfit to be a baseline, for
// example because it was filtered or incomplete.
func (s *Suite) CanBeBaseline() error {
	switch {
	case len(s.Problems) > 0:
		return errors.New("the run is not complete; mend that first")
	case s.Shard != nil:
		return errors.New("the run is one shard; merge them all, and give that report to assay baseline")
	case s.Filtered:
		return errors.New("the run was filtered; run the whole suite")
	case s.Unmeasured() > 0:
		return fmt.Errorf("%s went unmeasured; mend that first", wording.Count(s.Unmeasured(), "case"))
	case s.Total == 0:
		return ErrNoCases
	}
	return nil
}

// WriteBaseline stores the suite as its own baseline, with a line for each case.
func (s *Suite) WriteBaseline(root string) error {
	if err := s.CanBeBaseline(); err != nil {
		return err
	}
	b := s.baseline()
	return disk.Write(filepath.Join(root, BaselinePath(s.Name)), func(out io.Writer) error {
		w := bufio.NewWriter(out)
		fmt.Fprintf(w, "{\n  \"version\": %d,\n  \"cases\": {", baselineVersion)
		separator := ""
		for _, id := range slices.Sorted(maps.Keys(b)) {
			key, keyErr := json.Marshal(id)
			entry, err := json.Marshal(b[id], json.Deterministic(true), jsontext.SpaceAfterColon(true), jsontext.SpaceAfterComma(true))
			if err := errors.Join(keyErr, err); err != nil {
				return err
			}
			fmt.Fprintf(w, "%s\n    %s: %s", separator, key, entry)
			separator = ","
		}
		fmt.Fprint(w, "\n  }\n}\n")
		return w.Flush()
	})
}
