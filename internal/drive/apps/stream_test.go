package apps_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/assay/eval"
	"example.com/assay/internal/testkit"
)

const (
	asEvents = "text/event-stream"
	deltas   = "stream: $.delta"
	started  = "data: {\"delta\": \"Yes\"}\n\n"
)

func TestStreamsAreJoined(t *testing.T) {
	for name, test := range map[string]struct {
		body, mapping string
		want          eval.Output
	}{
		"events":        {": hello\r\n\r\nid: 1\r\ndata: {\"delta\": \"Yes\"}\r\n\r\ndata: ping\r\n\r\ndata:{\"delta\":\r\ndata: \", it is.\"}\r\n\r\ndata: [DONE]", deltas, eval.Output{Answer: "Yes, it is."}},
		"JSON Lines":    {"{\"delta\": \"Yes\", \"error\": null}\n\n{\"delta\": \".\"}\n{\"done\": true}", deltas, eval.Output{Answer: "Yes."}},
		"plain text":    {"data: It takes\n\ndata:  30\n\ndata: .0\n\ndata: {\"done\": true}\n\n", "stream: $", eval.Output{Answer: "It takes 30.0"}},
		"its reasoning": {"data: {\"type\": \"reasoning-delta\", \"delta\": \"No?\"}\n\n" + started, deltas, eval.Output{Answer: "Yes"}},
		"other keys": {
			"data: {\"docs\": [{\"ref\": 1}]}\n\n" + started + "data: {\"docs\": [{\"ref\": 2}], \"used\": [1]}\n\ndata: {\"used\": [1, 2]}\n\n",
			deltas + ", output: {passages: docs, citations: used}, passage: {id: ref}",
			eval.Output{Answer: "Yes", Passages: []eval.Passage{{ID: "1"}, {ID: "2"}}, Citations: []string{"1", "2"}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := response{contentType: asEvents, body: test.body, mapping: test.mapping}.read(t)
			testkit.Must(t, err)
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestBadStreamsAreNoAnswer(t *testing.T) {
	for body, want := range map[string]string{
		started + "event: error\ndata: overloaded\n\n":  `reported an error: "overloaded"`,
		started + "event: error\n\n":                    "reported an error",
		started + "data: {\"type\": \"error\"}\n\n":     "reported an error",
		"{\"delta\": \"Yes\"}\n{\"error\": \"oops\"}\n": "reported an error",
		started + "data: {\"delta\": \", bu":            "cut short",
		started + "data: {\"delta\": \", bu\n\n":        "cut short",
		started + "da":                                  "cut short",
		"{\"delta\": \"Yes\"}\n{\"del":                  "cut short",
		"<html>Log in</html>":                           "not JSON",
		"data: {\"text\": \"Yes\"}\n\n":                 "no text at $.delta",
		"data: {\"delta\": {\"text\": \"Yes\"}}\n\n":    "no text at $.delta",
		"": "no text at $.delta",
		started + "data: {\"delta\": \"caf\xe9\"}\n\n": "not UTF-8",
	} {
		t.Run(body, func(t *testing.T) {
			_, err := response{contentType: asEvents, body: body, mapping: deltas}.read(t)
			testkit.ErrorContains(t, err, want)
		})
	}
}

func TestStreamCutBetweenEventsIsNoAnswer(t *testing.T) {
	url := serving(t, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, started)
		w.(http.Flusher).Flush()
		panic(http.ErrAbortHandler)
	})
	_, err := askRefund(t, targetOf(t, fmt.Sprintf("http: {url: %q, %s}", url, deltas)))
	testkit.ErrorContains(t, err, "cut short")
}
