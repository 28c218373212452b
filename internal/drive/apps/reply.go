package apps

import (
	"bytes"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"example.com/assay/internal/base/text"
)

var (
	// eventStream matches server-sent events, and the data stream of the Vercel AI SDK.
	eventStream = text.LazyRegexp(`\A\s*((:.*|(id|retry): ?\S+)\r?\n\s*)*(data: ?[{\["]|data:.*\s+data:|event: ?[\w.-]+\r?\n|[0-9a-f]:["{\[].*\n[0-9a-f]:["{\[])`)
	webPage     = text.LazyRegexp(`(?is)\A\s*(<\?xml[^>]*>\s*|<!--.*?-->\s*)*<(!doctype html|html|head|body)[\s>]`)
	webContent  = text.LazyRegexp(`(?i)<(form|input|button|script|meta|title|h1)[\s>]`)
)

var errStream = errors.New("it answered with a stream, whose raw events cannot be graded; " +
	"have it give the whole answer, or for a service say where the text is in each event, as in http: {stream: $.delta}")

// replyText returns a service's reply as UTF-8. It returns an error for a stream
// or a web page, which is not an answer.
func replyText(header http.Header, body []byte, format string) ([]byte, error) {
	mediaType, params, _ := mime.ParseMediaType(header.Get("Content-Type"))
	switch {
	case strings.Contains(mediaType, "stream") && mediaType != "application/octet-stream", strings.HasSuffix(mediaType, "ndjson"), strings.HasSuffix(mediaType, "jsonl"),
		header.Get("X-Vercel-AI-Data-Stream") != "", eventStream().Match(body):
		return nil, errStream
	case webPage().Match(body) && (format != "text" || bytes.Contains(bytes.ToLower(body), []byte("password"))),
		mediaType == "text/html" && format != "text" && webContent().Match(body):
		return nil, errors.New("it answered with a web page, as a login or a gateway does; check the url and its headers, or set format: text if the page is the answer")
	}
	switch charset := strings.ToLower(params["charset"]); charset {
	case "", "utf-8", "utf8", "us-ascii", "ascii":
		return body, nil
	case "iso-8859-1", "latin1", "latin-1", "windows-1252": // on the web these all mean Windows-1252
		if utf8.Valid(body) { // many servers declare it by default, and send UTF-8
			return body, nil
		}
		return charmap.Windows1252.NewDecoder().Bytes(body)
	default:
		return nil, fmt.Errorf("it answered in the character set %q; have it send UTF-8", charset)
	}
}
