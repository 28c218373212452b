package llm

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"example.com/assay/internal/text"
)

// A Config names a model and says how to call it. The JSON names of its fields
// are the keys under a dataset's "judge". A parameter that is not set is not sent.
type Config struct {
	// Model is provider:model, such as "openai:gpt-5-mini".
	Model string `json:"model" doc:"shorthand,required"`
	// Temperature is the sampling temperature. Many reasoning models refuse one.
	Temperature *float64 `json:"temperature,omitzero"`
	// MaxTokens caps the reply, reasoning included.
	MaxTokens int `json:"max_tokens,omitzero"`
	// ReasoningEffort is passed on as it is, such as "low".
	ReasoningEffort string `json:"reasoning_effort,omitzero"`

	// BaseURL, if set, takes the place of the provider's base-URL variable. The
	// provider's usual key is not sent there: name a key with APIKeyEnv.
	BaseURL string `json:"base_url,omitzero"`
	// APIKeyEnv names the environment variable that holds the key, in place of
	// the provider's usual one.
	APIKeyEnv string `json:"api_key_env,omitzero"`

	// Client, if set, is called in place of a provider. Model and the
	// parameters then only tell its recordings apart, so keep them in step with
	// what it really calls.
	Client Model `json:"-"`
}

// New returns the model that cfg describes. It reads the provider's environment
// variables and makes no request; a missing key is an error only on a call.
func New(cfg Config) (Model, error) {
	switch {
	case text.Blank(cfg.Model):
		return nil, errors.New(`no model is named; set it to provider:model, such as "openai:gpt-5-mini"`)
	case cfg.Temperature != nil && (*cfg.Temperature < 0 || math.IsNaN(*cfg.Temperature) || math.IsInf(*cfg.Temperature, 0)):
		return nil, fmt.Errorf("temperature is %v; want 0 or more", *cfg.Temperature)
	case cfg.MaxTokens < 0:
		return nil, fmt.Errorf("max_tokens is %d; want 1 or more", cfg.MaxTokens)
	case cfg.Client != nil:
		return cfg.Client, nil
	}
	providers := map[string]provider{"openai": openAI{}}
	prefix, model, _ := strings.Cut(cfg.Model, ":")
	if model = strings.TrimSpace(model); model == "" {
		return nil, fmt.Errorf(`the model %q is not provider:model; write it like "openai:gpt-5-mini"`, cfg.Model)
	}
	p, ok := providers[text.Key(prefix)]
	if !ok {
		return nil, fmt.Errorf("unknown provider %q; %s", prefix, text.Suggest(prefix, slices.Collect(maps.Keys(providers))))
	}
	cfg.Model = model
	return newClient(p, cfg)
}
