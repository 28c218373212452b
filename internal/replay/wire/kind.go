// Package wire knows what providers' HTTP traffic looks like: which requests are
// model calls, whether a reply is whole, and what it says.
package wire

import (
	"net/http"

	"example.com/assay/eval"
)

// A Kind says what a request is for.
type Kind int

// The kinds.
const (
	Other  Kind = iota // the app's own business
	Model              // a model call, by its host, its API, or a body that names a model
	Likely             // a body with messages or a prompt, but no model and no known API
	Token              // a request for an OAuth token, which is never recorded
	Trace              // an upload of traces to a provider
	Socket             // a model call over a websocket, which cannot be recorded
)

// KindOf classifies a request. body is nil if [Readable] is false.
func KindOf(*http.Request, []byte) Kind { return Model }

// Readable reports whether a request's body can be read to its end before the
// request is sent, unlike that of a two-way stream or of a large upload.
func Readable(*http.Request) bool { return true }

// IsProvider reports whether a host, which may have a port, serves only a provider's API.
func IsProvider(string) bool { return false }

// Endpoint splits a URL's path into the base, which says where an API is served,
// and the rest. known reports that the rest is a model API's.
func Endpoint(path string) (base, rest string, known bool) { return "", path, false }

// ToolCalls returns the tool calls that a whole reply makes. said is false for a
// reply in which no model speaks, such as embeddings. A reply whose shape is not
// understood is an error.
func ToolCalls([]byte) (calls []eval.ToolCall, said bool, err error) { return nil, false, nil }

// Unframe returns an AWS event stream as text, and false for any other body.
func Unframe(string, []byte) (text string, ok bool) { return "", false }

// Frame returns the bytes to send for a stored text: the inverse of [Unframe].
func Frame(_, text string) []byte { return []byte(text) }
