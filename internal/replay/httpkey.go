package replay

import (
	"cmp"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/assay/internal/base/text"
	"example.com/assay/internal/replay/cost"
	"example.com/assay/internal/replay/mask"
	"example.com/assay/internal/replay/wire"
)

// An httpRequest is the recording key of an app's call: all that can change the reply,
// and no credential. The host is kept beside it.
type httpRequest struct {
	Method string `json:"method"`
	// Base is what the base URL's path says of which model answers.
	Base    string            `json:"base,omitzero"`
	Path    string            `json:"path"`
	Query   string            `json:"query,omitzero"`
	Headers map[string]string `json:"headers,omitzero"`
	httpBody
}

func (k httpRequest) encode() ([]byte, error) {
	// Masking can make two keys of an object the same.
	return json.Marshal(k, json.Deterministic(true), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}

// httpCall returns the call for a request whose body has been read.
func (t *Tape) httpCall(r request) *call {
	t.Masks.Secrets.AddRequest(r.Request)
	c := newCall(cost.App, "")
	c.Host, c.toModel = t.Masks.Normalized(strings.ToLower(r.URL.Host)), r.toModel()
	method := cmp.Or(r.Method, http.MethodGet)
	present := func(k keyText) ([]byte, error) {
		body, model := bodyKey(r, k, t.Masks.Secrets, false)
		c.model = cmp.Or(model, wire.ModelIn(r.URL.Path))
		base, path := pathKey(r, c.model != "")
		return httpRequest{method, k.of(base), k.of(path), t.queryKey(r, k), headerKey(r.Header, k), body}.encode()
	}
	former := func(path string) keyBuilder {
		return func(k keyText) ([]byte, error) {
			body, _ := bodyKey(r, k, t.Masks.Secrets, true)
			return httpRequest{Method: method, Path: k.of(versioned.ReplaceAllString(path, "/")), Query: formerQueryKey(r.Request, k), httpBody: body}.encode()
		}
	}
	// Format 1 saw only what followed a program's base URL.
	_, rest, _ := wire.Endpoint(r.URL.Path)
	_ = t.setKey(c, present, former(r.URL.Path), former(rest)) // nothing in it can fail
	return c
}

var (
	// versioned matches a path up to its version, such as /openai/v1/.
	versioned = regexp.MustCompile(`^.*?/v\d+((alpha|beta)\d*)?(/openai)?/`)
	version   = regexp.MustCompile(`/v\d+((alpha|beta)\d*)?\b`)
)

// pathKey splits a model call's path, so that the call replays under another base URL.
// Of the base it keeps what may choose the model, which is all of it if none is named.
func pathKey(r request, named bool) (base, path string) {
	if !r.toModel() {
		return "", r.URL.Path
	}
	base, path, _ = wire.Endpoint(r.URL.Path)
	if named || len(r.body) == 0 {
		return wire.ModelIn(base), path
	}
	return version.ReplaceAllString(base, ""), path
}

// queryKey returns a query without its credentials. A value that may or may not be one,
// such as that of issue_key, is replaced by a hash, so that it counts and cannot leak.
func (t *Tape) queryKey(r request, k keyText) string {
	query := url.Values{}
	for pair := range strings.SplitSeq(r.URL.RawQuery, "&") { // url.ParseQuery would drop a pair that has a semicolon
		name, value, _ := strings.Cut(pair, "=")
		switch name, value = unescape(name), unescape(value); {
		case pair == "":
		case !mask.IsSecretName(name) && !mask.IsCredential(name):
			query.Add(k.mask(name), k.of(value))
		case value != "" && t.store.Masks.Secrets.Scrub(value) == value && (!mask.IsCredential(name) || !r.toModel() && mayBeData(name, value)):
			query.Add(name, "sha256-"+text.Digest(k.normalize(value), 6))
		}
	}
	return query.Encode()
}

// mayBeData reports whether a parameter that has a credential's name is too short for one, as in key=PROJ-1.
func mayBeData(name, value string) bool { return isBareWord(name) && len(value) < 16 }

func unescape(s string) string {
	if plain, err := url.QueryUnescape(s); err == nil {
		return plain
	}
	return s
}

// decisive reports whether a header, named in small letters, chooses a model, a deployment or a beta feature.
func decisive(name string) bool {
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '-' || r == '_' }) {
		switch word {
		case "model", "models", "deployment", "beta", "betas", "provider", "config":
			return true
		}
	}
	return false
}

func headerKey(header http.Header, k keyText) (key map[string]string) {
	for name, values := range header {
		if name = strings.ToLower(name); decisive(name) && !mask.IsSecretName(name) {
			// Some SDKs list their betas in any order.
			parts := strings.FieldsFunc(strings.Join(values, ","), func(r rune) bool { return r == ',' || r == ' ' })
			text.Sort(parts)
			set(&key, name, k.of(strings.Join(parts, ",")))
		}
	}
	return key
}
