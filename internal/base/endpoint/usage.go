package endpoint

import (
	"cmp"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Usage has the fields of llm.Usage, and converts to it.
type Usage struct{ Input, Cached, CacheWrite, Output int }

// ResponseUsage returns the token counts in the JSON of a provider's response, or of
// one event of a stream. It reads the forms of OpenAI (chat and Responses), Anthropic,
// Gemini (with Interactions), Bedrock, Ollama and Cohere.
func ResponseUsage(body []byte) Usage {
	b := decode[wireReply](body)
	u := b.counts()
	// An event may hold the reply, or its end, under a key that other APIs use for text.
	for _, inner := range []jsontext.Value{b.Message, b.Response, b.Interaction, b.Metadata, b.Delta, b.Groq} {
		if u == (Usage{}) && inner.Kind() == '{' {
			u = decode[wireReply](inner).counts()
		}
	}
	return u
}

// decode returns the zero value if data does not fit.
func decode[T any](data []byte) (v T) {
	if json.Unmarshal(data, &v, jsontext.AllowInvalidUTF8(true)) != nil {
		return *new(T)
	}
	return v
}

type wireReply struct {
	Usage  wireUsage      `json:"usage"`
	Meta   jsontext.Value `json:"meta"` // Cohere's usage, outside its chat API
	Gemini struct {
		Prompt     int `json:"promptTokenCount"`
		ToolPrompt int `json:"toolUsePromptTokenCount"`
		Cached     int `json:"cachedContentTokenCount"`
		Candidates int `json:"candidatesTokenCount"`
		Thoughts   int `json:"thoughtsTokenCount"`
	} `json:"usageMetadata"`
	Invoke wireUsage `json:"amazon-bedrock-invocationMetrics"`

	OllamaInput  int `json:"prompt_eval_count"`
	OllamaOutput int `json:"eval_count"`
	LlamaInput   int `json:"prompt_token_count"`
	LlamaOutput  int `json:"generation_token_count"`
	TitanInput   int `json:"inputTextTokenCount"`

	Message     jsontext.Value `json:"message"`
	Response    jsontext.Value `json:"response"`
	Interaction jsontext.Value `json:"interaction"`
	Metadata    jsontext.Value `json:"metadata"`
	Delta       jsontext.Value `json:"delta"`
	Groq        jsontext.Value `json:"x_groq"`
}

func (b wireReply) counts() Usage {
	g := b.Gemini
	u := cmp.Or(b.Invoke.counts(), b.Usage.counts(),
		Usage{Input: g.Prompt + g.ToolPrompt, Cached: g.Cached, Output: g.Candidates + g.Thoughts},
		Usage{Input: b.OllamaInput + b.LlamaInput + b.TitanInput, Output: b.OllamaOutput + b.LlamaOutput})
	if u == (Usage{}) && b.Meta != nil {
		return decode[wireUsage](b.Meta).counts()
	}
	return u
}

// wireUsage has each provider's names for the counts.
type wireUsage struct {
	// OpenAI includes cached tokens in the input.
	Prompt        int         `json:"prompt_tokens"`
	Completion    int         `json:"completion_tokens"`
	PromptDetails wireDetails `json:"prompt_tokens_details"`
	InputDetails  wireDetails `json:"input_tokens_details"`

	// Anthropic and Bedrock count them in addition to it.
	Input         int `json:"input_tokens"`
	Output        int `json:"output_tokens"`
	CacheRead     int `json:"cache_read_input_tokens"`
	CacheCreation int `json:"cache_creation_input_tokens"`

	ConverseInput  int `json:"inputTokens"`
	ConverseOutput int `json:"outputTokens"`
	ConverseRead   int `json:"cacheReadInputTokens"`
	ConverseWrite  int `json:"cacheWriteInputTokens"`
	InvokeInput    int `json:"inputTokenCount"`
	InvokeOutput   int `json:"outputTokenCount"`
	InvokeRead     int `json:"cacheReadInputTokenCount"`
	InvokeWrite    int `json:"cacheWriteInputTokenCount"`

	// Gemini's Interactions API counts thoughts and tools' prompts in addition.
	TotalInput   int `json:"total_input_tokens"`
	TotalToolUse int `json:"total_tool_use_tokens"`
	TotalCached  int `json:"total_cached_tokens"`
	TotalOutput  int `json:"total_output_tokens"`
	TotalThought int `json:"total_thought_tokens"`

	Cohere struct {
		Input  float64 `json:"input_tokens"`
		Output float64 `json:"output_tokens"`
	} `json:"billed_units"`
}

type wireDetails struct {
	Cached     int `json:"cached_tokens"`
	CacheWrite int `json:"cache_write_tokens"`
}

func (u wireUsage) counts() Usage {
	details := cmp.Or(u.PromptDetails, u.InputDetails)
	read, write := cmp.Or(u.CacheRead, u.ConverseRead, u.InvokeRead), cmp.Or(u.CacheCreation, u.ConverseWrite, u.InvokeWrite)
	return Usage{
		Input:      cmp.Or(u.Prompt, cmp.Or(u.Input, u.ConverseInput, u.InvokeInput)+read+write, u.TotalInput+u.TotalToolUse, int(u.Cohere.Input)),
		Cached:     cmp.Or(details.Cached, read, u.TotalCached),
		CacheWrite: cmp.Or(details.CacheWrite, write),
		Output:     cmp.Or(u.Completion, u.Output, u.ConverseOutput, u.InvokeOutput, u.TotalOutput+u.TotalThought, int(u.Cohere.Output)),
	}
}
