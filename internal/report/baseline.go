package report

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/assay/internal/base/disk"
	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/replay/golden"
	"example.com/assay/policy"
)

// baselineVersion is the format version of the files that users keep in baselines/.
// Version 1 has no answers.
const baselineVersion = 2

// A Baseline holds each case's result in an earlier run, by id.
type Baseline map[string]*Entry

// An Entry is one case in a baseline.
type Entry struct {
	Outcome policy.Outcome     `json:"outcome"`
	Scores  map[string]float64 `json:"scores,omitzero"`
	// AnswerDigest is as in a [Summary]. It is empty if the baseline has no answer.
	AnswerDigest string `json:"answer_digest,omitzero"`
}

// A storedEntry is a case in a baseline's file. It has no digest, which a merge in git could leave stale.
type storedEntry struct {
	Outcome policy.Outcome     `json:"outcome"`
	Scores  map[string]float64 `json:"scores,omitzero"`
	storedAnswer
	// Others are the answers of the trials that differ from the first.
	Others []storedAnswer `json:"other_answers,omitzero"`
}

type storedAnswer struct {
	Text     *golden.Lines `json:"answer,omitzero"`
	Checksum string        `json:"checksum,omitzero"`
}

func (e *storedEntry) answers() (list []Answer) {
	for _, a := range append([]storedAnswer{e.storedAnswer}, e.Others...) {
		if a.Text != nil {
			list = append(list, Answer{Text: string(*a.Text), Checksum: a.Checksum})
		}
	}
	return list
}

// BaselinePath returns the path of a suite's baseline, relative to the package's folder.
func BaselinePath(suite string) string {
	return path.Join("baselines", naming.Portable(suite)+".baseline.json")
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
	case s.Variant.Compared():
		return ErrNoCases
	case len(s.Problems) > 0:
		return errors.New("the run is not complete; mend that first")
	case s.Shard != nil:
		return errors.New("the run is one shard; merge them all, and give that report to assay baseline")
	case s.Filtered:
		return errors.New("the run was filtered; run the whole suite")
	case s.Unmeasured() > 0:
		return fmt.Errorf("%s went unmeasured; mend that first", wording.Count(s.Unmeasured(), "case"))
	case s.Total+len(s.KnownFailures) == 0:
		return ErrNoCases
	}
	return nil
}

// WriteBaseline stores the suite as its own baseline. The outcome, the ratings and each line of
// the answer get a line, so that git shows what changed and merges changes to different cases.
func (s *Suite) WriteBaseline(root string) error {
	if err := s.CanBeBaseline(); err != nil {
		return err
	}
	cases := s.ofApp()
	slices.SortFunc(cases, func(a, b *Case) int { return cmp.Compare(a.ID, b.ID) })
	return disk.Write(filepath.Join(root, BaselinePath(s.Family())), func(out io.Writer) error {
		w := bufio.NewWriter(out)
		fmt.Fprintf(w, "{\n  \"version\": %d,\n  \"cases\": {", baselineVersion)
		separator := ""
		for _, c := range cases {
			key, keyErr := json.Marshal(c.ID)
			entry, err := c.entry()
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

// entry returns the case's [storedEntry] as JSON.
func (c *Case) entry() ([]byte, error) {
	texts, err := c.Texts()
	if err != nil {
		return nil, err
	}
	e := storedEntry{Outcome: c.Outcome(), Scores: c.Scores}
	for i, a := range distinct(texts.Answers) {
		if stored := (storedAnswer{new(golden.Lines(a.Text)), a.Checksum}); i == 0 {
			e.storedAnswer = stored
		} else {
			e.Others = append(e.Others, stored)
		}
	}
	return json.Marshal(e, caseOptions, jsontext.WithIndent("  "), jsontext.WithIndentPrefix("    "))
}
