package strict

import (
	"bytes"
	"errors"
	"strings"
)

// ErrConflict is the error for a line that [IsConflictMarker] matches.
var ErrConflict = errors.New("git has left a conflict marker here; finish the merge")

// IsConflictMarker reports whether a line opens or closes a conflict that git could not merge.
func IsConflictMarker(line string) bool {
	marker, _, _ := strings.Cut(line, " ")
	return (marker == "<<<<<<<" || marker == ">>>>>>>") && !strings.Contains(line, "\n")
}

// findConflict returns an error at the first conflict marker in data, which starts at pos.
func findConflict(pos Pos, data []byte) error {
	if !bytes.Contains(data, []byte("<<<<<<<")) && !bytes.Contains(data, []byte(">>>>>>>")) {
		return nil
	}
	pos.Line = max(pos.Line, 1)
	for line := range bytes.Lines(data) {
		if IsConflictMarker(strings.Trim(string(line), "\r\n\uFEFF")) {
			return pos.Errorf("%w", ErrConflict)
		}
		pos.Line++
	}
	return nil
}
