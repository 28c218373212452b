package mock

import (
	"io"
	"net/http"

	"github.com/tidwall/gjson"
)

// A provider is a host, the key that it accepts, and what it serves.
type provider struct {
	name, host, key string
	routes          map[string]endpoint
}

// An endpoint returns a description of the call, and a function that answers it.
type endpoint func(request) (call string, answer func(http.ResponseWriter))

// A request comes with its body read.
type request struct {
	*http.Request
	body gjson.Result
}

var providers = []provider{
	{"OpenAI", "api.openai.com", openAIKey, map[string]endpoint{
		"/v1/chat/completions": chat.serve,
		"/v1/responses":        responses.serve,
		"/v1/embeddings":       embeddings,
		"/v1/traces/ingest":    traces,
		"/v1/realtime":         realtime,
	}},
	{"Azure", "accounts.openai.azure.com", azureKey, map[string]endpoint{
		"/openai/deployments/{deployment}/chat/completions": chat.serve,
	}},
	{"Anthropic", "api.anthropic.com", anthropicKey, map[string]endpoint{
		"/v1/messages": messages.serve,
	}},
	{"Gemini", "generativelanguage.googleapis.com", geminiKey, map[string]endpoint{
		"/{version}/models/{call}": generateContent.serve,
		"/{version}/interactions":  interactions.serve,

		"/google.ai.generativelanguage.v1beta.GenerativeService/GenerateContent": generateOverGRPC,
	}},
	{"Bedrock", "bedrock-runtime.us-east-1.amazonaws.com", awsSecret, map[string]endpoint{
		"/model/{model}/converse":        converse.serve,
		"/model/{model}/converse-stream": converse.serve,
	}},
	{"Gateway", "gateway.accounts.test", GatewayKey, map[string]endpoint{
		"/llm/v1/chat/completions": chat.serve,
	}},
}

func (p *Providers) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) { p.refuse(w, r, http.StatusNotFound) })
	for _, provider := range providers {
		for route, serve := range provider.routes {
			mux.HandleFunc(provider.host+route, func(w http.ResponseWriter, r *http.Request) {
				body, err := io.ReadAll(r.Body)
				switch {
				case err != nil:
					p.refuse(w, r, http.StatusBadRequest)
				case !authorized(r, body, provider.key):
					p.refuse(w, r, http.StatusUnauthorized)
				default:
					call, answer := serve(request{r, gjson.ParseBytes(body)})
					p.count(provider.name + " " + call)
					answer(w)
				}
			})
		}
	}
	return mux
}

func (p *Providers) refuse(w http.ResponseWriter, r *http.Request, status int) {
	p.count(http.StatusText(status) + ": " + r.Method + " " + r.Host + r.URL.Path)
	http.Error(w, http.StatusText(status), status)
}
