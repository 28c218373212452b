package proxy

import (
	"net"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"example.com/assay/internal/base/endpoint"
	"example.com/assay/internal/replay"
)

// baseVariables name where an SDK finds its provider.
var baseVariables = slices.Concat(endpoint.OpenAI.URLEnvs, endpoint.Anthropic.URLEnvs, endpoint.Gemini.URLEnvs, strings.Fields(`
	AZURE_OPENAI_ENDPOINT AZURE_OPENAI_BASE_PATH AZURE_API_BASE AZURE_AI_API_BASE ANTHROPIC_FOUNDRY_BASE_URL
	ANTHROPIC_API_URL ANTHROPIC_API_BASE ANTHROPIC_VERTEX_BASE_URL GOOGLE_VERTEX_BASE_URL GEMINI_API_BASE
	OLLAMA_HOST OLLAMA_BASE_URL OLLAMA_API_BASE LITELLM_PROXY_API_BASE HOSTED_VLLM_API_BASE
	GROQ_BASE_URL GROQ_API_BASE MISTRAL_BASE_URL MISTRAL_API_BASE CO_API_URL TOGETHER_BASE_URL
	DEEPSEEK_API_BASE OPENROUTER_API_BASE XAI_API_BASE FIREWORKS_API_BASE CEREBRAS_BASE_URL`))

// signedVariables are like baseVariables, but are never rewritten, as a request's signature covers its host.
var signedVariables = strings.Fields(`AWS_ENDPOINT_URL_BEDROCK_RUNTIME AWS_BEDROCK_RUNTIME_ENDPOINT AWS_BEDROCK_BASE_URL
	ANTHROPIC_BEDROCK_BASE_URL ANTHROPIC_BEDROCK_MANTLE_BASE_URL`)

// A base is a provider's address that the program has in a variable. The proxy opens
// its host. Where it can, it also points the variable at itself, which catches the
// clients that would skip a proxy, as Go's does for loopback.
type base struct {
	variable string
	url      *url.URL
	rewrite  bool
}

func (p Program) bases() (list []base) {
	for _, name := range slices.Concat(baseVariables, signedVariables) {
		if u := parseBase(name, p.getenv(name)); u != nil {
			needsTLS := strings.HasPrefix(name, "AZURE_") && u.Scheme == "https" // Azure's SDKs send no credentials without it
			list = append(list, base{name, u, !needsTLS && !slices.Contains(signedVariables, name)})
		}
		if u := parseBase(name, p.dotenv[name]); u != nil {
			list = append(list, base{name, u, false})
		}
	}
	return list
}

// parseBase returns nil for a value that is no URL, which is the child's to report.
func parseBase(variable, value string) *url.URL {
	bare := variable == "OLLAMA_HOST" && !strings.Contains(value, "://")
	if bare {
		value = "http://" + value
	}
	u, err := url.Parse(value)
	if err != nil || !isWeb(u) {
		return nil
	}
	if bare && u.Port() == "" {
		u.Host = net.JoinHostPort(u.Hostname(), "11434")
	}
	return u
}

// baseURL returns the value for b's variable. It has no query, since SDKs append to it.
func (c *Child) baseURL(b base) string {
	u := *b.url
	u.RawQuery = ""
	return c.direct(&u)
}

// An IPv6 host has brackets, which a path may not.
var escapeBrackets, unescapeBrackets = strings.NewReplacer("[", "%5B", "]", "%5D"), strings.NewReplacer("%5B", "[", "%5D", "]")

// direct returns the address at which the child reaches u through the proxy, with
// no need to know of proxies: http://PROXY/TOKEN/SCHEME/HOST/PATH.
func (c *Child) direct(u *url.URL) string {
	proxy := url.URL{Scheme: "http", User: u.User, Host: c.proxy.addr}
	host := escapeBrackets.Replace(hostOf(u))
	rest := url.URL{Path: u.Path, RawPath: u.RawPath, RawQuery: u.RawQuery}
	return proxy.String() + "/" + c.token + "/" + u.Scheme + "/" + host + rest.String()
}

// serveBaseURL serves a request to an address from [Child.direct].
func (p *Proxy) serveBaseURL(w http.ResponseWriter, r *http.Request) {
	token, rest, _ := strings.Cut(strings.TrimPrefix(r.URL.EscapedPath(), "/"), "/")
	scheme, rest, _ := strings.Cut(rest, "/")
	to, err := url.Parse(scheme + "://" + unescapeBrackets.Replace(rest))
	c := p.child(token)
	if c == nil || err != nil || !isWeb(to) || slices.Contains(strings.Split(to.Path, "/"), "..") {
		refuse(w, http.StatusForbidden, strangerMessage)
		return
	}
	to.RawQuery = r.URL.RawQuery
	named := false
	for _, b := range p.bases {
		if b.url.Scheme != to.Scheme || hostOf(b.url) != to.Host {
			continue
		}
		named = true
		if strings.HasPrefix(to.Path, path.Clean("/"+b.url.Path)) && !strings.Contains(to.RawQuery, b.url.RawQuery) {
			to.RawQuery = strings.TrimSuffix(b.url.RawQuery+"&"+to.RawQuery, "&")
		}
	}
	if !named {
		// A redirect has led to another host. The child would have kept these back, had it known.
		r.Header.Del("Authorization")
		r.Header.Del("Cookie")
	}
	r = r.WithContext(replay.WithOwnQuery(r.Context(), r.URL.RawQuery))
	r.URL, r.Host = to, to.Host
	c.forward(w, r, c.direct)
}
