package importer

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"example.com/assay/internal/base/strict"
)

// columns pairs the keys of the files that hold only data with the keys of a case.
var columns = [][2]string{
	{"user_input", "input"}, {"inputs.question", "input"}, {"inputs.input", "input"}, {"inputs.query", "input"}, {"inputs.messages", "input"},
	{"reference", "expected"}, {"expected_output", "expected"}, {"outputs.answer", "expected"}, {"outputs.output", "expected"},
	{"response", "answer"}, {"actual_output", "answer"}, {"retrieved_contexts", "passages"}, {"retrieval_context", "passages"},
}

// needsNoImport returns the error for a file of a tool that keeps its checks in code.
func needsNoImport(path, tool string, root *strict.Node) error {
	row := rowsOf(root)[0]
	var mapped []string
	for _, c := range columns {
		if n := pointTo(&row, "/"+strings.ReplaceAll(c[0], ".", "/")); n != nil && n.Kind != strict.Null {
			mapped = append(mapped, c[0]+": "+c[1])
		}
	}
	return fmt.Errorf("%s looks like a file of %s, which has no checks to convert; load it as it is, with a header such as\n"+
		"cases: {file: %q, columns: {%s}, other_columns: ignore}", path, tool, filepath.Base(path), strings.Join(mapped, ", "))
}

// rowsOf returns a file's rows. Those of a table have been read as promptfoo's tests, and are given back as they were.
func rowsOf(root *strict.Node) []strict.Node {
	rows := slices.Clone(root.AsList())
	for i, row := range rows {
		if vars := first(&row, "vars"); len(row.Items) == 1 && first(vars, "user_input", "actual_output") != nil && first(vars, "retrieved_contexts", "retrieval_context", "reference") != nil {
			rows[i] = *vars
		}
	}
	return rows
}

// detect names the tool that a file is for, by the first of its signs that the file or a test in it has.
func detect(root *strict.Node) string {
	rows := slices.Concat(rowsOf(root), list(first(root, testKeys...)))
	has := func(rows []strict.Node, keys ...string) bool {
		return slices.ContainsFunc(rows, func(row strict.Node) bool { return first(&row, keys...) != nil })
	}
	if has(list(first(root, "cases")), "inputs") {
		return Pydantic
	} else if isAgentV(root, rows) {
		return AgentV
	}
	for _, sign := range [][]string{
		{Promptfoo, "vars", "prompts", "providers", "targets", "defaultTest", "scenarios"},
		{OpenAI, "ideal"},
		{ADK, "eval_cases", "expected_tool_use", "initial_session"},
		{"ADK results", "eval_case_results"},
		{"agentv results", "eval_id", "evaluator_results", "test_id"},
		{"Ragas", "user_input", "retrieved_contexts"},
		{"DeepEval", "actual_output", "retrieval_context", "source_file"},
		{"LangSmith", "inputs"},
		{AgentV, "criteria", "execution", "expected_output", "expected_outcome"},
		{Promptfoo, "assert"},
	} {
		if has(rows, sign[1:]...) {
			return sign[0]
		}
	}
	if root.Kind == strict.Map && first(root, "tests") != nil && first(root, "name") != nil {
		return AgentV
	}
	return ""
}

// isAgentV tells agentv's present form from promptfoo's, which it is modelled on.
func isAgentV(root *strict.Node, rows []strict.Node) bool {
	if first(root, testKeys...) == nil || slices.ContainsFunc(root.Items, func(n strict.Node) bool { return n.Key == "defaultTest" || n.Key == "evaluateOptions" }) {
		return false
	}
	// A promptfoo provider has a colon or is echo; agentv's are names from another file.
	named := slices.ContainsFunc(list(first(root, "providers")), func(p strict.Node) bool {
		return p.Scalar() && !strings.ContainsAny(p.Value, ":/.") && p.Value != "echo"
	})
	return named || first(root, "default_test", "evaluate_options", "environment", "workspace", "governance", "assert") != nil ||
		slices.ContainsFunc(rows, func(row strict.Node) bool {
			return first(&row, "id") != nil && first(root, "providers") == nil || slices.ContainsFunc(list(first(&row, "assert")), func(a strict.Node) bool {
				return a.Scalar() && !isReference(a.Value) || first(&a, "negate", "command") != nil
			})
		})
}
