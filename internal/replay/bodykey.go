package replay

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"mime"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/replay/golden"
	"example.com/assay/internal/replay/mask"
)

// An httpBody is a request's body in a recording key.
type httpBody struct {
	JSON   jsontext.Value `json:"json,omitzero"`
	Text   golden.Lines   `json:"text,omitzero"`
	SHA256 string         `json:"sha256,omitzero"` // of a body that is not text
}

// bodyKey returns a body's key, as it is now or as it was in format 1, and the model that it names.
func bodyKey(r request, k keyText, former bool) (key httpBody, model string) {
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
		} else if root.Kind == strict.Map {
			root.Items = slices.DeleteFunc(root.Items, func(n strict.Node) bool { return isCredentialField(n.Key) || n.Key == cacheHint })
		}
		k.canonical(&root, "", map[string]string{})
		key.JSON = root.AppendJSON(make([]byte, 0, len(body)+len(body)/8))
	case !utf8.Valid(body):
		key.SHA256 = fmt.Sprintf("%x", sha256.Sum256(body))
	case mediaType == "application/x-www-form-urlencoded" && !former && bytes.IndexByte(body, '=') > 0:
		key.Text = golden.Lines(formKey(string(body), k))
	default:
		key.Text = golden.Lines(k.of(string(body)))
	}
	return key, model
}

// cacheHint only tells OpenAI where to look in its cache, and the Agents SDK makes up a new one on each run.
const cacheHint = "prompt_cache_key"

// isCredentialField reports whether a body's field is a key, as some search APIs take
// it. In a body, the bare words key and token are usually data.
func isCredentialField(name string) bool { return len(name) > len("token") && mask.IsCredential(name) }

func formKey(form string, k keyText) string {
	var kept []string
	for pair := range strings.SplitSeq(form, "&") {
		if name, _, _ := strings.Cut(pair, "="); !isCredentialField(name) {
			if plain, err := url.QueryUnescape(pair); err == nil {
				pair = plain // so that masks can match it
			}
			kept = append(kept, k.of(pair))
		}
	}
	return strings.Join(kept, "\n")
}

// linesKey marks a multi-line string in a JSON body, which is stored as {"$lines":
// [...]} so that it diffs well.
const linesKey = "$lines"

// canonical rewrites a JSON body so that key order and tool call ids do not affect
// matching. under is the nearest key above n.
func (k keyText) canonical(n *strict.Node, under string, ids map[string]string) {
	switch n.Kind {
	case strict.Number:
		if masked := k.mask(n.Value); masked != n.Value {
			n.Kind, n.Value = strict.Text, masked
		}
	case strict.Text:
		if n.Value = k.of(n.Value); strings.Contains(n.Value, "\n") {
			list := strict.Node{Kind: strict.List, Key: linesKey, Items: make([]strict.Node, 0, strings.Count(n.Value, "\n")+1)}
			for line := range strings.SplitSeq(n.Value, "\n") {
				list.Items = append(list.Items, strict.Node{Kind: strict.Text, Value: line})
			}
			n.Kind, n.Items = strict.Map, []strict.Node{list}
		}
	case strict.List:
		for i := range n.Items {
			k.canonical(&n.Items[i], under, ids)
		}
	case strict.Map:
		for i := range n.Items {
			n.Items[i].Key = k.mask(n.Items[i].Key)
		}
		slices.SortStableFunc(n.Items, func(a, b strict.Node) int { return cmp.Compare(a.Key, b.Key) })
		inCall := isToolCall(n, under)
		for i := range n.Items {
			switch item := &n.Items[i]; {
			case ids != nil && item.Kind == strict.Text && (callIDKeys[item.Key] || inCall && item.Key == "id"):
				ids[item.Value] = cmp.Or(ids[item.Value], fmt.Sprintf("call %d", len(ids)+1))
				item.Value = ids[item.Value]
			case inCall: // inside a tool's arguments or result, a call_id is the user's own data
				k.canonical(item, item.Key, nil)
			default:
				k.canonical(item, item.Key, ids)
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
