package endpoint

import (
	"cmp"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Usage has the fields of llm.Usage, and converts to it.
type Usage struct{ Input, Cached, CacheWrite, Output int }

// ResponseUsage returns the token counts in the JSON of a provider's response,
// or of one event of a stream. It reads the OpenAI chat, OpenAI Responses,
// Anthropic and Gemini forms.
func ResponseUsage(body []byte) Usage {
	type carrier struct {
		Usage wireUsage `json:"usage"`
	}
	var b struct {
		Usage    wireUsage `json:"usage"`
		Message  carrier   `json:"message"`  // Anthropic's first event
		Response carrier   `json:"response"` // the last event of the Responses API
		Gemini   struct {
			Prompt     int `json:"promptTokenCount"`
			Cached     int `json:"cachedContentTokenCount"`
			Candidates int `json:"candidatesTokenCount"`
			Thoughts   int `json:"thoughtsTokenCount"`
		} `json:"usageMetadata"`
	}
	if json.Unmarshal(body, &b, jsontext.AllowInvalidUTF8(true)) != nil {
		return Usage{}
	}
	g := b.Gemini
	return cmp.Or(b.Usage.counts(), b.Message.Usage.counts(), b.Response.Usage.counts(),
		Usage{Input: g.Prompt, Cached: g.Cached, Output: g.Candidates + g.Thoughts})
}

// wireUsage has both OpenAI's and Anthropic's field names. No response uses both
// for one count.
type wireUsage struct {
	Prompt        int         `json:"prompt_tokens"`
	Input         int         `json:"input_tokens"`
	Completion    int         `json:"completion_tokens"`
	Output        int         `json:"output_tokens"`
	PromptDetails wireDetails `json:"prompt_tokens_details"`
	InputDetails  wireDetails `json:"input_tokens_details"`
	// Anthropic counts cached tokens in addition to the input; OpenAI includes them in it.
	CacheRead     int `json:"cache_read_input_tokens"`
	CacheCreation int `json:"cache_creation_input_tokens"`
}

type wireDetails struct {
	Cached     int `json:"cached_tokens"`
	CacheWrite int `json:"cache_write_tokens"`
}

func (u wireUsage) counts() Usage {
	details := cmp.Or(u.PromptDetails, u.InputDetails)
	return Usage{
		Input:      cmp.Or(u.Prompt, u.Input+u.CacheRead+u.CacheCreation),
		Cached:     cmp.Or(details.Cached, u.CacheRead),
		CacheWrite: cmp.Or(details.CacheWrite, u.CacheCreation),
		Output:     cmp.Or(u.Completion, u.Output),
	}
}
