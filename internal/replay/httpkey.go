package replay

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"mime"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/replay/mask"
)

// An httpRequest is the recording key of an app's call. It leaves out the host,
// the headers and any API key.
type httpRequest struct {
	Method string         `json:"method"`
	Path   string         `json:"path"`
	Query  string         `json:"query,omitzero"`
	JSON   jsontext.Value `json:"json,omitzero"`
	Text   lines          `json:"text,omitzero"`
	SHA256 string         `json:"sha256,omitzero"` // of a body that is not text
}

// basePath is the part of a path that belongs to the base URL, such as /openai/v1.
var basePath = regexp.MustCompile(`^.*?/v\d+((alpha|beta)\d*)?(/openai)?/`)

// modelPath matches the model's name in a Gemini or Azure URL.
var modelPath = regexp.MustCompile(`/(?:models|deployments)/([^/:]+)`)

// httpKey returns the recording key of a request, and the model that the request
// names, if any.
func httpKey(req *http.Request, body []byte, keyText keyText) (_ []byte, model string) {
	if m := modelPath.FindStringSubmatch(req.URL.Path); m != nil {
		model = m[1]
	}
	query := url.Values{}
	for name, values := range req.URL.Query() {
		if !mask.IsSecretName(name) || strings.Contains(strings.ToLower(name), "page") {
			for _, v := range values {
				query.Add(name, keyText(v))
			}
		}
	}
	key := httpRequest{
		Method: cmp.Or(req.Method, http.MethodGet),
		Path:   keyText(basePath.ReplaceAllString(req.URL.Path, "/")),
		Query:  query.Encode(),
	}
	if _, params, _ := mime.ParseMediaType(req.Header.Get("Content-Type")); params["boundary"] != "" {
		body = bytes.ReplaceAll(body, []byte(params["boundary"]), []byte("boundary"))
	}
	if root, err := new(strict.JSONParser).Parse(strict.Pos{}, body); err == nil {
		if named := root.Get("model"); named != nil {
			model = named.Value
		}
		keyText.canonical(&root, "", map[string]string{})
		key.JSON = root.JSON()
	} else if utf8.Valid(body) {
		key.Text = lines(keyText(string(body)))
	} else {
		key.SHA256 = fmt.Sprintf("%x", sha256.Sum256(body))
	}
	data, _ := json.Marshal(key, jsontext.AllowInvalidUTF8(true)) // nothing in it can fail
	return data, model
}

// linesKey marks a multi-line string in a JSON body, which is stored as {"$lines":
// [...]} so that it diffs well.
const linesKey = "$lines"

// canonical rewrites a JSON body so that key order and tool call ids do not affect
// matching. under is the nearest key above n.
func (keyText keyText) canonical(n *strict.Node, under string, ids map[string]string) {
	switch n.Kind {
	case strict.Text:
		if n.Value = keyText(n.Value); strings.Contains(n.Value, "\n") {
			list := strict.Node{Kind: strict.List, Key: linesKey}
			for line := range strings.SplitSeq(n.Value, "\n") {
				list.Items = append(list.Items, strict.Node{Kind: strict.Text, Value: line})
			}
			n.Kind, n.Items = strict.Map, []strict.Node{list}
		}
	case strict.List:
		for i := range n.Items {
			keyText.canonical(&n.Items[i], under, ids)
		}
	case strict.Map:
		slices.SortFunc(n.Items, func(a, b strict.Node) int { return cmp.Compare(a.Key, b.Key) })
		inCall := isToolCall(n, under)
		for i := range n.Items {
			switch item := &n.Items[i]; {
			case ids != nil && item.Kind == strict.Text && (callIDKeys[item.Key] || inCall && item.Key == "id"):
				ids[item.Value] = cmp.Or(ids[item.Value], fmt.Sprintf("call %d", len(ids)+1))
				item.Value = ids[item.Value]
			case inCall: // inside a tool's arguments or result, a call_id is the user's own data
				keyText.canonical(item, item.Key, nil)
			default:
				keyText.canonical(item, item.Key, ids)
			}
		}
	}
}

var callIDKeys = map[string]bool{"tool_call_id": true, "tool_use_id": true, "call_id": true}

func isToolCall(n *strict.Node, under string) bool {
	if kind := n.Get("type"); kind != nil && (kind.Value == "tool_use" || kind.Value == "function_call") {
		return true
	}
	return slices.Contains([]string{"tool_calls", "functionCall", "functionResponse", "function_call", "function_response"}, under)
}
