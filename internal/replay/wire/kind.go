// Package wire knows what providers' HTTP traffic looks like: which requests are
// model calls, whether a reply is whole, and what it says.
package wire

import (
	"cmp"
	"net/http"
	"regexp"
	"strings"

	"example.com/assay/internal/base/endpoint"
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
	Socket             // a model call over a websocket, gRPC or another two-way stream, which cannot be recorded
)

var (
	tokenPath = regexp.MustCompile(`(?i)/oauth2?(/v[\d.]+)?/token$|/msi/token/?$|/service-accounts/[^/]+/(token|identity)$` +
		`|/sts/v[\d.]+/issueToken$|:generate(Access|Id)Token$`)
	// telemetryPath counts only on a provider's host. Elsewhere it is the app's own collector.
	telemetryPath = regexp.MustCompile(`/(traces|telemetry|event_logging)(/|$)|/(v1|claude_code)/(logs|metrics)$`)
	socketPath    = regexp.MustCompile(`(^|/v1|/openai)/(realtime|responses)/?$|BidiGenerateContent|^/google\.(ai\.generativelanguage|cloud\.aiplatform)\.`)
)

// KindOf classifies a request. body is nil if [Readable] is false.
func KindOf(req *http.Request, body []byte) Kind {
	path, provider := req.URL.Path, IsProvider(hostOf(req))
	_, _, match := route(path)
	switch {
	case isTwoWay(req):
		if provider || match == certain || socketPath.MatchString(path) {
			return Socket
		}
		return Other
	case match == certain && req.Method == http.MethodPost:
		return Model
	case strings.HasSuffix(path, "/traces/ingest"), provider && req.Method == http.MethodPost && telemetryPath.MatchString(path):
		return Trace
	case tokenPath.MatchString(path), req.URL.Query().Has("grant_type"):
		return Token
	}
	has := fieldsOf(req.Header.Get("Content-Type"), body)
	switch {
	case has.grant:
		return Token
	case provider, looksUp(req.Method, path):
		return Model
	case req.Method != http.MethodPost:
		return Other
	case has.model && (has.input || match == possible):
		return Model
	case has.prompt:
		return Likely
	}
	return Other
}

// Readable reports whether a request's body can be read to its end before the
// request is sent, unlike that of a two-way stream or of a large upload.
func Readable(req *http.Request) bool {
	const small = 1 << 20
	size, contentType := req.ContentLength, mediaType(req.Header.Get("Content-Type"))
	switch {
	case isTwoWay(req):
		return false
	case req.Body == nil, req.Body == http.NoBody, 0 < size && size <= small:
		return true
	case contentType == "application/json", strings.HasSuffix(contentType, "+json"), IsProvider(hostOf(req)):
		return true
	case (contentType == formType || contentType == multipartType) && size <= endpoint.MaxReply:
		return true
	}
	_, _, match := route(req.URL.Path)
	return match == certain
}

// isTwoWay reports whether the reply may start before the request has ended.
func isTwoWay(req *http.Request) bool {
	contentType, upgrade := mediaType(req.Header.Get("Content-Type")), req.Header.Get("Upgrade")
	return upgrade != "" && upgrade != "h2c" || // Java offers h2c on ordinary requests
		strings.HasPrefix(contentType, "application/grpc") || strings.HasPrefix(contentType, "application/connect+") ||
		contentType == framedType
}

func hostOf(req *http.Request) string { return cmp.Or(req.URL.Host, req.Host) }

func mediaType(contentType string) string {
	name, _, _ := strings.Cut(contentType, ";")
	return strings.ToLower(strings.TrimSpace(name))
}

// MayBeOwn reports whether a request that looks like a model call could as well be for the
// app's own chat route, as neither its host nor its path is certainly a model API's.
func MayBeOwn(req *http.Request) bool {
	_, _, match := route(req.URL.Path)
	return match != certain && !strings.HasSuffix(req.URL.Path, "/v1/messages") && !IsProvider(hostOf(req))
}
