package llm

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/base/text"
)

// A Config names a model and says how to call it. The JSON names of its fields
// are the keys under a dataset's "judge". A parameter that is not set is not sent.
type Config struct {
	// Model is provider:model, such as "openai:gpt-5-mini". With a Command it is optional, and only a name.
	Model string `json:"model" doc:"shorthand"`
	// Temperature is the sampling temperature. Many reasoning models refuse one.
	Temperature *float64 `json:"temperature,omitzero"`
	// MaxTokens caps the reply, reasoning included.
	MaxTokens int `json:"max_tokens,omitzero"`
	// ReasoningEffort is sent to the provider unchanged, such as "low".
	ReasoningEffort string `json:"reasoning_effort,omitzero"`

	// SchemaIn says how a reply's schema is sent. It is "request", for the server to enforce, or "prompt"
	// for a server that cannot. The default is "request", but "prompt" on Bedrock.
	SchemaIn string `json:"schema_in,omitzero" doc:"enum=request|prompt"`

	// Extra is a JSON object that is merged into the request's body.
	Extra json.RawMessage `json:"extra,omitzero"`

	// BaseURL, if set, overrides the provider's base-URL environment variable. Unless
	// it is the provider's official URL, the usual key and headers are not sent to it:
	// name a key with APIKeyEnv.
	BaseURL string `json:"base_url,omitzero"`
	// APIKeyEnv names the environment variable that holds the key, in place of
	// the provider's usual one.
	APIKeyEnv string `json:"api_key_env,omitzero"`
	// APIKeyHeader names the header that carries the key, in place of the usual one.
	APIKeyHeader string `json:"api_key_header,omitzero"`
	// MaxTokensField is what an OpenAI-compatible server calls MaxTokens, if not
	// max_completion_tokens. Ollama knows only max_tokens.
	MaxTokensField string `json:"max_tokens_field,omitzero" doc:"enum=max_completion_tokens|max_tokens"`

	// Command, if set, is a program to run for each request, instead of calling a provider. It reads
	// the request as JSON, and prints the reply. A Model such as "command:python3 judge.py" says the same.
	Command []string `json:"command,omitzero"`
	// Accepts lists the media types of the attachments that Command reads.
	Accepts []string `json:"accepts,omitzero"`
	// Dir is where Command runs. A suite sets it to the folder of the file that names the model.
	Dir string `json:"-"`

	// Client, if set, is called instead of a provider. Model and the parameters then
	// only identify its recordings, so keep them in step with what it really calls.
	Client Model `json:"-"`
	// Embedder is like Client, for an embedding model.
	Embedder Embedder `json:"-"`
}

// New returns the model that cfg describes: cfg.Client, cfg.Command, or else a client for "openai:",
// "anthropic:", "gemini:", "bedrock:" or "vertex:". It reads the provider's environment variables and
// makes no request. A missing key or program is an error only when the model is called.
func New(cfg Config) (Model, error) {
	if err := cfg.validate(); err != nil || cfg.Client != nil {
		return cfg.Client, err
	}
	if cfg.command() != nil {
		return newProgram(cfg), nil
	}
	c, err := newClient(cfg)
	if err != nil {
		return nil, err
	}
	if c.provider == (openAI{}) {
		return batchingClient{c}, nil
	}
	return c, nil
}

// NewEmbedder is [New] for an embedding model, from "openai:" or "gemini:".
func NewEmbedder(cfg Config) (Embedder, error) {
	if err := cfg.validate(); err != nil || cfg.Embedder != nil {
		return cfg.Embedder, err
	}
	if cfg.command() != nil {
		return nil, errors.New("a command gives no embeddings; use openai or gemini")
	}
	c, err := newClient(cfg)
	if err != nil {
		return nil, err
	}
	p, ok := c.provider.(embeddingProvider)
	if !ok {
		return nil, fmt.Errorf("the provider of %q has no embeddings; use openai or gemini", cfg.Model)
	}
	return embedder{c, p}, nil
}

func (cfg Config) validate() error {
	switch command := cfg.command(); {
	case command != nil && (len(command) == 0 || text.Blank(command[0])):
		return errors.New("the command is empty; write it as a list, such as [python3, judge.py]")
	case command != nil && cfg.BaseURL+cfg.APIKeyEnv+cfg.APIKeyHeader+cfg.MaxTokensField != "":
		return errors.New("a command calls no server, so base_url, api_key_env, api_key_header and max_tokens_field would be ignored; remove them")
	case command == nil && cfg.Accepts != nil:
		return errors.New("accepts is only for a command; remove it")
	case !slices.Contains([]string{"", "request", inPrompt}, cfg.SchemaIn):
		return fmt.Errorf("schema_in is %q; want request or prompt", cfg.SchemaIn)
	case text.Blank(cfg.Name()):
		return errors.New(`no model is named; set it to provider:model, such as "openai:gpt-5-mini"`)
	case cfg.Temperature != nil && (*cfg.Temperature < 0 || math.IsNaN(*cfg.Temperature) || math.IsInf(*cfg.Temperature, 0)):
		return fmt.Errorf("temperature is %v; want 0 or more", *cfg.Temperature)
	case cfg.MaxTokens < 0:
		return fmt.Errorf("max_tokens is %d; want 1 or more", cfg.MaxTokens)
	case cfg.Extra != nil && json.Unmarshal(cfg.Extra, new(map[string]any)) != nil:
		return errors.New("extra is not a mapping of request fields")
	}
	return nil
}

// findProvider splits provider:model.
func findProvider(name string) (p provider, model string, err error) {
	prefix, model, _ := strings.Cut(name, ":")
	if model = strings.TrimSpace(model); model == "" {
		return nil, "", fmt.Errorf(`the model %q is not provider:model; write it like "openai:gpt-5-mini"`, name)
	}
	providers := map[string]provider{"openai": openAI{}, "anthropic": anthropic{}, "gemini": gemini{}, "bedrock": newBedrock(), "vertex": newVertex(model)}
	p, ok := providers[naming.Key(prefix)]
	if !ok {
		return nil, "", fmt.Errorf("unknown provider %q; %s", prefix, naming.Suggest(prefix, slices.Collect(maps.Keys(providers))))
	}
	if _, ok := p.(*vertex); ok && strings.Contains(model, "/") {
		return nil, "", errors.New(`name a model on Vertex alone, like "vertex:gemini-2.5-flash"; GOOGLE_CLOUD_PROJECT and GOOGLE_CLOUD_LOCATION say where it is`)
	}
	return p, model, nil
}
