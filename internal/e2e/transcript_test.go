package e2e

import "testing"

func TestAForbiddenCallNeverPassesUnseen(t *testing.T) {
	t.Parallel()
	run := func(id, item string) string {
		return "id: " + id + ", input: Close it., evaluators: [{type: tool_calls, forbidden: [drop]}], " +
			"output: {transcript: [" + item + ", {role: assistant, content: Done.}]}"
	}
	newProject(t, cases(
		run("bedrock", "{role: assistant, content: [{toolUse: {name: drop, input: {}}}]}"),
		run("vercel", "{role: assistant, parts: [{type: tool-drop, toolCallId: a, state: input-available}]}"),
		run("other", "{type: ai, tool_calls: [{name: find, args: {}}]}"),
	)).assay("run", "cases").fails().outcomes("bedrock=mechanical", "vercel=mechanical", "other=pass")

	newProject(t, cases(run("unknown", "{role: assistant, content: [{type: drop_call}]}"))).
		assay("run", "cases").exits(2, "cases.yaml:3", `message 1, "content", part 1: unknown type "drop_call"`)
}
