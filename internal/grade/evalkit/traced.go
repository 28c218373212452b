package evalkit

import (
	"slices"

	"example.com/assay/eval"
	"example.com/assay/internal/input/transcript"
)

// TraceKey is the key in a case's metadata that names the trace that it was imported from.
const TraceKey = "trace_id"

// The tags that say what such a case lacks.
const (
	TagFailed     = "failed"     // the run ended in an error
	TagRedacted   = "redacted"   // some of its text is masked
	TagAttachment = "attachment" // the question came with a file, which the case lacks
)

// Traced reports whether c was imported from a trace, and still has the tag that it got then.
func Traced(c *eval.Case, tag string) bool {
	return slices.Contains(c.Tags, tag) && c.Metadata[TraceKey] != ""
}

// UserSentFile reports whether the user sent a file in t, which keeps only a mark for it.
func UserSentFile(t eval.Transcript) bool {
	return slices.ContainsFunc(t, func(m eval.Message) bool { return m.Role == "user" && transcript.HadFile(m.Text) })
}
