package endpoint

import (
	"bytes"
	"fmt"
	"io"
)

// MaxReply is the largest reply, in bytes, accepted from a program, a service or a provider.
const MaxReply = 32 << 20

// ErrLongReply is the error for a reply larger than [MaxReply].
var ErrLongReply = fmt.Errorf("the reply is over the limit of %d MiB; look for a loop or a stream that never ends", MaxReply>>20)

// ReadReply reads all of r, or returns [ErrLongReply].
func ReadReply(r io.Reader) ([]byte, error) {
	const step = 1 << 20 // read in chunks, as one growing buffer would take several times the limit
	var parts [][]byte
	for size := 0; ; {
		part, err := io.ReadAll(io.LimitReader(r, step))
		switch size += len(part); {
		case size > MaxReply:
			return nil, ErrLongReply
		case len(part) == step && err == nil:
			parts = append(parts, part)
		case parts == nil:
			return part, err
		default:
			return bytes.Join(append(parts, part), nil), err
		}
	}
}

// IsStream reports whether a body is made of server-sent events. Blank lines,
// comments and other fields may come before the first.
func IsStream(body []byte) bool {
	for body = bytes.TrimPrefix(body, []byte("\uFEFF")); ; {
		body = bytes.TrimLeft(body, "\r\n")
		starts := func(field string) bool { return bytes.HasPrefix(body, []byte(field)) }
		if starts("data:") || starts("event:") {
			return true
		}
		if !starts(":") && !starts("id:") && !starts("retry:") {
			return false
		}
		_, body, _ = bytes.Cut(body, []byte("\n"))
	}
}
