package traces

import (
	"cmp"
	"slices"
	"strings"

	"example.com/assay/eval"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/input/transcript"
)

// A step is what a span means, whichever dialect it is in.
type step struct {
	id, parent string
	start, end int64
	role       role
	failure    string

	// in and out are what a model, or the app, was asked and what it replied.
	in, out       eval.Transcript
	inErr, outErr error
	// history is the conversation before in, where the app was given that apart.
	history eval.Transcript
	model   string
	tokens  Tokens
	usd     float64

	call     eval.ToolCall
	result   *eval.ToolResult
	passages []eval.Passage
	// foreign lists the prefixes of attributes that seem to be about a model, in no known dialect.
	foreign []string

	above *step
}

// A role is the part that a span plays in a trace.
type role uint8

const (
	other role = iota
	app        // a chain or a workflow, whose input may be the user's question
	agent      // like app, and its model calls are its own
	modelCall
	toolRun
	retrieval
	reranking
	ignored // such as embedding, which has usage and is no part of the talk
)

// roles maps every dialect's names for kinds of span.
var roles = func() map[string]role {
	all := map[string]role{}
	for r, names := range map[role]string{
		app:       "chain workflow task invoke_workflow ai.generatetext ai.streamtext ai.generateobject ai.streamobject",
		agent:     "agent invoke_agent",
		modelCall: "llm generation chat completion text_completion generate_content call_llm",
		toolRun:   "tool execute_tool ai.toolcall",
		retrieval: "retriever retrieval retrieve vector_db_retrieve",
		reranking: "reranker rerank",
		ignored:   "embedding embeddings guardrail evaluator create_agent ai.embed ai.embedmany ai.embed.doembed ai.embedmany.doembed",
	} {
		for name := range strings.FieldsSeq(names) {
			all[name] = r
		}
	}
	return all
}()

func roleOf(s *span) role {
	a := s.attributes
	if id := a.get("ai.operationId").text(); strings.HasSuffix(id, ".doGenerate") || strings.HasSuffix(id, ".doStream") {
		return modelCall
	}
	for _, key := range []string{"ai.operationId", "openinference.span.kind", "gen_ai.operation.name", "llm.request.type", "traceloop.span.kind", langfuseType} {
		if r := roles[strings.ToLower(a.get(key).text())]; r != other {
			return r
		}
	}
	switch {
	case a.get("gen_ai.tool.name") != nil:
		return toolRun
	case a.get("gen_ai.request.model", "llm.model_name", "gen_ai.prompt", "gen_ai.prompt.0.content", "gen_ai.input.messages", "llm.input_messages.0.message.role") != nil,
		len(a.get(adkRequest).text()) > len("{}"):
		return modelCall
	case a.get(inputKeys...) != nil:
		return app
	}
	return other
}

// The attributes that hold a span's input and output as they were, in no fixed form.
var (
	inputKeys  = []string{"input.value", "traceloop.entity.input", langfuseInput, "langfuse.trace.input", "ai.prompt"}
	outputKeys = []string{"output.value", "traceloop.entity.output", langfuseOutput, "langfuse.trace.output", "gen_ai.output"}
)

// interpret returns what s means.
func interpret(s *span) *step {
	liftEvents(s)
	st := &step{id: s.id, parent: s.parent, start: s.start, end: s.end, role: roleOf(s), failure: s.failure}
	a := s.attributes
	switch st.role {
	case modelCall:
		st.readTalk(s)
		st.readUsage(a)
	case app, agent:
		st.readApp(s)
		st.readUsage(a)
		st.passages = documentsIn(a.get(outputKeys...), true)
	case toolRun:
		st.readTool(s)
	case retrieval, reranking:
		st.passages = passagesOf(s)
	case other:
		st.passages, st.foreign = queryResults(s), foreignPrefixes(a)
		if in, err := genAIEvents(s, true); in != nil || err != nil { // all that says so is in its events
			st.role = modelCall
			st.readTalk(s)
			st.readUsage(a)
		} else if in, err = awsRecords(s, true); in != nil || err != nil {
			st.foreign = append(st.foreign, "a log record's input.messages, on a span of no known kind")
		}
	}
	if st.passages != nil && st.role != reranking && st.role != retrieval {
		st.role, st.in, st.out = retrieval, nil, nil
	}
	return st
}

// summaries matches the spans that ADK and OpenAI's agents add to those of the calls themselves.
var summaries = text.LazyRegexp(`^(\(merged|handoff to )`)

func (st *step) readTool(s *span) {
	a := s.attributes
	name := cmp.Or(a.get("gen_ai.tool.name", "tool.name", "ai.toolCall.name", "traceloop.entity.name"), textValue(strings.TrimPrefix(s.name, "execute_tool ")))
	if text.Blank(name.text()) || summaries().MatchString(name.text()) {
		st.role = ignored
		return
	}
	args := cmp.Or(a.get("gen_ai.tool.call.arguments", "gen_ai.tool.args", "tool_arguments", "gcp.vertex.agent.tool_call_args", "ai.toolCall.args", "ai.toolCall.input"), a.get(inputKeys...))
	if kwargs := args.decoded().get("kwargs"); kwargs.isObject() && len(args.decoded().get("args").list()) == 0 { // a Python function's
		args = cmp.Or(args.decoded().get("inputs"), kwargs)
	}
	st.call = newCall(a.get("gen_ai.tool.call.id", "tool.id", "tool_call.id", "ai.toolCall.id"), name, args)
	result := cmp.Or(a.get("gen_ai.tool.call.result", "tool_response", "gcp.vertex.agent.tool_response", "ai.toolCall.result", "ai.toolCall.output"), a.get(outputKeys...))
	if result != nil || s.failure != "" {
		st.result = &eval.ToolResult{Content: cmp.Or(result.text(), s.failure), IsError: s.failure != ""}
	}
}

func newCall(id, name, args *value) eval.ToolCall {
	raw := args.text()
	if args.isText() {
		raw = string(textValue(raw).raw)
	}
	return eval.ToolCall{ID: id.text(), Name: name.text(), Args: transcript.Arguments([]byte(raw))}
}

func (st *step) readUsage(a attributes) {
	st.model = a.get("gen_ai.response.model", "gen_ai.request.model", "llm.model_name", "ai.model.id", langfuseModel).text()
	st.tokens = cmp.Or(Tokens{
		count(a.get("gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens", "llm.token_count.prompt", "llm.usage.prompt_tokens", "ai.usage.inputTokens", "ai.usage.promptTokens")),
		count(a.get("gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens", "llm.token_count.completion", "llm.usage.completion_tokens", "ai.usage.outputTokens", "ai.usage.completionTokens")),
	}, langfuseTokens(a.get(langfuseUsage).decoded()))
	st.usd = cmp.Or(a.get("gen_ai.usage.cost", "llm.cost.total", "operation.cost").number(), a.get(langfuseCost).decoded().get("total").number(),
		a.get("gen_ai.usage.input_cost").number()+a.get("gen_ai.usage.output_cost").number())
}

func count(v *value) int { return int(min(v.number(), 1e9)) }

// tokensIn reads a provider's usage.
func tokensIn(v *value) Tokens {
	return Tokens{count(v.get("inputtokens", "prompttokens", "prompttokencount")), count(v.get("outputtokens", "completiontokens", "candidatestokencount"))}
}

// langfuseTokens reads Langfuse's usage, in which details such as input_cached_tokens are not a part of input.
func langfuseTokens(v *value) (t Tokens) {
	for _, m := range v.members() {
		if m.key == "input" || strings.HasPrefix(m.key, "input_") {
			t.Input += count(m)
		} else if m.key == "output" || strings.HasPrefix(m.key, "output_") {
			t.Output += count(m)
		}
	}
	return cmp.Or(t, tokensIn(v))
}

var aboutModels = text.LazyRegexp(`(?i)(^|[._])(llm|gen_?ai|ai|prompts?|question|answer|completions?|messages|model|(span)?(in|out)puts?)($|[._])`)

// foreignPrefixes returns the prefixes of the attributes that seem to be about a model.
func foreignPrefixes(a attributes) (prefixes []string) {
	if operation := a.get("gen_ai.operation.name"); operation != nil {
		prefixes = append(prefixes, "gen_ai.operation.name="+wording.Clip(operation.text(), 40))
	}
	for key := range a {
		prefix, _, dotted := strings.Cut(key, ".")
		if ordinary[prefix] || !aboutModels().MatchString(key) {
			continue
		} else if dotted {
			prefix += ".*"
		}
		if !slices.Contains(prefixes, prefix) {
			prefixes = append(prefixes, prefix)
		}
	}
	return prefixes
}

// ordinary are the prefixes of OpenTelemetry's conventions for other things, and those of known dialects.
var ordinary = text.Set("http url server client net network db rpc messaging code thread process host device otel span internal error exception gen_ai gcp langfuse")
