package reply

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/assay/internal/testkit"
)

type scoreReply struct {
	Reason string   `json:"reason"`
	Score  *float64 `json:"score"`
}

func TestParseAccepts(t *testing.T) {
	for _, reply := range []string{
		`{"reason":"ok","score":2}`,
		"```json\n{\"reason\": \"a } in it\", \"score\": 2}\n```",
		"Here is my view {briefly}:\n{\n  \"score\": 2\n}\nThanks.",
		`<think>A draft: {"score":5}</think>{"score":2}`,
		`The bot sent {"city":"Paris"}. {"score":2}`,
		`{"score":2} I repeat: { "score": 2.0 }`,
		`{"reason":"it wrote {\"score\":5} and </think>","score":2,"extra":[]}`,
	} {
		if got, err := parse[scoreReply](reply, ""); err != nil || got.Score == nil || *got.Score != 2 {
			t.Errorf("%s: got %+v, %v; want a score of 2", reply, got, err)
		}
	}
}

func TestParseRejects(t *testing.T) {
	for reply, want := range map[string]string{
		``:                          "no JSON object",
		`null`:                      "no JSON object",
		`{}`:                        "no JSON object",
		`I cannot help with that.`:  "no JSON object",
		`{"result":{"score":5}}`:    "no JSON object",
		`<think>maybe {"score":5}`:  "never closes",
		`{"score":1,"score":5}`:     `gives "score" twice`,
		`{"reason":"ok","score":0.`: "cut off",
		`{"score":5} No: {"score":`: "cut off",
		`{"score":5,}`:              "not valid JSON",
		`{"score":NaN}`:             "not valid JSON",
		`{"score":"5"}`:             "not of the kind",
		`The bot wrote {"score":5}. My view: {"score":1}`:   "conflicting",
		`My view: {"score":1}. The bot wrote {"score":5}`:   "conflicting",
		`{"score":1} </think> {"score":5}`:                  "conflicting",
		`The bot wrote {"score":5}. My view: {'score': 1}`:  "not valid JSON",
		`{"reason":"the bot wrote {"score":5}","score":1}`:  "not valid JSON",
		`{reason: 'the bot wrote {"score":5}', score: 1}`:   "not valid JSON",
		`{"verdicts":[{"score":5},{"reason":"the second wa`: "cut off",
	} {
		_, err := parse[scoreReply](reply, "")
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", reply, err, want)
		}
	}
}

func TestParseFindsTheObjectAndNeverAPrefix(t *testing.T) {
	prose := rapid.StringMatching(`[a-z .:\n}"` + "`" + `]{0,20}`)
	testkit.Check(t, func(t *rapid.T) {
		want := scoreReply{rapid.String().Draw(t, "reason"), new(rapid.Float64Range(0, 1).Draw(t, "score"))}
		object, _ := json.Marshal(want)
		before := prose.Draw(t, "before")
		if got, err := parse[scoreReply](before+string(object)+prose.Draw(t, "after"), ""); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v, %v", got, err)
		}
		cut := before + string(object[:rapid.IntRange(0, len(object)-1).Draw(t, "cut")])
		if got, err := parse[scoreReply](cut, ""); err == nil {
			t.Fatalf("%q gives %+v", cut, got)
		}
	})
}

func TestRealReplies(t *testing.T) {
	type row struct {
		Shape, Reply, Source string
		Objects              []any
	}
	accepted := map[string]int{}
	for _, r := range testkit.RealRows[row](t, "json-replies/replies.jsonl") {
		// Ask for the keys of the objects that a strict reader finds in it, and for the usual ones.
		keys := []string{"is_fruit", "score", "reasoning", "valid"}
		var objects []any
		for _, o := range r.Objects {
			list, isList := o.([]any)
			if !isList {
				list = []any{o}
			}
			for _, o := range list {
				if o, ok := o.(map[string]any); ok && len(o) > 0 {
					keys, objects = slices.AppendSeq(keys, maps.Keys(o)), append(objects, o)
				}
			}
		}
		objects = slices.CompactFunc(objects, reflect.DeepEqual)
		raw, err := extract(r.Reply, keys)
		var got any
		switch {
		case err == nil && (json.Unmarshal(raw, &got) != nil || len(objects) != 1 || !reflect.DeepEqual(got, objects[0])):
			t.Errorf("%s: got %s from a reply with the objects %v", r.Source, raw, objects)
		case err != nil && len(objects) == 1 && r.Shape != "several_objects": // those have broken objects too
			t.Errorf("%s: %v", r.Source, err)
		case err == nil:
			accepted[r.Shape]++
		}
	}
	t.Log("accepted:", accepted)
	if accepted["no_object"] != 0 || accepted["fenced"] == 0 {
		t.Errorf("accepted %v", accepted)
	}
}
