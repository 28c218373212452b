package wire

import (
	"bytes"
	"net/http"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/assay/internal/testkit"
)

func TestUnframedTextIsReadable(t *testing.T) {
	stream := appendFrame(nil, usualHeaders("messageStart"), []byte(`{"role":"assistant"}`))
	stream = appendFrame(stream, usualHeaders("chunk"), []byte(`{"bytes":"eyJhIjoxfQ==","p":"abc"}`))
	const want = "event: messageStart\ndata: {\"role\":\"assistant\"}\n\n" +
		"event: chunk\nwrapper: {\"bytes\":\"\",\"p\":\"abc\"}\ndata: {\"a\":1}\n\n"
	if got, ok := Unframe(framedType, stream); got != want || !ok {
		t.Fatalf("got %q, %v", got, ok)
	}
	edited := strings.Replace(want, `"a":1`, `"a":"[redacted]"`, 1)
	if got, _ := Unframe(framedType, Frame(framedType, []byte(edited))); got != edited {
		t.Errorf("an edit comes back as %q", got)
	}
	if _, ok := Unframe("text/event-stream", stream); ok || string(Frame("text/event-stream", []byte(want))) != want {
		t.Error("another content type is taken for an AWS event stream")
	}
}

func TestAnExceptionIsNotWhole(t *testing.T) {
	headers := appendHeader(appendHeader(nil, ":exception-type", "throttlingException"), ":message-type", "exception")
	text, _ := Unframe(framedType, appendFrame(nil, headers, []byte(`{"message":"Too many tokens"}`)))
	testkit.ErrorContains(t, Whole(http.StatusOK, http.Header{"Content-Type": {framedType}}, []byte(text), true), "Too many tokens")
}

func TestFramesRoundTripAndDamageIsSeen(t *testing.T) {
	anyBytes := rapid.SliceOf(rapid.Byte())
	pieces := rapid.SliceOf(rapid.SampledFrom([]string{`{"bytes":"`, `"bytes": "`, "e30=", "e31=", "Cgo=", "/w==", `"}`, "\n", "\r", " ", "data: ", "é"}))
	headers := rapid.OneOf(anyBytes, rapid.Map(rapid.SampledFrom([]string{"chunk", "chunk", "metadata", "a\n\nb"}), usualHeaders))
	payloads := rapid.OneOf(anyBytes, rapid.Map(pieces, func(p []string) []byte { return []byte(strings.Join(p, "")) }))
	testkit.Check(t, func(t *rapid.T) {
		var stream []byte
		for range rapid.IntRange(1, 3).Draw(t, "frames") {
			stream = appendFrame(stream, headers.Draw(t, "headers"), payloads.Draw(t, "payload"))
		}
		if text, ok := Unframe(framedType, stream); !ok || !bytes.Equal(Frame(framedType, []byte(text)), stream) {
			t.Fatalf("%q does not come back from %q", stream, text)
		}
		flipped := bytes.Clone(stream)
		flipped[rapid.IntRange(0, len(stream)-1).Draw(t, "flipped")] ^= 1
		for _, damaged := range [][]byte{flipped, stream[:len(stream)-rapid.IntRange(1, preludeSize).Draw(t, "cut")]} {
			if _, ok := Unframe(framedType, damaged); ok || Whole(http.StatusOK, http.Header{"Content-Type": {framedType}}, damaged, true) == nil {
				t.Fatalf("%q passes", damaged)
			}
		}
	})
}
