package apps_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"example.com/assay/internal/replay"
	"example.com/assay/internal/testkit"
)

func TestToolsOfEachProvider(t *testing.T) {
	const schema = `{"type":"object","required":["id"]}`
	for model, test := range map[string]struct{ offered, chosen, reply string }{
		"openai:m": {`"tools":[{"function":{"name":"refund","parameters":` + schema + `},"type":"function"}]`, `"tool_choice":"required"`,
			`{"choices":[{"finish_reason":"tool_calls","message":{"role":"assistant","content":"On it.","refusal":null,"annotations":[],"tool_calls":[{"id":"c","type":"function","function":{"name":"refund","arguments":"{\"id\":7}"}}]}}]}`},
		"anthropic:m": {`"tools":[{"input_schema":` + schema + `,"name":"refund"}]`, `"tool_choice":{"type":"any"}`,
			`{"stop_reason":"tool_use","content":[{"type":"text","text":"On it."},{"type":"tool_use","id":"c","name":"refund","input":{"id":7}}]}`},
		"gemini:m": {`"functionDeclarations":[{"name":"refund","parametersJsonSchema":` + schema, `"mode":"ANY"`,
			`{"candidates":[{"finishReason":"STOP","content":{"role":"model","parts":[{"text":"On it."},{"functionCall":{"name":"refund","args":{"id":7}},"thoughtSignature":"s"}]}}]}`},
		"bedrock:m": {`"toolSpec":{"inputSchema":{"json":` + schema, `"toolChoice":{"any":{}}`,
			`{"stopReason":"tool_use","output":{"message":{"role":"assistant","content":[{"text":"On it."},{"toolUse":{"toolUseId":"c","name":"refund","input":{"id":7}}}]}}}`},
	} {
		t.Run(model, func(t *testing.T) {
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				body, _ := io.ReadAll(r.Body)
				testkit.Contains(t, string(body), test.offered, test.chosen, "An example.", "On a yearly plan: Is")
				fmt.Fprint(w, test.reply)
			}))
			defer server.Close()
			app := appOf(t, targetOf(t, fmt.Sprintf(`{model: {model: %q, base_url: %q}, tool_choice: required, tools: [{name: refund, parameters: %s}],
				messages: [{role: user, content: An example.}, {role: assistant, content: Yes.}, {role: user, content: "On a {{metadata.plan}} plan: {{input}}"}]}`, model, server.URL, schema)))
			session, err := app.Open(t.Context(), refund, tapeIn(t.TempDir(), replay.Live))
			testkit.Must(t, err)
			out, err := session.Ask(t.Context(), refund)
			testkit.Must(t, err)
			if calls := out.ToolCalls; out.Answer != "On it." || len(calls) != 1 || calls[0].Name != "refund" || string(calls[0].Args) != `{"id":7}` {
				t.Errorf("got %+v", out)
			}
		})
	}
}
