package strict

import (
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
