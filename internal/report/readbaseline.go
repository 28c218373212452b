package report

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/assay/internal/base/disk"
	"example.com/assay/internal/base/spool"
	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/wording"
	"example.com/assay/policy"
)

const baselineRemedy = "restore it from version control, or delete it and write it again"

// ReadBaseline returns a suite's baseline, or nil if it has none. It puts the answers in old.
func ReadBaseline(root, suite string, old *OldAnswers) (Baseline, error) {
	pos := strict.Pos{File: BaselinePath(suite)}
	f, err := disk.Open(filepath.Join(root, pos.File))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, strict.FileError(pos.File, err)
	}
	defer f.Close()
	var file struct {
		Version int      `json:"version"`
		Cases   Baseline `json:"cases"`
	}
	entries := json.UnmarshalFromFunc(func(dec *jsontext.Decoder, e *Entry) error {
		var stored storedEntry
		if err := json.UnmarshalDecode(dec, &stored); err != nil {
			return err
		}
		*e = Entry{stored.Outcome, stored.Scores, old.add(stored.answers())}
		return nil
	})
	switch err := json.UnmarshalRead(f, &file, json.WithUnmarshalers(entries)); {
	case file.Version > baselineVersion:
		return nil, pos.TooNew(file.Version, baselineVersion)
	case err != nil:
		return nil, unreadable(root, pos, err)
	case file.Version < 1 || len(file.Cases) == 0:
		return nil, pos.Errorf("it is not a baseline; %s", baselineRemedy)
	}
	for id, entry := range file.Cases {
		if entry == nil || entry.Outcome == policy.Invalid {
			return nil, pos.Errorf("the case %s has no outcome; %s", wording.Quote(id), baselineRemedy)
		}
	}
	return file.Cases, nil
}

// unreadable reads a baseline again, to give the line and the cause of an error in decoding it.
func unreadable(root string, pos strict.Pos, cause error) error {
	data, err := disk.ReadFile(filepath.Join(root, pos.File))
	if err != nil {
		return strict.FileError(pos.File, err)
	}
	if err = strict.JSONError(pos, data, 0, cause); errors.Is(err, strict.ErrConflict) {
		return fmt.Errorf("%w, restore it from version control, or write it again with -update-baseline", err)
	}
	return fmt.Errorf("%w; %s", err, baselineRemedy)
}

// OldAnswers holds a baseline's answers by their digest, on disk once they are large. Its zero
// value is empty. Once it is filled, it is safe for concurrent use.
type OldAnswers struct {
	small map[string][]Answer
	size  int
	spill *spool.File
	large map[string]spool.Extent
}

// inMemory is how many bytes of old answers are kept out of the spool.
const inMemory = 1 << 20

func (o *OldAnswers) add(answers []Answer) (digest string) {
	if digest = DigestOf(answers); digest == "" {
		return ""
	}
	if o.small == nil {
		o.small, o.large = map[string][]Answer{}, map[string]spool.Extent{}
	}
	if o.spill != nil {
		data, _ := json.Marshal(answers) // they were decoded from JSON
		o.large[digest] = o.spill.Put(data)
		return digest
	}
	o.small[digest] = answers
	if o.size += len(answers) * len(answers[0].Text); o.size > inMemory {
		o.spill, _ = spool.New("") // if it cannot be made, they stay in memory
		o.size = 0
	}
	return digest
}

// Get returns the answers that an entry stands for.
func (o *OldAnswers) Get(e *Entry) (answers []Answer, _ error) {
	if answers, ok := o.small[e.AnswerDigest]; ok {
		return answers, nil
	}
	data, err := o.spill.Get(o.large[e.AnswerDigest], nil)
	if err != nil {
		return nil, fmt.Errorf("cannot read back its answer in the baseline: %w", err)
	}
	return answers, json.Unmarshal(data, &answers)
}
