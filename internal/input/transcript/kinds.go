package transcript

import (
	"strings"

	"example.com/assay/internal/base/text"
)

// A kind says how to read a part of a message, or a top-level item that is such a part.
type kind struct {
	class class
	// role is the speaker, where the part implies one.
	role string
	// tool names a tool that is built into the provider.
	tool string
	// keys are the members that hold a built-in call's arguments or, for a note, the
	// extra members to skip.
	keys []string
	// wrapped marks a result whose value is wrapped in content parts, and is not the
	// tool's raw output.
	wrapped bool
}

type class uint8

const (
	untyped    class = iota // no type; its keys say what it holds
	speech                  // text
	attachment              // shown as its type in brackets
	toolCall
	toolResult
	reasoning // left out
	note      // bookkeeping, with no text or calls
)

func builtIn(tool string, keys ...string) kind { return kind{class: toolCall, tool: tool, keys: keys} }
func resultOf(tool string) kind                { return kind{class: toolResult, tool: tool} }

// types maps each known value of "type", or of pydantic-ai's "part_kind", to its
// kind. Any other value is an error.
var types = spread(map[string]kind{
	"text input_text output_text refusal text-content speech": {class: speech},
	"system-prompt instruction instruction-delta":             {class: speech, role: system},
	"user-prompt retry-feedback steering-message":             {class: speech, role: user},

	`image image_url input_image output_image image_file image-url image-data image-file-id image-file-reference
	audio input_audio output_audio audio_url audio-url video video_url video-url media
	file input_file file-data file-url file-id file-reference uploaded-file container_upload text-plain
	document document_url document-url search_result binary blob uri computer_screenshot
	tool_reference tool_addition tool_removal`: {class: attachment},

	`reasoning reasoning_text reasoning_content reasoning-file redacted-reasoning summary_text
	thinking redacted_thinking thought compaction Microsoft.Extensions.AI.TextReasoningContent`: {class: reasoning},

	`step-start source source-url source-document cache-point custom fallback compaction_trigger configuration_update
	tool-approval-request tool-availability-delta capability-load-delta model-settings-delta instruction-baseline
	additional_tools mcp_list_tools mcp_tool_listing`: {class: note, keys: []string{"source", "tools", "toolsadded", "toolsremoved"}},
	"tool-approval-response": {class: note, role: user},
	"tool_progress tool_use_summary rate_limit_event auth_status prompt_suggestion": {
		class: note, role: system, keys: []string{"toolname", "summary", "output"},
	},

	`function_call custom_tool_call mcp_call mcp_approval_request hosted_tool_call
	tool_use server_tool_use mcp_tool_use mcp_server_tool_call
	tool_call invalid_tool_call server_tool_call tool-call builtin-tool-call dynamic-tool`: {class: toolCall},
	"shell_call":            builtIn("shell", "action"),
	"local_shell_call":      builtIn("local_shell", "action"),
	"apply_patch_call":      builtIn("apply_patch", "operation"),
	"computer_call":         builtIn("computer", "action", "actions"),
	"web_search_call":       builtIn("web_search", "action"),
	"file_search_call":      builtIn("file_search", "queries"),
	"code_interpreter_call": builtIn("code_interpreter", "code"),
	"image_generation_call": builtIn("image_generation", "revisedprompt", "action"),
	"program":               builtIn("program", "code"),
	"tool_search_call":      builtIn("tool_search"),
	"google_search_call":    builtIn("google_search"),
	"google_maps_call":      builtIn("google_maps"),
	"url_context_call":      builtIn("url_context"),
	"retrieval_call":        builtIn("retrieval"),
	"processing_call":       builtIn("processing"),
	"code_execution_call":   builtIn("code_execution"),
	"executable_code":       builtIn("code_execution", "executablecode", "language"),

	`function_call_output custom_tool_call_output mcp_approval_response function_result mcp_server_tool_result
	tool_result mcp_tool_result web_search_tool_result web_fetch_tool_result tool_search_tool_result advisor_tool_result
	code_execution_tool_result bash_code_execution_tool_result text_editor_code_execution_tool_result
	tool_call_response server_tool_call_response server_tool_result server_tool_call_result
	tool-error tool-return builtin-tool-return retry-prompt`: {class: toolResult},
	"tool-result function_call_result":          {class: toolResult, wrapped: true},
	"computer_call_output computer_call_result": {class: toolResult, tool: "computer", wrapped: true},
	"shell_call_output":                         resultOf("shell"),
	"local_shell_call_output":                   resultOf("local_shell"),
	"apply_patch_call_output":                   resultOf("apply_patch"),
	"program_output":                            resultOf("program"),
	"tool_search_output tool_search_result":     resultOf("tool_search"),
	"file_search_result":                        resultOf("file_search"),
	"google_search_result":                      resultOf("google_search"),
	"google_maps_result":                        resultOf("google_maps"),
	"url_context_result":                        resultOf("url_context"),
	"retrieval_result":                          resultOf("retrieval"),
	"processing_result":                         resultOf("processing"),
	"code_execution_result":                     resultOf("code_execution"),
})

// holders maps the keys that hold a part to that part's kind. Gemini, Bedrock and
// Genkit identify parts by key, and not by type.
var holders = spread(map[string]kind{
	"functioncall toolcall tooluse toolrequest toolinvocation": {class: toolCall},
	"functionresponse toolresponse":                            {class: toolResult},
	"toolresult":                                               {class: toolResult, wrapped: true},
	"executablecode":                                           builtIn("code_execution", "code", "language"),
	"codeexecutionresult":                                      resultOf("code_execution"),
	"citationscontent guardcontent audiotranscription":         {class: speech},
	"reasoning reasoningcontent":                               {class: reasoning},
	"cachepoint custom":                                        {class: note},

	`inlinedata filedata media resource image document video audio searchresult
	tooladdition toolremoval`: {class: attachment},
})

// roles maps each known value of "role" to the role of a [Message].
var roles = spread(map[string]string{
	"system developer":   system,
	"user human":         user,
	"assistant model ai": assistant,
	"tool function":      tool,
})

// messageTypes lists the types of whole messages, with the role that each implies.
var messageTypes = spread(map[string]string{
	"message chat generic ChatMessage ChatMessageChunk":                               "",
	"system SystemMessage SystemMessageChunk system_input":                            system,
	"user human HumanMessage HumanMessageChunk user_input request":                    user,
	"assistant ai AIMessage AIMessageChunk model_output response":                     assistant,
	"tool function ToolMessage ToolMessageChunk FunctionMessage FunctionMessageChunk": tool,
})

// The keys of a call or a result, each list in order of preference.
var (
	idKeys       = []string{"toolcallid", "tooluseid", "callid", "ref", "id", "approvalrequestid"}
	nameKeys     = []string{"name", "toolname", "functionname", "tool", "function"}
	argumentKeys = []string{"arguments", "args", "input", "parameters", "params", "toolinput", "rawinput", "partialjson", "servertoolcall"}
	// outputKeys hold a result even when they are in a call. resultKeys hold one only in a result.
	outputKeys = []string{"output", "outputs", "result", "results", "response", "errortext", "error"}
	resultKeys = append([]string{"content", "text", "parts", "tools", "servertoolcallresponse", "codeexecutionresult"}, outputKeys...)
)

// failures lists the values of a result's status, state, outcome or type that mark an error.
var failures = text.Set(`error failed denied interrupted retried output-error output-denied OUTCOME_FAILED OUTCOME_DEADLINE_EXCEEDED
	error-text error-json execution-denied tool-error retry-prompt`)

// spread expands a table whose keys are space-separated words into one with an
// entry for each word.
func spread[V any](table map[string]V) map[string]V {
	all := map[string]V{}
	for words, v := range table {
		for word := range strings.FieldsSeq(words) {
			all[word] = v
		}
	}
	return all
}
