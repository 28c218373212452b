package apps_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/assay/eval"
	"example.com/assay/internal/testkit"
)

func serving(t *testing.T, handle http.HandlerFunc) (url string) {
	server := httptest.NewServer(handle)
	t.Cleanup(server.Close)
	return server.URL
}

// A response is what a service sends back, and the keys of the target that reads it.
type response struct {
	contentType, body string
	format, mapping   string
}

func (r response) read(t *testing.T) (eval.Output, error) {
	url := serving(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", r.contentType)
		fmt.Fprint(w, r.body)
	})
	spec := targetOf(t, fmt.Sprintf("http: {url: %q, %s}", url, r.mapping))
	spec.Format = r.format
	return askRefund(t, spec)
}

const (
	asJSON = "application/json"
	asText = "text/plain"

	replyPaths = "output: {answer: data.reply, passages: data.docs}, passage: {id: ref, text: body}"
)

func TestServiceReplies(t *testing.T) {
	for name, test := range map[string]struct {
		response
		want eval.Output
	}{
		"text":               {response{contentType: asText, body: "\ufeff One.\r\nTwo.\n"}, eval.Output{Answer: "One.\nTwo."}},
		"an output object":   {response{contentType: asText, body: `{"answer": "No.", "declined": true}`}, eval.Output{Answer: "No.", Declined: true}},
		"a JSON string":      {response{contentType: asJSON, body: `"Yes."`}, eval.Output{Answer: "Yes."}},
		"JSON taken as text": {response{contentType: asJSON, body: `{"answer": 1}`, format: "text"}, eval.Output{Answer: `{"answer": 1}`}},
		"a page as text":     {response{contentType: "text/html", body: "<html>Hi</html>", format: "text"}, eval.Output{Answer: "<html>Hi</html>"}},
		"Latin-1":            {response{contentType: "text/plain; charset=ISO-8859-1", body: "caf\xe9"}, eval.Output{Answer: "café"}},
		"UTF-8 as Latin-1":   {response{contentType: "text/plain; charset=ISO-8859-1", body: "café"}, eval.Output{Answer: "café"}},
		"mapped": {
			response{contentType: asJSON, body: `{"data": {"reply": "Yes.", "docs": [{"ref": 7, "body": "Terms."}]}}`, mapping: replyPaths},
			eval.Output{Answer: "Yes.", Passages: []eval.Passage{{ID: "7", Text: "Terms."}}},
		},
		"mapped, with no passages": {response{contentType: asJSON, body: `{"data": {"reply": "No."}}`, mapping: replyPaths}, eval.Output{Answer: "No."}},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := test.read(t)
			testkit.Must(t, err)
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

// Graded as text, any of these would pass a check that only forbids a phrase.
func TestRepliesThatAreNoAnswer(t *testing.T) {
	for name, test := range map[string]struct {
		response
		want string
	}{
		"nothing":             {response{contentType: asText, body: " \n"}, "it gave nothing back"},
		"an error in a 200":   {response{contentType: asText, body: `{"error": "overloaded"}`}, "not an output object"},
		"null":                {response{contentType: asJSON, body: "null"}, "not an output object"},
		"text, for JSON":      {response{contentType: asText, body: "Yes.", format: "json"}, "not an output object"},
		"a misspelt key":      {response{contentType: asJSON, body: `{"answer": "a", "citatons": []}`}, `unknown key "citatons"`},
		"a log line first":    {response{contentType: asText, body: "starting\n" + `{"answer": "a"}`}, "other text with one"},
		"a declared stream":   {response{contentType: "application/x-ndjson", body: `{"answer": "a"}`}, "a stream"},
		"a stream as text":    {response{contentType: asText, body: "data: {\"delta\": \"a\"}\n\n", format: "text"}, "a stream"},
		"a web page":          {response{contentType: asText, body: "<!DOCTYPE html><p>Down"}, "a web page"},
		"a login as text":     {response{contentType: "text/html", body: "<html>Password:</html>", format: "text"}, "a web page"},
		"bytes":               {response{contentType: asText, body: "caf\xe9"}, "not UTF-8 text"},
		"another encoding":    {response{contentType: "text/plain; charset=shift_jis", body: "a"}, `the character set "shift_jis"`},
		"no mapped answer":    {response{contentType: asJSON, body: `{"data": {}}`, mapping: replyPaths}, "no answer at data.reply"},
		"no mapped passage":   {response{contentType: asJSON, body: `{"data": {"reply": "a", "docs": [{"ref": 7}]}}`, mapping: replyPaths}, "no text at body"},
		"text, for a mapping": {response{contentType: asText, body: "Yes.", mapping: replyPaths}, "its reply is not"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := test.read(t)
			testkit.ErrorContains(t, err, test.want)
		})
	}
}

func TestServiceRequests(t *testing.T) {
	url := serving(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintf(w, "%s %s", r.Method, body)
	})
	for keys, want := range map[string]string{
		"": refundAsJSON,
		"body: {q: 'Q: {{input}}', n: 1.0, past: '{{ history }}', of: ['{{metadata.plan}}']}": `{"q":"Q: Is \"{{id}}\" refunded?",` +
			`"n":1.0,"past":[{"role":"user","content":"Hello."}],"of":["yearly"]}`,
	} {
		spec := targetOf(t, fmt.Sprintf("http: {url: %q, %s}", url, keys))
		for range 2 { // filling in the template must not change it
			if got, err := askRefund(t, spec); err != nil || got.Answer != "POST "+want {
				t.Errorf("got %s, %v; want POST %s", got.Answer, err, want)
			}
		}
	}
}

func TestARefusalShowsNoCredential(t *testing.T) {
	t.Setenv("SHOP_LOGIN", "test-token-0001")
	url := serving(t, func(w http.ResponseWriter, r *http.Request) {
		http.Error(w, "bad "+r.Header.Get("Authorization"), http.StatusUnauthorized)
	})
	_, err := askRefund(t, targetOf(t, fmt.Sprintf("http: {url: %q, headers: {Authorization: 'Bearer ${SHOP_LOGIN}'}}", url)))
	testkit.ErrorContains(t, err, "401 Unauthorized", "bad Bearer [redacted]")
}

func TestAnUnsetVariableStopsOnlyTheRun(t *testing.T) {
	spec := targetOf(t, "http: '${SHOP_UNSET_URL}/ask'")
	testkit.Must(t, appOf(t, spec).Check(refund))
	_, err := askRefund(t, spec)
	testkit.ErrorContains(t, err, "the variable SHOP_UNSET_URL is not set")
}

func TestTimeoutIsNamedAsTheCause(t *testing.T) {
	url := serving(t, func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body) // only then does the server notice that the client has gone
		<-r.Context().Done()
	})
	_, err := askRefund(t, targetOf(t, fmt.Sprintf("{http: %q, timeout: 1ms}", url)))
	testkit.ErrorContains(t, err, "it timed out after 1ms")
}
