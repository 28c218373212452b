// Package golden reads and writes recordings, the files that users keep in git.
//
// A [Folder] has a [File] for each case. Three things keep the files small:
//
//   - A request is stored as its difference from an earlier one in the file (delta.go).
//   - A stream or a vector is stored in parts, from which its bytes are rebuilt (parts.go).
//   - Text that many files repeat moves to a file of its own (share.go).
//
// A call is matched by its key alone. Its request is kept for people and for diffs.
package golden

import (
	"example.com/assay/internal/base/text"
	"example.com/assay/llm"
)

// version is the format that is written. Format 1 is read too.
const version = 2

// Suffix ends the name of each case's file.
const Suffix = ".golden.json"

// A File is the recording of one case.
type File struct {
	Case string
	// Datasets lists the datasets that have recorded the case. It is empty in format 1.
	Datasets []string
	// JudgedWithoutTools reports that the judge was not shown the tool calls in the
	// app's replies, as it never was in format 1.
	JudgedWithoutTools bool
	Calls              []*Call
	// Mended reports that the file on disk has conflict markers. Calls has both sides' calls.
	Mended bool
	// Size is how many bytes of requests and replies it had when it was read.
	Size int

	folder    *Folder
	skimmedID string  // the id under which [Folder.Skim] read it, until its requests are read too
	read      []*Call // the calls whose requests are not yet expanded, in the file's order
	recent    recent  // the last few requests that were set
}

// A Call is one request and its reply.
type Call struct {
	// By names the caller.
	By     string `json:"by"`
	Trial  int    `json:"trial,omitzero"`
	Sample int    `json:"sample,omitzero"`
	Host   string `json:"host,omitzero"`
	// Key is the [Key] of the request.
	Key string `json:"-"`
	// Former reports that the request is in the form that format 1 gave it, which leaves out more.
	Former bool `json:"format_1,omitzero"`
	// Inherited marks a call that is not a model's, and is replayed only because format 1 recorded it.
	Inherited bool `json:"inherited,omitzero"`
	// Checksum is a hash of the request before redaction. It is set only if redaction changed it.
	Checksum string `json:"checksum,omitzero"`
	Reply    Reply  `json:"-"`
	Outcome  `json:"-"`

	request request
}

// An Outcome is what is known of a reply beside its content.
type Outcome struct {
	// Masked reports that masking hid part of what the app's model said. An explicit
	// false means that the model itself wrote text that looks like a mask.
	Masked *bool `json:"masked,omitzero"`
	// Restore says which of the request's masked texts stands behind each mask in the reply.
	Restore []int     `json:"restore,omitzero"`
	Usage   llm.Usage `json:"usage,omitzero"`

	DurationMS int64 `json:"duration_ms"`
	// OverlapMS is the part of the duration during which an earlier call of the app
	// was still running. That part adds nothing to the app's latency.
	OverlapMS int64 `json:"overlap_ms,omitzero"`
	// Order numbers the app's calls, from 1, if it talked to models at once.
	Order int `json:"order,omitzero"`
}

// Key returns the digest that identifies a request, which is compact JSON.
func Key(request []byte) string { return text.Digest(request, 12) }
