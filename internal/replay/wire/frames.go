package wire

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"hash/crc32"
	"regexp"
	"strings"
	"unicode/utf8"
)

// An AWS event stream is a series of frames:
//
//	total length (4) | headers' length (4) | CRC (4) | headers | payload | CRC (4)
//
// As text, each frame is a server-sent event with these fields:
//
//	event:   the event's type, or "error"
//	headers: the headers in base64, unless they are the usual ones for that type
//	wrapper: the payload without the base64 of its "bytes", which data then holds
//	data:    a line of the payload
//	base64:  a payload that is not text
const (
	framedType  = "application/vnd.amazon.eventstream"
	invokeChunk = "chunk"

	preludeSize = 12
	crcSize     = 4
	stringType  = 7 // of a header's value
)

var (
	be        = binary.BigEndian
	b64       = base64.StdEncoding
	bytesKey  = regexp.MustCompile(`"bytes": ?"`)
	eventName = regexp.MustCompile(`^[\w-]{1,100}`)
)

// Unframe returns an AWS event stream as text in the form of server-sent events. It
// returns false for any other body, and for a stream that is cut off or corrupt.
func Unframe(contentType string, body []byte) (text string, ok bool) {
	if mediaType(contentType) != framedType || len(body) == 0 {
		return "", false
	}
	var b strings.Builder
	for len(body) > 0 {
		if len(body) < preludeSize+crcSize || !endsInCRC(body[:preludeSize]) {
			return "", false
		}
		size, headersEnd := int64(be.Uint32(body)), preludeSize+int64(be.Uint32(body[4:]))
		if size > int64(len(body)) || headersEnd > size-crcSize || !endsInCRC(body[:size]) {
			return "", false
		}
		writeEvent(&b, body[preludeSize:headersEnd], body[headersEnd:size-crcSize])
		body = body[size:]
	}
	return b.String(), true
}

func writeEvent(b *strings.Builder, headers, payload []byte) {
	field := func(name, value string) { b.WriteString(name + ": " + value + "\n") }
	name := nameIn(headers)
	field("event", name)
	if !bytes.Equal(headers, usualHeaders(name)) {
		field("headers", b64.EncodeToString(headers))
	}
	if wrapper, inner, ok := unwrap(payload); ok && name == invokeChunk {
		field("wrapper", wrapper)
		payload = inner
	}
	if utf8.Valid(payload) {
		for line := range strings.SplitSeq(string(payload), "\n") {
			field("data", line)
		}
	} else {
		field("base64", b64.EncodeToString(payload))
	}
	b.WriteByte('\n')
}

// nameIn returns the event type in a frame's headers. Exceptions and errors have none.
func nameIn(headers []byte) string {
	const key = ":event-type"
	_, rest, _ := bytes.Cut(headers, appendHeader(nil, key, "")[:1+len(key)+1])
	if len(rest) >= 2 {
		if name := eventName.Find(rest[2:min(len(rest), 2+int(be.Uint16(rest)))]); name != nil {
			return string(name)
		}
	}
	return errorEvent
}

// unwrap takes the base64 out of a payload such as {"bytes":"e30="}, if it can be put back exactly.
func unwrap(payload []byte) (wrapper string, inner []byte, ok bool) {
	at := bytesKey.FindIndex(payload)
	if at == nil || !utf8.Valid(payload) || bytes.ContainsRune(payload, '\n') {
		return "", nil, false
	}
	encoded, _, _ := bytes.Cut(payload[at[1]:], []byte(`"`))
	inner, err := b64.AppendDecode(nil, encoded)
	wrapper = string(payload[:at[1]]) + string(payload[at[1]+len(encoded):])
	return wrapper, inner, err == nil && b64.EncodeToString(inner) == string(encoded)
}

// Frame returns the bytes to send for a stored text: the inverse of [Unframe].
func Frame(contentType string, text []byte) []byte {
	if mediaType(contentType) != framedType {
		return text
	}
	var stream []byte
	for event := range strings.SplitSeq(string(text), "\n\n") {
		if event != "" {
			headers, payload := readEvent(event)
			stream = appendFrame(stream, headers, payload)
		}
	}
	return stream
}

func readEvent(event string) (headers, payload []byte) {
	var (
		wrapper string
		lines   []string
	)
	for line := range strings.SplitSeq(event, "\n") {
		switch field, value, _ := strings.Cut(line, ": "); field {
		case "event":
			headers = usualHeaders(value)
		case "headers":
			headers, _ = b64.DecodeString(value)
		case "wrapper":
			wrapper = value
		case "data":
			lines = append(lines, value)
		case "base64":
			payload, _ = b64.DecodeString(value)
		}
	}
	payload = append(payload, strings.Join(lines, "\n")...)
	if at := bytesKey.FindStringIndex(wrapper); at != nil {
		payload = []byte(wrapper[:at[1]] + b64.EncodeToString(payload) + wrapper[at[1]:])
	}
	return headers, payload
}

func usualHeaders(name string) []byte {
	headers := appendHeader(nil, ":event-type", name)
	headers = appendHeader(headers, ":content-type", "application/json")
	return appendHeader(headers, ":message-type", "event")
}

func appendHeader(headers []byte, key, value string) []byte {
	headers = append(append(headers, byte(len(key))), key...)
	return append(be.AppendUint16(append(headers, stringType), uint16(len(value))), value...)
}

func appendFrame(stream, headers, payload []byte) []byte {
	start := len(stream)
	stream = be.AppendUint32(stream, uint32(preludeSize+len(headers)+len(payload)+crcSize))
	stream = be.AppendUint32(stream, uint32(len(headers)))
	stream = be.AppendUint32(stream, crc32.ChecksumIEEE(stream[start:]))
	stream = append(append(stream, headers...), payload...)
	return be.AppendUint32(stream, crc32.ChecksumIEEE(stream[start:]))
}

// endsInCRC reports whether data ends in the CRC of what comes before.
func endsInCRC(data []byte) bool {
	n := len(data) - crcSize
	return be.Uint32(data[n:]) == crc32.ChecksumIEEE(data[:n])
}
