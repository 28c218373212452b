package phrase

import (
	"strings"

	"example.com/assay/internal/base/text"
)

// closers maps the opening marker of a reasoning block to its closing marker, for
// blocks that do not use plain tags.
var closers = map[string]string{
	"[THINK]":              "[/THINK]",
	"◁think▷":              "◁/think▷",
	"<|channel|>analysis":  "<|channel|>final<|message|>",
	"<|channel>thought":    "<channel|>",
	"<|START_THINKING|>":   "<|END_THINKING|>",
	"<|begin_of_thought|>": "<|end_of_thought|>",
}

var opensReasoning = text.LazyRegexp(`^[\s\x{feff}]*(?:<\|start\|>assistant)?` +
	`(?:<((?:\w+:)?(?i:think|thinking|thoughts?|reasoning|scratchpad))(?:\s[^<>]*)?>|(` +
	strings.NewReplacer("[", `\[`, "|", `\|`, " ", "|").Replace(strings.Join(text.SortedKeys(closers), " ")) + `))`)

// AfterReasoning returns s without the blocks of reasoning that it starts with.
// If one never closes, nothing is left and closed is false.
func AfterReasoning(s string) (rest string, closed bool) {
	if !hasAnyByte(s, "<[") && !strings.Contains(s, "◁") {
		return s, true
	}
	for first := true; ; first = false {
		m := opensReasoning().FindStringSubmatch(s[:min(len(s), 256)])
		switch {
		case m == nil && first:
			return afterLoneCloser(s), true
		case m == nil:
			return strings.TrimLeft(s, " \t\r\n"), true
		case m[1] != "":
			_, s, closed = strings.Cut(s, "</"+m[1]+">")
		default:
			_, s, closed = strings.Cut(s, closers[m[2]])
		}
		if !closed {
			return "", false
		}
	}
}

// afterLoneCloser drops the text up to a </think> that has no opening tag. Some
// models' prompt templates open the block for them.
func afterLoneCloser(s string) string {
	before, after, found := strings.Cut(s, "</think>")
	quoted := strings.HasSuffix(before, "`") || strings.HasSuffix(before, " ") && strings.HasPrefix(after, " ") ||
		strings.HasPrefix(strings.TrimSpace(before), "{")
	if !found || quoted || strings.Contains(before, "<think>") {
		return s
	}
	return strings.TrimLeft(after, " \t\r\n")
}
