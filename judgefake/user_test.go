package judgefake_test

import (
	"encoding/json"
	"strings"
	"testing"

	"example.com/assay/internal/testkit"
	"example.com/assay/judgefake"
	"example.com/assay/llm"
)

func TestStandInUser(t *testing.T) {
	for name, test := range map[string]struct {
		goal, persona, knows string
		talk                 string // the user and the app by turns; the user's last ends in "(leaves)"
	}{
		"says each sentence": {
			goal: "Book a room. Is 3.5 km far?",
			talk: "Book a room. | Booked. Anything else? | Is 3.5 km far? | No. | (leaves)",
		},
		"answers from what it knows": {
			goal: "Book a room.", knows: "The city is Oslo. The arrival date is 3 May.",
			talk: "Book a room. | Which date? | The arrival date is 3 May. | Please name the city. | The city is Oslo. | Booked. | (leaves)",
		},
		"does not go round in circles": {
			goal: "Book a room.", knows: "The city is Oslo.",
			talk: "Book a room. | Which city? | The city is Oslo. | Which city? | I do not know. | Which city? | (leaves)",
		},
		"consents": {
			goal: "Book a room. Add breakfast.", knows: "The room is a double.",
			talk: "Book a room. | Shall I book the room? | Yes, go ahead. | Booked. | Add breakfast. | Added. | (leaves)",
		},
		"backs out": {
			goal: "Book a room. Actually, do not.",
			talk: "Book a room. | Please confirm. | Actually, do not. | Fine. | (leaves)",
		},
		"leaves with its last consent": {
			goal: "Book a room. Add breakfast.", persona: "In a hurry.",
			talk: "Book a room. | Are you sure? | Yes, go ahead. | Booked. | Add breakfast. | Shall I? | Yes, go ahead. (leaves)",
		},
	} {
		t.Run(name, func(t *testing.T) {
			req := llm.Request{
				System: "The <goal> is below.\n<goal-1a2b>\n" + test.goal + "\n</goal-1a2b>\n" +
					"<persona>\n" + test.persona + "\n</persona>\n<knows>\n" + test.knows + "\n</knows>",
				Schema: json.RawMessage(`{"properties": {"message": {}, "done": {}}}`),
			}
			talk := append([]string{"What do you say first?"}, strings.Split(test.talk, " | ")...)
			for i := 0; i < len(talk); i += 2 {
				req.Messages = append(req.Messages, llm.Message{Role: "user", Content: talk[i]})
				reply, err := judgefake.Offline().Complete(t.Context(), req)
				testkit.Must(t, err)
				var said struct {
					Message string
					Done    bool
				}
				testkit.Must(t, json.Unmarshal([]byte(reply.Text), &said))
				if want, leaves := strings.CutSuffix(talk[i+1], "(leaves)"); said.Message != strings.TrimSpace(want) || said.Done != leaves {
					t.Fatalf("to %q it says %s, want %s", talk[i], reply.Text, talk[i+1])
				}
				req.Messages = append(req.Messages, llm.Message{Role: "assistant", Content: reply.Text})
			}
		})
	}
}
