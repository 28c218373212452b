package importer

import (
	"cmp"
	"os"
	"strings"

	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/input/importer/nunjucks"
)

// adk converts an eval set of Google's Agent Development Kit, or one of its earlier test files.
func (d *Dataset) adk(f file, root strict.Node) {
	cases := list(first(&root, "eval_cases"))
	if cases != nil {
		d.set("name", first(&root, "name", "eval_set_id"))
		d.set("description", first(&root, "description"))
		d.loseOthers(f, &root, "eval_set_id", "name", "description", "eval_cases", "creation_timestamp")
	} else if cases = root.AsList(); len(cases) > 0 && first(&cases[0], "query") != nil { // the file is one conversation
		cases = []strict.Node{object("data", root)}
	}
	checksTools, checksAnswer := d.adkCriteria(f)
	for _, n := range cases {
		id := first(&n, "eval_id", "name")
		c := d.draft(f, &n, str(id))
		c.blockOthers(&n, "eval_id", "name", "conversation", "data", "session_input", "initial_session", "creation_timestamp")
		var turns []strict.Node
		for _, invocation := range list(first(&n, "conversation", "data")) {
			c.blockOthers(&invocation, "invocation_id", "user_content", "final_response", "intermediate_data", "creation_timestamp", "app_details",
				"duration", "model_duration", "tool_duration", "query", "reference", "expected_tool_use", "expected_intermediate_agent_responses")
			var checks []strict.Node
			if checksTools {
				checks = append(checks, object("type", "tool_calls", "expected", &strict.Node{Kind: strict.List, Items: adkCalls(&invocation)}, "order", "in_order", "extra", "forbid"))
			}
			expected := c.adkText(first(&invocation, "final_response", "reference"))
			if checksAnswer && expected != "" {
				checks, d.needsJudge = append(checks, object("type", "correctness")), true
				d.note("the judge compares each answer with the expected one, where ADK by default counts the words that they share")
			}
			turns = append(turns, object("input", c.adkText(first(&invocation, "user_content", "query")), "expected", expected, "evaluators", checks))
		}
		session := first(&n, "session_input", "initial_session")
		c.blockOthers(session, "app_name", "user_id", "session_id", "state")
		values := *without(session, "events")
		if len(turns) == 1 {
			c.add(list(turns[0].Get("evaluators")), "id", id, "input", turns[0].Get("input"), "expected", turns[0].Get("expected"), "metadata", values)
		} else {
			c.add(nil, "id", id, "turns", turns, "metadata", values)
		}
	}
}

// adkCriteria reports what the test_config.json beside f has checked, which with none is both.
func (d *Dataset) adkCriteria(f file) (tools, answer bool) {
	settings := f.dir() + "/test_config.json"
	if _, err := os.Stat(string(settings)); err != nil {
		return true, true
	}
	content, err := d.read(settings)
	if err != nil {
		d.lose(settings, &content, "%v", err)
	}
	criteria := first(&content, "criteria")
	answers := []string{"response_match_score", "final_response_match_v2"}
	d.loseOthers(settings, criteria, append(answers, "tool_trajectory_avg_score")...)
	if n := first(criteria, "tool_trajectory_avg_score"); n != nil && (!n.Scalar() || nunjucks.Print(*n) != "1") {
		d.note("each turn must make exactly its tool calls, in order, which may be stricter than %s", describe(n))
	}
	return first(criteria, "tool_trajectory_avg_score") != nil, first(criteria, answers...) != nil
}

// adkText returns the text of some content. Any other part is a loss.
func (c *draft) adkText(content *strict.Node) string {
	if content == nil || content.Scalar() {
		return str(content)
	}
	var parts []string
	for _, part := range list(first(content, "parts")) {
		if c.blockOthers(&part, "text", "thought", "thought_signature"); !isTrue(first(&part, "thought")) {
			parts = append(parts, str(first(&part, "text")))
		}
	}
	return strings.TrimSpace(strings.Join(parts, "\n"))
}

func adkCalls(invocation *strict.Node) (calls []strict.Node) {
	data := first(invocation, "intermediate_data")
	uses := list(cmp.Or(first(data, "tool_uses"), first(invocation, "expected_tool_use")))
	for _, event := range list(first(data, "invocation_events")) {
		for _, part := range list(first(first(&event, "content"), "parts")) {
			uses = append(uses, list(first(&part, "function_call"))...)
		}
	}
	for _, use := range uses {
		calls = append(calls, object("name", first(&use, "name", "tool_name"), "args", cmp.Or(first(&use, "args", "tool_input"), new(object()))))
	}
	return calls
}
