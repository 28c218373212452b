package text

import (
	"crypto/sha256"
	"encoding/hex"
)

// Digest returns the first size bytes of data's SHA-256, in hexadecimal.
func Digest[T ~string | ~[]byte](data T, size int) string {
	sum := sha256.Sum256([]byte(data))
	return hex.EncodeToString(sum[:size])
}
