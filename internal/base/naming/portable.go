package naming

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"example.com/assay/internal/base/wording"
)

// Portable turns an id into a name that is valid as a subtest name and as a file
// name on every system. Two ids can map to names that are equal, or equal under
// [Fold]; callers must reject such pairs.
func Portable(id string) string {
	name := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || r == '-' || r == '.' {
			return r
		}
		return '_'
	}, norm.NFC.String(id))
	if len(name) > 100 {
		sum := sha256.Sum256([]byte(id))
		name = fmt.Sprintf("%s-%x", strings.TrimSuffix(wording.Clip(name, 80), "…"), sum[:6])
	}
	if stem, _, _ := strings.Cut(name, "."); stem == "" || isDevice(stem) {
		name = "_" + name
	}
	if strings.HasSuffix(name, ".") {
		name += "_"
	}
	return name
}

// isDevice reports whether Windows reserves the name.
func isDevice(name string) bool {
	if len(name) > 4 {
		return false
	}
	switch strings.TrimRight(strings.ToLower(name), "0123456789") {
	case "con", "prn", "aux", "nul":
		return len(name) == 3
	case "com", "lpt":
		return len(name) == 4
	}
	return false
}

// FileKey is equal for two names that would share a file, on a disk that ignores letter case.
func FileKey(name string) string { return Fold(Portable(name)) }
