package importer

import (
	"cmp"
	"errors"
	"strconv"
	"strings"

	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/text"
)

// compatible lists the providers that speak OpenAI's protocol, each with its address and the variable of its key.
var compatible = map[string][2]string{
	"cerebras":   {"https://api.cerebras.ai/v1", "CEREBRAS_API_KEY"},
	"deepseek":   {"https://api.deepseek.com/v1", "DEEPSEEK_API_KEY"},
	"fireworks":  {"https://api.fireworks.ai/inference/v1", "FIREWORKS_API_KEY"},
	"groq":       {"https://api.groq.com/openai/v1", "GROQ_API_KEY"},
	"lambdalabs": {"https://api.lambda.ai/v1", "LAMBDA_API_KEY"},
	"litellm":    {"http://localhost:4000", ""},
	"localai":    {"http://localhost:8080/v1", ""},
	"mistral":    {"https://api.mistral.ai/v1", "MISTRAL_API_KEY"},
	"ollama":     {"http://localhost:11434/v1", ""},
	"openrouter": {"https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"},
	"perplexity": {"https://api.perplexity.ai", "PERPLEXITY_API_KEY"},
	"togetherai": {"https://api.together.xyz/v1", "TOGETHER_API_KEY"},
	"xai":        {"https://api.x.ai/v1", "XAI_API_KEY"},
}

// requestFields lists, for each protocol, the settings that go into a request as they are.
var requestFields = map[string][]string{
	"openai": strings.Fields(`top_p top_k seed stop presence_penalty frequency_penalty logit_bias response_format parallel_tool_calls verbosity service_tier
		user store metadata provider search_domain_filter search_recency_filter search_after_date_filter search_before_date_filter return_related_questions web_search_options`),
	"anthropic": strings.Fields("top_p top_k stop_sequences thinking metadata"),
	"gemini":    strings.Fields("generationConfig safetySettings toolConfig"),
	"bedrock":   strings.Fields("inferenceConfig toolConfig additionalModelRequestFields"),
}

var (
	modelID      = text.LazyRegexp(`^(\w+):(?:(chat|completion|responses|messages|converse|embeddings?):)?(.+)$`)
	otherService = text.LazyRegexp(`^(assistant|image|realtime|live|kb|agents?|moderation|transcription|video|codex[\w-]*|claude-[\w-]*(sdk|code)|foundry-agent)(:|$)`)
	claudeModel  = text.LazyRegexp(`claude-(?:[a-z]+-)?(\d+)(?:[-.](\d{1,2})\b)?`)
)

var errNoClient = errors.New("there is no client for it; put it behind a command target")

// A model is a provider that Assay can call itself.
type model struct {
	*config
	protocol string      // openai, anthropic, gemini or bedrock
	settings strict.Node // those that are still to be converted
	keys     strict.Node // of the target, but for "model"
	own      strict.Node // under "model"
	extra    strict.Node
	// callShape says how promptfoo shows the model's tool calls, if it has tools.
	callShape string
}

// take removes the settings with any of the keys, and returns the first.
func (m *model) take(keys ...string) *strict.Node {
	n := first(&m.settings, keys...)
	m.settings.Items = others(&m.settings, keys...)
	return n
}

// model converts a provider's id and settings. at is where they are.
func (cfg *config) model(at *strict.Node, id string, settings strict.Node) (*model, error) {
	parts := modelID().FindStringSubmatch(id)
	if parts == nil || otherService().MatchString(parts[3]) || strings.Contains(id, "{{") {
		return nil, errNoClient
	}
	m := &model{config: cfg, settings: settings}
	if err := m.connect(parts[1], parts[3]); err != nil {
		return nil, err
	} else if parts[2] == "responses" {
		cfg.note("%s is called through chat completions, and not the Responses API", id)
	}
	m.sampling(parts[3])
	if err := m.tools(); err != nil {
		cfg.lose(cfg.file, at, "the tools of %s: %v", id, err)
	}
	for _, key := range requestFields[m.protocol] {
		m.extra = with(m.extra, key, m.take(key))
	}
	if format := first(&m.extra, "response_format"); str(first(format, "type")) == "json_schema" && first(format, "json_schema") == nil { // the Responses API's shape
		m.extra = with(m.extra, "response_format", object("type", "json_schema", "json_schema", *without(format, "type")))
	}
	if system := m.take("instructions", "systemInstruction"); system != nil {
		var parts []string
		for _, part := range list(cmp.Or(first(system, "parts"), system)) {
			parts = append(parts, str(cmp.Or(first(&part, "text"), &part)))
		}
		m.keys = with(m.keys, "system", cfg.translate(strings.Join(parts, "\n"), "system", cfg.refer))
	}
	m.take("cost", "inputCost", "outputCost", "usage_tier", "isReasoningModel", "showThinking", "anthropic_version", "apiVersion", "maxRetries", "omitDefaults")
	m.extra = merge(m.extra, m.take("passthrough"), m.take("extra_body"))
	for _, setting := range others(&m.settings) {
		cfg.lose(cfg.file, at, "the setting %s of %s", setting.Key, id)
	}
	for _, setting := range members(&m.extra) {
		if holdsSecret(&setting) {
			cfg.lose(cfg.file, at, "the setting %s of %s, which may hold a credential", setting.Key, id)
			m.extra = *without(&m.extra, setting.Key)
		}
	}
	m.own = with(m.own, "extra", m.extra)
	return m, nil
}

// node returns the value of a "model" key.
func (m *model) node() strict.Node {
	if len(m.own.Items) == 1 {
		return m.own.Items[0]
	}
	return m.own
}

// connect sets the model's name, its address and where its key is.
func (m *model) connect(provider, name string) error {
	address, keyVariable, header := compatible[provider][0], compatible[provider][1], ""
	prefix, host := "openai", str(m.take("apiHost"))
	switch m.protocol = "openai"; {
	case provider == "openai" && host != "":
		address = "https://" + host + "/v1"
	case provider == "openai", address != "":
	case provider == "azure" || provider == "azureopenai":
		if host == "" && first(&m.settings, "apiBaseUrl") == nil {
			return errors.New("it has no apiHost")
		}
		host = strings.TrimPrefix(cmp.Or(host, str(m.take("apiBaseUrl"))), "https://")
		address, keyVariable, header = "https://"+strings.TrimSuffix(host, "/")+"/openai/v1", "AZURE_API_KEY", "api-key"
		m.take("deploymentName")
	case provider == "anthropic", provider == "bedrock":
		prefix, m.protocol = provider, provider
	case provider == "google" || provider == "gemini":
		prefix, m.protocol = "gemini", "gemini"
	case provider == "vertex" && strings.HasPrefix(name, "claude"):
		prefix, m.protocol = provider, "anthropic"
	case provider == "vertex" && strings.Contains(name, "gemini"):
		prefix, m.protocol = provider, "gemini"
	default:
		return errNoClient
	}
	if own := m.take("apiBaseUrl"); own != nil {
		address = m.withoutSecrets(*own).Value
	}
	if strings.Contains(address, "${") || strings.Contains(address, "{{") {
		return errors.New("its address has a variable or a credential in it; give the model a base_url")
	} else if address != "" && compatible[provider][0] == "" && keyVariable == "" {
		keyVariable = strings.ToUpper(prefix) + "_API_KEY" // which promptfoo sends to any address
	}
	if key := str(m.take("apiKey")); envReference().MatchString(key) {
		keyVariable = envReference().FindStringSubmatch(key)[1]
	} else if key != "" && address != "" { // the usual key is not for this server
		keyVariable = strings.Trim(m.fromEnv("apiKey"), "${}")
	} else if key != "" {
		m.note("the value of apiKey was not copied; put it in the provider's usual variable")
	}
	if region := m.take("region"); region != nil {
		m.note("set %s to %s", cmp.Or(map[string]string{"bedrock": "AWS_REGION"}[provider], "GOOGLE_CLOUD_LOCATION"), str(region))
	}
	if project := m.take("projectId"); project != nil {
		m.note("set GOOGLE_CLOUD_PROJECT to %s", str(project))
	}
	m.own = object("model", prefix+":"+name, "base_url", address, "api_key_env", cmp.Or(str(m.take("apiKeyEnvar")), keyVariable), "api_key_header", header)
	if compatible[provider][0] != "" && first(&m.settings, "max_tokens", "num_predict") != nil {
		m.own = with(m.own, "max_tokens_field", "max_tokens")
	}
	return nil
}

// sampling converts the settings that every provider has under some name.
func (m *model) sampling(name string) {
	temperature := m.take("temperature")
	if temperature != nil && refusesTemperature(name) {
		temperature = nil
		m.note("the temperature of %s was left out, as Claude models after 4.6 reject one", name)
	}
	m.own = with(m.own, "temperature", temperature,
		"max_tokens", m.take("max_tokens", "max_completion_tokens", "max_output_tokens", "max_gen_len", "num_predict"),
		"reasoning_effort", cmp.Or(m.take("reasoning_effort"), first(m.take("reasoning"), "effort")))
	switch m.protocol {
	case "gemini":
		generation := object("topP", m.take("topP"), "topK", m.take("topK"), "stopSequences", m.take("stopSequences"))
		m.extra = object("generationConfig", merge(generation, m.take("generationConfig")))
	case "bedrock":
		inference := m.take("inferenceConfig", "textGenerationConfig")
		m.own = with(m.own, "max_tokens", first(inference, "maxTokens", "max_new_tokens", "maxTokenCount"))
		rest := *without(inference, "maxTokens", "max_new_tokens", "maxTokenCount")
		m.extra = object("inferenceConfig", merge(object("topP", m.take("top_p")), &rest),
			"additionalModelRequestFields", object("top_k", m.take("top_k"), "thinking", m.take("thinking")))
	}
}

// refusesTemperature reports whether name is that of a Claude model after 4.6.
func refusesTemperature(name string) bool {
	version := claudeModel().FindStringSubmatch(name)
	if version == nil {
		return false
	}
	major, _ := strconv.Atoi(version[1])
	minor, _ := strconv.Atoi(version[2])
	return major > 4 || major == 4 && minor > 6
}
