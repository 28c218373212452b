package mock

import (
	"crypto/rand"
	"embed"
	"encoding/json"
	"net/http"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// An api is one provider's way to talk to the model.
type api struct {
	name   string
	read   func(request) prompt
	whole  func(reply) object
	stream func(http.ResponseWriter, reply)
}

// A prompt is all that the model looks at. It keeps no state.
type prompt struct {
	model    string
	question gjson.Result   // the user's first message
	results  []gjson.Result // of the tools that have run
	streamed bool
}

// A reply is some text, and perhaps a call of a tool.
type reply struct {
	id, model, text string
	tool            string
}

// Every tool is called with these arguments, and every reply costs these tokens.
const (
	arguments    = `{"id":7}`
	inputTokens  = 40
	outputTokens = 10
)

// preamble is what the model says before it calls a tool.
const preamble = "Let me look. "

// decide calls a tool, and then answers from its result. Ids are new each time, as a provider's are.
func decide(p prompt) reply {
	r := reply{id: rand.Text(), model: p.model, text: preamble}
	switch {
	case len(p.results) > 0:
		r.text = "The tool says: " + p.results[0].String()
	case strings.Contains(p.question.Raw, "Close"):
		r.tool = "delete_account"
	default:
		r.tool = "lookup_account"
	}
	return r
}

// ending returns the API's word for why the reply ended.
func (r reply) ending(answered, called string) string {
	if r.tool == "" {
		return answered
	}
	return called
}

// The model named "scripted" gives the replies in scripts/, in turn. They have what the transcript tests
// need: reasoning, citations and the providers' own tools.
//
//go:embed scripts
var scripts embed.FS

func (a api) scripted(p prompt) json.RawMessage {
	script, err := scripts.ReadFile("scripts/" + a.name + ".json")
	must(err)
	return json.RawMessage(gjson.GetBytes(script, strconv.Itoa(len(p.results))).Raw)
}

func (a api) serve(r request) (string, func(http.ResponseWriter)) {
	switch p := a.read(r); {
	case p.model == "scripted":
		return a.name, func(w http.ResponseWriter) { writeJSON(w, r, a.scripted(p)) }
	case p.streamed:
		return a.name + ", streamed", func(w http.ResponseWriter) { a.stream(w, decide(p)) }
	default:
		return a.name, func(w http.ResponseWriter) { writeJSON(w, r, a.whole(decide(p))) }
	}
}

// readBody reads the prompt of an API that has it all in the body, given the paths to the question and the results.
func readBody(question, results string) func(request) prompt {
	return func(r request) prompt {
		return prompt{r.body.Get("model").Str, r.body.Get(question), r.body.Get(results).Array(), r.body.Get("stream").Bool()}
	}
}
