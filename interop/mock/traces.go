package mock

import "net/http"

// traces is where OpenAI's Agents SDKs upload each run, prompts and all.
func traces(request) (string, func(http.ResponseWriter)) {
	return "traces", func(w http.ResponseWriter) { w.WriteHeader(http.StatusNoContent) }
}
