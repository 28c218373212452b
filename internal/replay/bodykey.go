package replay

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"mime"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/replay/golden"
	"example.com/assay/internal/replay/mask"
)

// An httpBody is a request's body in a recording key.
type httpBody struct {
	JSON   jsontext.Value `json:"json,omitzero"`
	Text   golden.Lines   `json:"text,omitzero"`
	SHA256 string         `json:"sha256,omitzero"` // of a body that is not text
}

// bodyKey returns a body's key, as it is now or as it was in format 1, and the model that it
// names. It adds the credentials in the body to secrets.
func bodyKey(r request, k keyText, secrets *mask.Secrets, former bool) (key httpBody, model string) {
	body := r.body
	mediaType, params, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	if params["boundary"] != "" {
		body = bytes.ReplaceAll(body, []byte(params["boundary"]), []byte("boundary"))
	}
	root, err := new(strict.JSONParser).Parse(strict.Pos{}, body)
	switch {
	case err == nil:
		if named := root.Get("model"); named != nil {
			model = named.Value
		}
		if former {
			k = keyText{mask: func(s string) string { return s }, normalize: k.of} // it masked only strings
			k.canonical(&root, "", map[string]string{})
		} else {
			k.canonicalBody(&root, r.toModel(), secrets)
		}
		key.JSON = root.AppendJSON(make([]byte, 0, len(body)+len(body)/8))
	case !utf8.Valid(body):
		key.SHA256 = text.Digest(body, sha256.Size)
	case mediaType == "application/x-www-form-urlencoded" && !former && bytes.IndexByte(body, '=') > 0:
		key.Text = golden.Lines(formKey(string(body), k, secrets))
	default:
		key.Text = golden.Lines(k.of(string(body)))
	}
	return key, model
}

// canonicalBody rewrites a whole JSON body. Only a model call has a conversation, in
// which ids are the provider's and no field is a credential of the request's.
func (k keyText) canonicalBody(root *strict.Node, toModel bool, secrets *mask.Secrets) {
	isTalk := func(n *strict.Node) bool { return toModel && talkKeys[n.Key] }
	root.Items = slices.DeleteFunc(root.Items, func(n strict.Node) bool {
		return n.Key == cacheHint || takeCredential(&n, "", secrets)
	})
	for i := range root.Items {
		if item := &root.Items[i]; !isTalk(item) {
			takeCredentials(item, secrets)
			sortTools(item)
		}
	}
	if root.Kind != strict.Map {
		k.canonical(root, "", nil)
		return
	}
	k.sortKeys(root)
	ids := map[string]string{}
	for i := range root.Items {
		if item := &root.Items[i]; isTalk(item) {
			k.canonical(item, item.Key, ids)
		} else {
			k.canonical(item, item.Key, nil)
		}
	}
}

// sortTools orders the tools that a request declares by name. Genkit lists them in another order on each run.
func sortTools(n *strict.Node) {
	name := func(tool *strict.Node) string { return tool.At("function").At("toolSpec").At("name").Value }
	switch n.Key {
	case "tools", "functionDeclarations", "function_declarations":
		slices.SortStableFunc(n.Items, func(a, b strict.Node) int { return cmp.Compare(name(&a), name(&b)) })
	case "toolConfig", "":
	default:
		return
	}
	for i := range n.Items {
		sortTools(&n.Items[i])
	}
}

var talkKeys = map[string]bool{"messages": true, "input": true, "contents": true}

// cacheHint only tells OpenAI where to look in its cache, and the Agents SDK makes up a new one on each run.
const cacheHint = "prompt_cache_key"

// takeCredentials removes the credentials below n, such as the token of an MCP server that the provider is to call.
func takeCredentials(n *strict.Node, secrets *mask.Secrets) {
	n.Items = slices.DeleteFunc(n.Items, func(item strict.Node) bool { return takeCredential(&item, n.Key, secrets) })
	for i := range n.Items {
		takeCredentials(&n.Items[i], secrets)
	}
}

// takeCredential reports whether n is a credential, and if so adds it to secrets.
func takeCredential(n *strict.Node, under string, secrets *mask.Secrets) bool {
	if n.Kind != strict.Text || !isCredentialField(n.Key) && (under != "headers" && under != "authentication" || !mask.IsSecretName(n.Key)) {
		return false
	}
	secrets.Add(strings.TrimPrefix(n.Value, "Bearer "))
	return true
}

func isCredentialField(name string) bool { return !isBareWord(name) && mask.IsCredential(name) }

// isBareWord reports whether a credential's name is one that data often has too.
func isBareWord(name string) bool {
	return slices.Contains([]string{"key", "token", "sig", "signature", "auth"}, strings.ToLower(name))
}

func formKey(form string, k keyText, secrets *mask.Secrets) string {
	var kept []string
	for pair := range strings.SplitSeq(form, "&") {
		if name, value, _ := strings.Cut(unescape(pair), "="); isCredentialField(name) {
			secrets.Add(value)
		} else {
			kept = append(kept, k.of(unescape(pair))) // unescaped, so that masks can match it
		}
	}
	return strings.Join(kept, "\n")
}
