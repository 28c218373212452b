package interop

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/assay/internal/testkit"
	"example.com/assay/interop/mock"
)

const (
	azureEndpoint = "AZURE_OPENAI_ENDPOINT=https://accounts.openai.azure.com"
	gatewayURL    = "OPENAI_BASE_URL=https://gateway.accounts.test/llm/v1"
)

// apps has the calls that recording each app must make: two for each of the two cases, and any others.
var apps = map[string]struct {
	app
	calls mock.Calls
}{
	"go/openai":    {app{program: "go/apps/openai", start: goTest}, mock.Calls{"OpenAI chat, streamed": 4}},
	"go/corpus":    {app{program: "go/apps/corpus", start: goTest}, mock.Calls{"OpenAI chat, streamed": 4, "OpenAI embeddings": 3}},
	"go/anthropic": {app{program: "go/apps/anthropic", start: goTest}, mock.Calls{"Anthropic messages, streamed": 4}},
	"go/genai":     {app{program: "go/apps/genai", start: goTest}, mock.Calls{"Gemini generateContent, streamed": 4}},
	"go/genkit":    {app{program: "go/genkit/app", start: goTest}, mock.Calls{"Gemini generateContent, streamed": 4}},

	"python/openai":         {app{program: "python/apps/openai.py"}, mock.Calls{"OpenAI chat, streamed": 4}},
	"python/azure":          {app{program: "python/apps/azure.py", env: []string{azureEndpoint}}, mock.Calls{"Azure chat, streamed": 4}},
	"python/gateway":        {app{program: "python/apps/gateway.py", dotEnv: gatewayURL}, mock.Calls{"Gateway chat, streamed": 4}},
	"python/service":        {app{program: "python/apps/service.py", start: service}, mock.Calls{"OpenAI chat, streamed": 4, "OpenAI embeddings": 3}},
	"python/anthropic":      {app{program: "python/apps/anthropic.py"}, mock.Calls{"Anthropic messages, streamed": 4}},
	"python/gemini":         {app{program: "python/apps/gemini.py"}, mock.Calls{"Gemini generateContent, streamed": 4}},
	"python/bedrock":        {app{program: "python/apps/bedrock.py", start: oneShot}, mock.Calls{"Bedrock converse": 4}},
	"python/bedrock-stream": {app{program: "python/apps/bedrock.py --stream"}, mock.Calls{"Bedrock converse, streamed": 4}},
	"python/langgraph":      {app{program: "python/apps/langgraph.py"}, mock.Calls{"OpenAI chat, streamed": 4}},
	"python/litellm":        {app{program: "python/apps/litellm.py"}, mock.Calls{"Anthropic messages, streamed": 4}},
	"python/pydantic-ai":    {app{program: "python/apps/pydantic_ai.py"}, mock.Calls{"OpenAI responses, streamed": 4}},
	"python/agents":         {app{program: "python/apps/agents.py"}, mock.Calls{"OpenAI responses, streamed": 4, traces: 1}},

	"js/openai":                  {app{program: "js/apps/openai.mjs"}, mock.Calls{"OpenAI chat, streamed": 4}},
	"js/openai-node20":           {app{program: "js/apps/openai.mjs", start: oneShot, node: "20"}, mock.Calls{"OpenAI chat, streamed": 4}},
	"js/azure":                   {app{program: "js/apps/openai.mjs --azure", env: []string{azureEndpoint}}, mock.Calls{"Azure chat": 4}},
	"js/vercel-openai":           {app{program: "js/apps/vercel.mjs openai:gpt-5-mini"}, mock.Calls{"OpenAI responses": 4}},
	"js/vercel-openai-stream":    {app{program: "js/apps/vercel.mjs openai:gpt-5-mini --stream"}, mock.Calls{"OpenAI responses, streamed": 4}},
	"js/vercel-anthropic":        {app{program: "js/apps/vercel.mjs anthropic:claude-haiku-4-5"}, mock.Calls{"Anthropic messages": 4}},
	"js/vercel-anthropic-stream": {app{program: "js/apps/vercel.mjs anthropic:claude-haiku-4-5 --stream"}, mock.Calls{"Anthropic messages, streamed": 4}},
	"js/vercel-google":           {app{program: "js/apps/vercel.mjs google:gemini-2.5-flash"}, mock.Calls{"Gemini generateContent": 4}},
	"js/vercel-google-stream":    {app{program: "js/apps/vercel.mjs google:gemini-2.5-flash --stream"}, mock.Calls{"Gemini generateContent, streamed": 4}},
	"js/langchain":               {app{program: "js/apps/langchain.mjs"}, mock.Calls{"OpenAI chat, streamed": 4}},
	"js/langchain-azure":         {app{program: "js/apps/langchain.mjs --azure"}, mock.Calls{"Azure chat, streamed": 4}},
	"js/agents":                  {app{program: "js/apps/agents.mjs"}, mock.Calls{"OpenAI responses, streamed": 4, traces: 1}},
}

// traces are not model calls, and how many uploads they take depends on timing.
const traces = "OpenAI traces"

// The apps run one at a time, so that all that reaches the mock is known to be the running app's.
func TestRecording(t *testing.T) {
	assay := command(t, "../cmd/assay")[0]
	for _, name := range slices.Sorted(maps.Keys(apps)) {
		t.Run(name, func(t *testing.T) {
			p, want := newProject(t, assay, "testdata/apps.yaml", apps[name].app), apps[name].calls

			recorded := p.run(t, "update", withKeys)
			if recorded.reached[traces] > 1 {
				recorded.reached[traces] = 1
			}
			wantEqual(t, "what reached the providers", want, recorded.reached)
			wantGraded(t, recorded, usage{Live: modelCalls(want)})
			golden := testkit.ReadDir(t, filepath.Join(p.dir, "golden"))
			wantNoKey(t, golden)
			if t.Failed() {
				return
			}

			p.providers.Leave()
			again := p.run(t, "replay", withoutKeys)
			wantEqual(t, "what reached the providers in replay", mock.Calls{}, again.reached)
			wantGraded(t, again, usage{Replayed: modelCalls(want)})
			testkit.Lacks(t, again.printed, "other traffic")
			wantEqual(t, "the replayed answers", recorded.answers, again.answers)

			testkit.Files{"prompt.txt": strings.Replace(systemPrompt, "brief", "thorough", 1)}.Write(t, p.dir)
			edited := p.run(t, "replay", withoutKeys)
			wantEqual(t, "what reached the providers after an edit", mock.Calls{}, edited.reached)
			wantMiss(t, edited)
			wantEqual(t, "the recordings after replay", golden, testkit.ReadDir(t, filepath.Join(p.dir, "golden")))
		})
	}
}

func modelCalls(calls mock.Calls) (total int) {
	for _, n := range calls {
		total += n
	}
	return total - calls[traces]
}

// wantGraded checks that one case passed, and that the other was caught calling the forbidden tool.
func wantGraded(t *testing.T, r result, want usage) {
	t.Helper()
	wantEqual(t, "the exit code", 0, r.exit)
	wantEqual(t, "the outcomes", []string{"pass", "miss"}, r.outcomes)
	wantEqual(t, "the calls in the report", want, r.usage)
	testkit.Contains(t, r.printed, `forbidden delete_account({"id":7})`)
}

func wantMiss(t *testing.T, r result) {
	t.Helper()
	wantEqual(t, "the exit code", 1, r.exit)
	wantEqual(t, "the outcomes", []string{"invalid", "invalid"}, r.outcomes)
	testkit.Contains(t, r.printed, "(-recorded +now)", "Be brief.", "Be thorough.")
}

func wantNoKey(t *testing.T, golden testkit.Files) {
	t.Helper()
	if len(golden) == 0 {
		t.Error("nothing was recorded")
	}
	for _, content := range golden {
		testkit.Lacks(t, content, slices.AppendSeq([]string{mock.GatewayKey}, maps.Values(mock.Keys))...)
	}
}
