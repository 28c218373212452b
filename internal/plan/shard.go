package plan

import (
	"crypto/sha256"
	"fmt"
	"hash/fnv"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/assay/internal/base/disk"
)

// Owns reports whether the case with this id belongs to this run's shard.
func (s *Suite) Owns(id string) bool {
	return s.Shard == nil || hashOf(id)%uint64(s.Shard.Count) == uint64(s.Shard.Index-1)
}

// hashOf assigns cases to shards and orders them for swap mutants. Changing it
// invalidates users' recordings of mutants.
func hashOf(id string) uint64 {
	h := fnv.New64a()
	h.Write([]byte(id))
	sum := h.Sum64()
	// FNV gives similar hashes to ids that differ only at the end, so mix the bits.
	sum = (sum ^ sum>>33) * 0xff51afd7ed558ccd
	return sum ^ sum>>33
}

// describeShard fills in the digest, commit and case count with which a merge
// checks that shards belong together.
func (s *Suite) describeShard() error {
	if s.Shard == nil {
		return nil
	}
	s.Shard = new(*s.Shard) // copy it, as the run's other suites share the pointer
	h := sha256.New()
	for _, path := range s.Files {
		if err := disk.HashFile(h, path); err != nil {
			return err
		}
	}
	for _, c := range s.Cases {
		fmt.Fprintln(h, c.ID, c.Grading.Mode, c.Trials)
		for _, file := range c.Attached {
			fmt.Fprintln(h, file.SHA256)
		}
	}
	inGo := slices.Clone(s.Code.Cases)
	for i, c := range inGo {
		fmt.Fprintln(h, c.Evaluators)
		inGo[i].Attachments = nil // their paths may differ between machines
	}
	fmt.Fprintf(h, "%v %q\n", s.Code.Evaluators, s.Filter)
	if s.simulator != nil {
		fmt.Fprintln(h, s.simulator.Config.Model)
	}
	err := json.MarshalWrite(h, []any{inGo, s.Baseline, s.Labels}, json.Deterministic(true), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	s.Shard.Commit, s.Shard.CICommit = commits(s.Root)
	s.Shard.Cases, s.Shard.Digest = len(s.Cases), fmt.Sprintf("%.12x", h.Sum(nil))
	return err
}
