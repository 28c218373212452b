package llm_test

import (
	"strings"
	"testing"

	"example.com/assay/internal/testkit"
	"example.com/assay/llm"
)

// onlyMock sends both clouds to m, with none of the machine's credentials or programs.
func onlyMock(t *testing.T, m *mock, env ...string) {
	for name := range strings.FieldsSeq(`PATH AWS_REGION AWS_DEFAULT_REGION AWS_BEARER_TOKEN_BEDROCK AWS_ACCESS_KEY_ID AWS_SECRET_ACCESS_KEY AWS_SESSION_TOKEN
		GOOGLE_CLOUD_PROJECT ANTHROPIC_VERTEX_PROJECT_ID GOOGLE_CLOUD_LOCATION GOOGLE_CLOUD_REGION CLOUD_ML_REGION
		GOOGLE_OAUTH_ACCESS_TOKEN CLOUDSDK_AUTH_ACCESS_TOKEN GOOGLE_GENAI_API_VERSION`) {
		t.Setenv(name, "")
	}
	for _, pair := range append(env, "AWS_ENDPOINT_URL_BEDROCK_RUNTIME="+m.url, "GOOGLE_VERTEX_BASE_URL="+m.url) {
		name, value, _ := strings.Cut(pair, "=")
		t.Setenv(name, value)
	}
}

const converseReply = `{"stopReason":"end_turn","output":{"message":{"content":[{"reasoningContent":{"reasoningText":{"text":"hm"}}},{"text":"hi"}]}},
	"usage":{"inputTokens":5,"cacheReadInputTokens":3,"outputTokens":7}}`

func TestBedrock(t *testing.T) {
	m := newMock(t, 200, converseReply)
	onlyMock(t, m, "AWS_BEARER_TOKEN_BEDROCK=test-token-0000", "AWS_ACCESS_KEY_ID=test-id-0000", "AWS_SECRET_ACCESS_KEY=test-secret-0000")
	reply, err := ask(t, llm.Config{Model: "bedrock:arn:aws:bedrock:r:1:inference-profile/c", MaxTokens: 9})
	if want := (llm.Reply{Text: "hi", Usage: llm.Usage{Input: 8, Cached: 3, Output: 7}}); err != nil || reply != want {
		t.Errorf("got %+v, %v; want %+v", reply, err, want)
	}
	m.wantRequest(t, "/model/arn%3Aaws%3Abedrock%3Ar%3A1%3Ainference-profile%2Fc/converse",
		`{"system":[{"text":"Be brief.\n\nReply with only a JSON value that satisfies this JSON Schema:\n{\"z\":1,\"a\":2}"}],`+
			`"messages":[{"role":"user","content":[{"text":"a<b"}]}],"inferenceConfig":{"maxTokens":9}}`, "Authorization", "Bearer test-token-0000")

	_, err = ask(t, llm.Config{Model: "bedrock:c", SchemaIn: "request"})
	testkit.Must(t, err)
	testkit.Contains(t, m.body, `"outputConfig":{"textFormat":{"structure":{"jsonSchema":{"name":"reply","schema":"{\"z\":1,\"a\":2}"}},"type":"json_schema"}}`)

	model, err := llm.New(llm.Config{Model: "bedrock:c"})
	testkit.Must(t, err)
	_, err = model.Complete(t.Context(), llm.Request{
		Messages:    []llm.Message{{Role: "user", Content: "q"}},
		Attachments: []llm.Attachment{{MediaType: "image/png", Data: []byte("a")}, {MediaType: "application/pdf", Data: []byte("b")}},
	})
	testkit.Must(t, err)
	testkit.Contains(t, m.body, `[{"image":{"format":"png","source":{"bytes":"YQ=="}}},{"document":{"format":"pdf","name":"attachment 1","source":{"bytes":"Yg=="}}},{"text":"q"}]`)
}

func TestVertex(t *testing.T) {
	env := []string{"GOOGLE_CLOUD_PROJECT=p", "GOOGLE_CLOUD_LOCATION=global", "GOOGLE_OAUTH_ACCESS_TOKEN=test-token-0000"}
	m := newMock(t, 200, `{"candidates":[{"finishReason":"STOP","content":{"parts":[{"text":"hi"}]}}]}`)
	onlyMock(t, m, env...)
	if reply, err := ask(t, llm.Config{Model: "vertex:gemini-x"}); err != nil || reply.Text != "hi" {
		t.Errorf("got %+v, %v", reply, err)
	}
	m.wantRequest(t, "/v1beta1/projects/p/locations/global/publishers/google/models/gemini-x:generateContent", m.body, "Authorization", "Bearer test-token-0000")
	testkit.Contains(t, m.body, `"responseJsonSchema":{"z":1,"a":2}`)

	m = newMock(t, 200, `{"stop_reason":"end_turn","content":[{"type":"text","text":"hi"}]}`)
	onlyMock(t, m, env...)
	if reply, err := ask(t, llm.Config{Model: "vertex:claude-x@1"}); err != nil || reply.Text != "hi" {
		t.Errorf("got %+v, %v", reply, err)
	}
	m.wantRequest(t, "/v1/projects/p/locations/global/publishers/anthropic/models/claude-x@1:rawPredict",
		`{"anthropic_version":"2026-10-21","max_tokens":8192,"system":"Be brief.","messages":[{"role":"user","content":"a<b"}],`+
			`"output_config":{"format":{"type":"json_schema","schema":{"z":1,"a":2}}}}`)
}

func TestCloudSaysWhatIsMissing(t *testing.T) {
	for _, test := range []struct{ model, env, want string }{
		{"bedrock:c", "AWS_REGION=r", "no credentials; set AWS_BEARER_TOKEN_BEDROCK"},
		{"bedrock:c", "AWS_ACCESS_KEY_ID=i AWS_SECRET_ACCESS_KEY=s", "set AWS_REGION"},
		{"vertex:g", "GOOGLE_CLOUD_PROJECT=p", "GOOGLE_CLOUD_LOCATION"},
		{"vertex:g", "GOOGLE_CLOUD_PROJECT=p GOOGLE_CLOUD_LOCATION=global", "no access token; set GOOGLE_OAUTH_ACCESS_TOKEN"},
	} {
		m := newMock(t, 200, converseReply)
		onlyMock(t, m, strings.Fields(test.env)...)
		_, err := ask(t, llm.Config{Model: test.model})
		if testkit.ErrorContains(t, err, test.want); m.req != nil {
			t.Errorf("%s: it called all the same", test.want)
		}
	}
}

func TestCloudCredentialsStayPrivate(t *testing.T) {
	m := newMock(t, 403, `{"Message":"The canonical request has test-id-0000 and x-amz-security-token:test-session-0000"}`)
	onlyMock(t, m, "AWS_REGION=r", "AWS_ACCESS_KEY_ID=test-id-0000", "AWS_SECRET_ACCESS_KEY=test-secret-0000", "AWS_SESSION_TOKEN=test-session-0000",
		"GOOGLE_CLOUD_PROJECT=p", "GOOGLE_CLOUD_LOCATION=global", "GOOGLE_OAUTH_ACCESS_TOKEN=test-token-0000")
	_, err := ask(t, llm.Config{Model: "bedrock:c"})
	testkit.Contains(t, wantKind(t, err, llm.BadKey).Message, "The canonical request has [redacted]", "check AWS_BEARER_TOKEN_BEDROCK, or else")
	testkit.Lacks(t, err.Error(), "0000")

	for _, model := range []string{"bedrock:c", "vertex:g"} {
		other := newMock(t, 500, "")
		if _, err := ask(t, llm.Config{Model: model, BaseURL: other.url}); other.req == nil || other.req.Header.Get("Authorization")+other.req.Header.Get("X-Amz-Security-Token") != "" {
			t.Errorf("%s sent a base_url %+v (%v)", model, other.req, err)
		}
	}
}
