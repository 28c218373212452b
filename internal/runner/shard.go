package runner

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"hash/fnv"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/assay/internal/report"
	"example.com/assay/internal/text"
)

// Shard returns the share of each suite that a flag or ASSAY_SHARD asks for, or nil for all of it.
func Shard(flag string) (*report.Shard, error) {
	value := cmp.Or(flag, getenv("ASSAY_SHARD"))
	if value == "" {
		return nil, nil
	}
	i, n, _ := strings.Cut(value, "/")
	index, _ := strconv.Atoi(strings.TrimSpace(i))
	count, _ := strconv.Atoi(strings.TrimSpace(n))
	shard := &report.Shard{Index: index, Count: count}
	if !shard.Valid() {
		return nil, fmt.Errorf("--shard or ASSAY_SHARD: %q is not like 2/8; shards count from 1", value)
	}
	return shard, nil
}

// owns reports whether the case with this id falls to this run.
func (s *Suite) owns(id string) bool {
	return s.shard == nil || hashOf(id)%uint64(s.shard.Count) == uint64(s.shard.Index-1)
}

// hashOf picks shards and donors. Users' recordings of mutants depend on it.
func hashOf(id string) uint64 {
	h := fnv.New64a()
	h.Write([]byte(id))
	sum := h.Sum64()
	// FNV leaves ids that differ only at the end close together, so stir it.
	sum = (sum ^ sum>>33) * 0xff51afd7ed558ccd
	return sum ^ sum>>33
}

// describeShard gives the merge what it needs to tell that shards belong
// together. files are those that the dataset was read from.
func (s *Suite) describeShard(files []string) error {
	if s.shard == nil {
		return nil
	}
	h := sha256.New()
	for _, path := range files {
		if err := text.HashFile(h, path); err != nil {
			return err
		}
	}
	for _, c := range s.cases {
		fmt.Fprintln(h, c.ID, c.Grading.Mode, c.Trials)
	}
	for _, c := range s.cfg.Cases {
		fmt.Fprintln(h, c.Evaluators)
	}
	fmt.Fprintf(h, "%v %q\n", s.cfg.Evaluators, s.cfg.Filter)
	err := json.MarshalWrite(h, []any{s.cfg.Cases, s.baseline}, json.Deterministic(true), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	s.shard.Commit, s.shard.CICommit = commits(s.cfg.Root)
	s.shard.Cases, s.shard.Digest = len(s.cases), fmt.Sprintf("%.12x", h.Sum(nil))
	return err
}
