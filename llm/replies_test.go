package llm_test

import (
	"fmt"
	"testing"

	"example.com/assay/internal/testkit"
	"example.com/assay/llm"
)

func choice(reason, message string) string {
	return fmt.Sprintf(`{"choices":[{"finish_reason":%q,"message":%s}]}`, reason, message)
}

func TestOtherServersReplies(t *testing.T) {
	for _, body := range []string{
		choice("eos", `{"content":"hi"}`),
		choice("eos_token", `{"content":"hi"}`),
		choice("STOP", `{"content":"hi","reasoning_content":"hm","reasoning":{"tokens":1}}`),
		choice("stop", `{"content":[{"type":"text","text":"h"},{"type":"reference","reference_ids":[1]},{"type":"text","text":"i"}]}`),
		choice("stop", `{"content":[{"type":"thinking","thinking":[{"type":"text","text":"hm"}]},{"type":"reasoning","text":"hm"},{"type":"text","text":"hi"}]}`),
	} {
		if reply, err := ask(t, llm.Config{Model: "openai:m", BaseURL: newMock(t, 200, body).url}); err != nil || reply.Text != "hi" {
			t.Errorf("%s: got %q, %v", body, reply.Text, err)
		}
	}
}

func TestCausesAndRemedies(t *testing.T) {
	const noSchema = "add schema_in: prompt"
	var (
		openAI    = llm.Config{Model: "openai:m"}
		anthropic = llm.Config{Model: "anthropic:m"}
		gemini    = llm.Config{Model: "gemini:m"}
		bedrock   = llm.Config{Model: "bedrock:m", SchemaIn: "request"}
	)
	failure := func(message string) string { return fmt.Sprintf(`{"error":{"message":%q}}`, message) }
	for _, test := range []struct {
		cfg           llm.Config
		status        int
		body          string
		kind          llm.Kind
		cause, remedy string
	}{
		{openAI, 400, failure("'response_format' of type 'json_schema' is not supported"), llm.Rejected, "not supported", noSchema},
		{openAI, 500, failure("json_schema is not supported by this backend"), llm.Unavailable, "not supported", noSchema},
		{openAI, 422, `{"detail":[{"loc":["body","response_format","type"],"msg":"Input should be 'text'"}]}`, llm.Rejected, "Input should be", noSchema},
		{bedrock, 400, `{"message":"output_config.format: Extra inputs are not permitted"}`, llm.Rejected, "not permitted", noSchema},
		{openAI, 200, choice("stop", `{"content":null,"reasoning_content":"{}"}`), llm.Unfinished, "reasoning_content", noSchema},
		{llm.Config{Model: "openai:m", SchemaIn: "prompt"}, 200, choice("stop", `{"content":"","reasoning":"{}"}`), llm.Unfinished, "as reasoning", "reasoning parser"},
		{openAI, 200, choice("stop", `{"content":[{"type":"image_url"}]}`), llm.Unfinished, `"image_url"`, "not text"},
		{openAI, 200, choice("stop", `{"content":[{"type":"refusal","refusal":"No."}]}`), llm.Refused, "No.", "another model"},
		{openAI, 200, choice("model_length", `{"content":"{"}`), llm.CutOff, "model_length", "larger context"},
		{openAI, 429, failure("Request too large for m on tokens per min (TPM): Limit 1, Requested 2."), llm.TooLong, "Limit 1", "waiting cannot help"},
		{openAI, 429, failure("Rate limit reached for m on tokens per min (TPM): Limit 2, Used 2."), llm.RateLimited, "Limit 2", ""},
		{openAI, 200, `{"object":"response","status":"failed","error":{"code":"rate_limit_exceeded","message":"Slow down."}}`, llm.RateLimited, "Slow down.", ""},
		{llm.Config{Model: "openai:m", MaxTokens: 9}, 400, failure("Unrecognized request argument: max_completion_tokens"), llm.Rejected, "Unrecognized", "max_tokens_field"},
		{llm.Config{Model: "anthropic:m", Temperature: new(0.0)}, 400, failure("`temperature` is deprecated for this model."), llm.Rejected, "deprecated", "remove temperature"},
		{
			anthropic, 200, `{"content":[],"stop_reason":"refusal","stop_details":{"category":"reasoning_extraction","explanation":"It asks for thoughts."}}`,
			llm.Refused, "reasoning_extraction: It asks for thoughts.", "out of the criteria",
		},
		{anthropic, 200, `{"content":[],"stop_reason":"refusal","stop_details":{"category":null,"explanation":null}}`, llm.Refused, `"refusal";`, "another model"},
		{anthropic, 200, `{"content":[],"stop_reason":"schema_enforcement_failed"}`, llm.Unfinished, "schema_enforcement_failed", noSchema},
		{gemini, 200, `{"candidates":[{"finishReason":"CONTINUATION"}]}`, llm.CutOff, "CONTINUATION", "max_tokens"},
		{gemini, 200, `{"candidates":[{"finishReason":"MODEL_ARMOR","finishMessage":"Blocked."}]}`, llm.Refused, "Blocked.", "another model"},
		{gemini, 404, failure("models/m is not found for API version v1, or is not supported"), llm.UnknownModel, "not found", "GOOGLE_GENAI_API_VERSION=beta"},
		{bedrock, 200, `{"stopReason":"guardrail_intervened"}`, llm.Refused, "guardrail", "another model"},
		{bedrock, 200, `{"stopReason":"max_tokens"}`, llm.CutOff, "max_tokens", "higher"},
		{bedrock, 400, `{"message":"Input is too long for requested model."}`, llm.TooLong, "Input is too long", ""},
		{bedrock, 400, `{"message":"The provided model identifier is invalid."}`, llm.UnknownModel, "identifier", ""},
	} {
		test.cfg.BaseURL = newMock(t, test.status, test.body).url
		_, err := ask(t, test.cfg)
		testkit.Contains(t, wantKind(t, err, test.kind).Message, test.cause, test.remedy)
	}
}

func TestGeminiBeta(t *testing.T) {
	m := newMock(t, 200, `{"candidates":[{"finishReason":"STOP"}],"usageMetadata":{"promptTokenCount":2,"toolUsePromptTokenCount":3}}`)
	t.Setenv("GOOGLE_GENAI_API_VERSION", "beta")
	reply, err := ask(t, llm.Config{Model: "gemini:m", BaseURL: m.url})
	if m.wantRequest(t, "/v1beta/models/m:generateContent", m.body); err != nil || reply.Usage.Input != 5 {
		t.Errorf("got %+v, %v", reply, err)
	}
}

func TestCommandsName(t *testing.T) {
	t.Setenv("SHOP_API_KEY", "test-key-0000")
	cfg := llm.Config{Command: []string{t.TempDir() + "/python3", "judges/a.py", "--key=test-key-0000"}}
	if got := cfg.Name(); got != "command:python3 judges/a.py --key=[redacted]" {
		t.Errorf("got %q", got)
	}
	for want, cfg := range map[string]llm.Config{
		"the command is empty": {Model: "command: "},
		"would be ignored":     {Command: []string{"a"}, APIKeyEnv: "KEY"},
		"only for a command":   {Model: "openai:m", Accepts: []string{"image/png"}},
	} {
		_, err := llm.New(cfg)
		testkit.ErrorContains(t, err, want)
	}
}
