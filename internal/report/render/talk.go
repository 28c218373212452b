package render

import (
	"cmp"
	"fmt"
	"reflect"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/assay/eval"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/report"
	"example.com/assay/policy"
)

// How much of a failed conversation a summary shows.
const (
	lastTurns = 3
	maxSaid   = 160 // bytes of a line
)

// endings words why a simulated conversation ended.
var endings = map[report.Ending]string{
	report.UserDone: "the simulated user ended the talk",
	report.MaxTurns: "the talk was cut off at max_turns",
	report.Broken:   "an error ended the talk",
}

// talk returns why c's conversation ended and, if it failed, its last few turns.
// It is empty for a case that is no conversation.
func talk(c *report.Case) string {
	var lines []string
	if c.Outcome() != policy.Pass {
		if all := turns(transcriptOf(c)); len(all) > 1 || c.Ended != "" {
			lines = lastOf(all)
		}
	}
	if why := endings[c.Ended]; why != "" {
		lines = append(lines, why)
	}
	return strings.Join(lines, "\n")
}

// lenient reads a stored case.
var lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// transcriptOf returns what was said after the case's history, so that turns are numbered
// as in its checks. It returns nil if the case cannot be read, which costs only the excerpt.
func transcriptOf(c *report.Case) []eval.Message {
	var detail struct {
		History []eval.Message `json:"history"`
		Output  struct {
			Transcript []eval.Message `json:"transcript"`
		} `json:"output"`
	}
	if data, err := c.JSON(nil); err != nil || json.Unmarshal(data, &detail, lenient) != nil {
		return nil
	}
	all, n := detail.Output.Transcript, len(detail.History)
	if n <= len(all) && reflect.DeepEqual(all[:n], detail.History) {
		return all[n:]
	}
	return all
}

// A turn is what the user said, the tools that the app then called, and its last words.
type turn struct {
	user, app string
	tools     []string
}

func turns(messages []eval.Message) (list []turn) {
	for _, m := range messages {
		switch {
		case m.Role == "user" && len(m.Results) == 0:
			list = append(list, turn{user: m.Text})
		case m.Role == "assistant" && list != nil:
			t := &list[len(list)-1]
			for _, call := range m.Calls {
				t.tools = append(t.tools, call.Name)
			}
			t.app = cmp.Or(m.Text, t.app)
		}
	}
	return list
}

func lastOf(all []turn) (lines []string) {
	for i := max(0, len(all)-lastTurns); i < len(all); i++ {
		label := fmt.Sprint("turn ", i+1)
		for _, line := range [][2]string{{"user: ", all[i].user}, {"calls:", strings.Join(all[i].tools, ", ")}, {"app:  ", all[i].app}} {
			if said := strings.Join(strings.Fields(line[1]), " "); said != "" {
				lines = append(lines, fmt.Sprintf("%-8s %s %s", label, line[0], wording.Clip(said, maxSaid)))
				label = ""
			}
		}
	}
	return lines
}
