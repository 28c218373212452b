package llm

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"example.com/assay/internal/base/endpoint"
	"example.com/assay/internal/base/process"
)

// vertex is Google's Vertex AI, which serves Gemini and Claude each in its maker's protocol.
type vertex struct {
	project, location string
	claude            bool

	mu      sync.Mutex
	token   string // from gcloud
	fetched time.Time
}

func newVertex(model string) *vertex {
	_, project := endpoint.Getenv("GOOGLE_CLOUD_PROJECT", "ANTHROPIC_VERTEX_PROJECT_ID")
	return &vertex{project: project, location: regionFrom("GOOGLE_CLOUD_LOCATION", "GOOGLE_CLOUD_REGION", "CLOUD_ML_REGION"), claude: strings.HasPrefix(model, "claude")}
}

func (v *vertex) endpoint() endpoint.Endpoint {
	host := v.location + "-aiplatform.googleapis.com"
	switch v.location {
	case "global", "":
		host = "aiplatform.googleapis.com"
	case "us", "eu":
		host = "aiplatform." + v.location + ".rep.googleapis.com"
	}
	return endpoint.Endpoint{
		Name: "vertex", DefaultURL: "https://" + host,
		URLEnvs: []string{"GOOGLE_VERTEX_BASE_URL"}, KeyEnvs: []string{"GOOGLE_OAUTH_ACCESS_TOKEN", "CLOUDSDK_AUTH_ACCESS_TOKEN"},
	}
}

func (*vertex) header(_ Config, _, key string) http.Header {
	return http.Header{"Authorization": {bearer(key)}}
}

// located wants a location too, as a default would choose where the user's data is sent.
func (v *vertex) located(bool) error {
	if v.project == "" || v.location == "" {
		return &Error{Kind: UnknownModel, Message: "set GOOGLE_CLOUD_PROJECT, and GOOGLE_CLOUD_LOCATION to global or a region such as us-central1"}
	}
	return nil
}

func (*vertex) credentials() string {
	return "GOOGLE_OAUTH_ACCESS_TOKEN, or else gcloud's application default credentials"
}

// tokenLife is short, as gcloud may give a token from its cache that is about to expire.
const tokenLife = 3 * time.Minute

func (v *vertex) signIn(req *http.Request, _ []byte) error {
	v.mu.Lock()
	defer v.mu.Unlock()
	if time.Since(v.fetched) > tokenLife {
		printed, err := process.Command{Args: []string{"gcloud", "auth", "application-default", "print-access-token"}}.Run(req.Context(), nil)
		words := strings.Fields(string(printed))
		if err == nil && len(words) != 1 {
			err = errors.New("gcloud did not print one token")
		}
		if err != nil {
			return &Error{Kind: BadKey, Message: fmt.Sprintf("no access token; set GOOGLE_OAUTH_ACCESS_TOKEN, or run gcloud auth application-default login (%v)", err)}
		}
		v.token, v.fetched = words[0], time.Now()
	}
	req.Header.Set("Authorization", bearer(v.token))
	return nil
}

func (v *vertex) encode(cfg Config, req Request) (string, any) {
	path := func(version, publisher, method string) string {
		return fmt.Sprintf("%s/projects/%s/locations/%s/publishers/%s/models/%s:%s", version, url.PathEscape(v.project), v.location, publisher, url.PathEscape(cfg.Model), method)
	}
	if !v.claude {
		return path(geminiVersion("v1beta1", "v1beta1"), "google", "generateContent"), geminiBody(cfg, req)
	}
	body := anthropicBody(cfg, req)
	if body.Model, body.Version = "", anthropicVersion; cfg.Temperature != nil {
		body.Version = "vertex-2023-10-16"
	}
	return path("v1", "anthropic", "rawPredict"), body
}

func (v *vertex) decode(data []byte) (string, error) {
	if v.claude {
		return anthropic{}.decode(data)
	}
	return gemini{}.decode(data)
}
