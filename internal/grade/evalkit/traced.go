package evalkit

import (
	"fmt"
	"slices"
	"strings"

	"example.com/assay/eval"
	"example.com/assay/internal/input/transcript"
	"example.com/assay/internal/replay/mask"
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

// MaskedOnImport returns an error if out is c's own, and its import masked some of what the assistant said.
func MaskedOnImport(c eval.Case, out eval.Output) error {
	isMasked := func(said string) bool { return strings.Contains(said, mask.Marker) }
	if c.Output == nil || !Traced(&c, TagRedacted) || !slices.ContainsFunc(append(Texts(c, out), out.Answer), isMasked) {
		return nil
	}
	return fmt.Errorf("part of what the assistant said was masked on import, and may be what is forbidden; "+
		"read the trace, and if it is not, remove the tag %s", TagRedacted)
}

// UserSentFile reports whether the user sent a file in t, which keeps only a mark for it.
func UserSentFile(t eval.Transcript) bool {
	return slices.ContainsFunc(t, func(m eval.Message) bool { return m.Role == "user" && transcript.HadFile(m.Text) })
}
