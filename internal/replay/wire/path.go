package wire

import (
	"net/http"
	"regexp"
	"strings"
	"sync"
)

// A match says how sure it is that a path is a model API's.
type match int

const (
	none     match = iota
	possible       // an app could have such a route of its own
	certain
)

// Pieces of the patterns below.
const (
	version    = `/v\d+(?:(?:alpha|beta)\d*)?(?:/openai)?`
	vertexBase = `(?:/projects/[^/]+/locations/[^/]+)?`

	chatPaths   = `/(?:chat|fim|agents)/completions`
	openAIPaths = `/(?:completions|responses(?:/compact|/input_tokens)?|embeddings|moderations|rerank` +
		`|audio/(?:speech|transcriptions|translations)|images/(?:generations|edits|variations))`
	googleVerbs = `:(?:(?:streamG|batchG|g)enerateContent|(?:batchE|e)mbedContents?|(?:count|compute)Tokens` +
		`|(?:streamR|r)awPredict|predict(?:LongRunning)?)`
	bedrockVerbs = `/(?:converse(?:-stream)?|invoke(?:-with-(?:response|bidirectional)-stream)?|count-tokens)`
	deployment   = `/(?:deployments|engines|serving-endpoints|endpoints)/`
)

// routes are tried in order. The group in each is the API's own path.
var routes = []struct {
	match   match
	pattern *regexp.Regexp
}{
	{certain, regexp.MustCompile(`(?:/endpoints/openapi)?(` + strings.Join([]string{
		chatPaths,
		deployment + `[^/]+(?:` + chatPaths + `|/invocations(?:-response-stream)?)`,
		`/(?:deployments|engines)/[^/]+` + openAIPaths,
		`(?:/publishers/[^/]+)?/(?:models|tunedModels|endpoints)/[^/]+` + googleVerbs,
		`/model/.+` + bedrockVerbs, // an ARN has slashes
		`/messages/count_tokens`,
		`/responses/resp_.+`,
	}, "|") + `)/?$`)},
	{certain, regexp.MustCompile(version + `(` + openAIPaths + `)/?$`)},
	{possible, regexp.MustCompile(`(` + openAIPaths + `|/api/(?:chat|generate|embed|embeddings|show|tags))/?$`)},
	{possible, regexp.MustCompile(version + `(/messages)/?$`)},
	// What comes before a common noun may say whose it is, as in /threads/7/messages, so only a version ends the base.
	{possible, regexp.MustCompile(`(?:^|` + version + vertexBase + `)(/(?:chat|embed|generate|tokenize|` +
		`(?:messages|interactions|models|files|batches|threads|assistants|conversations|vector_stores|cachedContents)(?:/.+)?))/?$`)},
	{none, regexp.MustCompile(version + vertexBase + `(/.*)$`)},
}

// A routed is a path's place among the routes: where the API's own path starts.
type routed struct {
	at    int
	match match
}

// recent holds the places of the last few paths, as an app makes thousands of calls to each.
var recent = struct {
	sync.Mutex
	paths map[string]routed
}{paths: map[string]routed{}}

func route(path string) (base, rest string, _ match) {
	recent.Lock()
	defer recent.Unlock()
	r, ok := recent.paths[path]
	if !ok {
		if len(recent.paths) >= 64 {
			clear(recent.paths)
		}
		r = search(path)
		recent.paths[path] = r
	}
	return path[:r.at], path[r.at:], r.match
}

func search(path string) routed {
	for _, r := range routes {
		if at := r.pattern.FindStringSubmatchIndex(path); at != nil {
			return routed{at[2], r.match}
		}
	}
	return routed{0, none}
}

// Endpoint splits a URL's path into the base, which says where an API is served,
// and the rest. known reports that the rest is a model API's. If it is not, the
// base ends after the first version, such as /v1, or is empty.
//
// A base can name a model, as in /models/NAME/v1; see [ModelIn].
func Endpoint(path string) (base, rest string, known bool) {
	base, rest, match := route(path)
	return base, rest, match != none
}

var (
	modelList      = regexp.MustCompile(version + `/models/?$`)
	storedResponse = regexp.MustCompile(`/responses/resp_`)
)

// looksUp reports whether a request is for the list of models or a stored response, and so has no body to go by.
func looksUp(method, path string) bool {
	return (method == http.MethodGet || method == "") && modelList.MatchString(path) || storedResponse.MatchString(path)
}

var (
	bedrockModel = regexp.MustCompile(`/model/(.+)` + bedrockVerbs + `/?$`)
	action       = regexp.MustCompile(`(?:` + chatPaths + `|` + openAIPaths + `|` + googleVerbs + `|/messages)/?$`)
	// Hugging Face's names have a slash, so a name under /models runs up to a version.
	namedModel = regexp.MustCompile(deployment + `([^/]+)|/(?:models|tunedModels)/(.+?)(?:` + version + `(?:/.*)?|/)?$`)
)

// ModelIn returns the model or deployment that a URL's path names, or "".
func ModelIn(path string) string {
	if !strings.Contains(path, "/model/") && !strings.Contains(path, "s/") {
		return "" // most paths need no search
	}
	if m := bedrockModel.FindStringSubmatch(path); m != nil {
		return m[1]
	}
	m := namedModel.FindStringSubmatch(action.ReplaceAllLiteralString(path, ""))
	if m == nil || m[1] == "openapi" { // Vertex's endpoint for every model
		return ""
	}
	return m[1] + m[2]
}
