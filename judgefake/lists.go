package judgefake

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
)

var listItem = regexp.MustCompile(`(?m)^\d+\. (.*)$`)

func listItems(text string) (items []string) {
	for _, m := range listItem.FindAllStringSubmatch(text, -1) {
		items = append(items, m[1])
	}
	return items
}

// covers reports whether text has at least half of a criterion's words.
func covers(text, criterion string) bool { return words(criterion).within(words(text)) >= 0.5 }

func (r reading) rubric() object {
	var entries []object
	for i, criterion := range listItems(r.system) {
		met, reason := covers(r.out.Answer, criterion), "The answer has under half of its words."
		if met {
			reason = "The answer has half of its words or more."
		}
		entries = append(entries, object{"number": i + 1, "reason": reason, "met": met})
	}
	return object{"criteria": entries}
}

func (r reading) claims() object {
	var entries []object
	evidence := r.evidence()
	for i, s := range listItems(r.block("sentences")) {
		verdict, problem := "supported", ""
		if unsupported(s, evidence) != "" {
			verdict, problem = "unsupported", "The sources lack its words or its figures."
		}
		entries = append(entries, object{"number": i + 1, "problem": problem, "verdict": verdict})
	}
	return object{"reason": "Each sentence's words were looked for in the sources.", "sentences": entries}
}

// preference picks the answer that has more of the question's and the passages' words.
func (r reading) preference() object {
	wanted := words(r.block("question") + "\n" + r.block("passage"))
	a, b := wanted.within(words(r.block("answer A"))), wanted.within(words(r.block("answer B")))
	switch {
	case a > b:
		return object{"reason": "It has more of the question's words.", "winner": "A"}
	case a < b:
		return object{"reason": "It has more of the question's words.", "winner": "B"}
	}
	return object{"reason": "They have as many of the question's words.", "winner": "tie"}
}

func (r reading) meanResult() finding {
	sum := 0.0
	for _, result := range r.blocks["result"] {
		score, _ := strconv.ParseFloat(field(result, "score"), 64)
		sum += score
	}
	return finding{sum / float64(len(r.blocks["result"])), "This is the mean of the results."}
}

// agentGrade looks for each criterion in a message of the agent or of a tool.
// What the user asked for is no evidence that it was done.
func (r reading) agentGrade() object {
	criteria := listItems(r.block("criteria"))
	if criteria == nil {
		criteria = []string{r.block("goal")}
	}
	refs, unmet := []string{}, ""
	for _, criterion := range criteria {
		i := slices.IndexFunc(r.messages, func(m message) bool { return m.role != "user" && m.role != "system" && covers(m.text, criterion) })
		if i >= 0 {
			refs = append(refs, r.messages[i].ref)
		} else if unmet == "" {
			unmet = criterion
		}
	}
	verdict, confidence := "pass", 0.9
	rationale := fmt.Sprintf("The run shows %d of the %d criteria.", len(refs), len(criteria))
	switch {
	case unmet == "":
		rationale += " Each has its words in a message of the agent or of a tool."
	case len(refs) > 0:
		verdict, confidence, rationale = "partial", 0.6, rationale+" No message shows this one: "+unmet
	default:
		verdict, rationale = "fail", rationale+" No message shows even the first: "+unmet
	}
	return object{"rationale": rationale, "evidence_refs": slices.Compact(refs), "verdict": verdict, "confidence": confidence}
}
