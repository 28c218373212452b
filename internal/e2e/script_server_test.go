package e2e

import (
	"context"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"example.com/assay/judgefake"
	"example.com/assay/llm"
)

// model [-delay=DURATION] [-tokens=IN,OUT] VAR STEP... serves a new model, whose
// address goes in VAR. It plays its steps in order and repeats the last:
//
//	echo               says the prompt back
//	by-answer          as a judge, fails the answer "bad" and passes any other
//	score=0.7          as a judge, gives that score
//	grade=pass,0.9,m2  as the agent grader, gives that verdict, confidence and evidence
//	fault=NAME         fails in one of the ways in [faults]
//	rate-limit=300ms   asks for that wait
//	anything else      is the reply
func cmdModel(ts *testscript.TestScript, args []string) {
	delay, delayed := option(&args, "delay")
	tokens, metered := option(&args, "tokens")
	var steps []llm.Model
	for _, word := range args[1:] {
		step := modelStep(ts, word)
		if delayed {
			step = judgefake.Delay(duration(ts, delay), step)
		}
		if metered {
			step = withUsage(ts, tokens, step)
		}
		steps = append(steps, step)
	}
	script := judgefake.Script(steps...)
	server := judgefake.Serve(script)
	ts.Defer(server.Close)
	ts.Setenv(args[0], server.URL)
	stateOf(ts).servers[server.URL] = func() (seen []string) {
		for _, req := range script.Requests() {
			seen = append(seen, fmt.Sprint(req.System, req.Messages))
		}
		return seen
	}
}

var faults = map[string]llm.Kind{
	"unavailable": llm.Unavailable, "rejected": llm.Rejected, "cut-off": llm.CutOff,
	"refused": llm.Refused, "bad-key": llm.BadKey, "quota-spent": llm.QuotaSpent,
}

func modelStep(ts *testscript.TestScript, word string) llm.Model {
	switch name, value, _ := strings.Cut(word, "="); name {
	case "echo":
		return echo
	case "by-answer":
		return byAnswer
	case "score":
		score, err := strconv.ParseFloat(value, 64)
		ts.Check(err)
		return judgefake.Score(score)
	case "grade":
		parts := strings.Split(value, ",")
		return judgefake.Reply(fmt.Sprintf(`{"verdict":%q,"confidence":%s,"rationale":"One reason. Another.","evidence_refs":[%q]}`, parts[0], parts[1], parts[2]))
	case "fault":
		kind, ok := faults[value]
		if !ok {
			ts.Fatalf("unknown fault %q", value)
		}
		return judgefake.Fault(kind)
	case "rate-limit":
		return judgefake.RateLimit(duration(ts, value))
	}
	return judgefake.Reply(word)
}

func duration(ts *testscript.TestScript, text string) time.Duration {
	d, err := time.ParseDuration(text)
	ts.Check(err)
	return d
}

func withUsage(ts *testscript.TestScript, tokens string, m llm.Model) llm.Model {
	var usage llm.Usage
	_, err := fmt.Sscanf(tokens, "%d,%d", &usage.Input, &usage.Output)
	ts.Check(err)
	return llm.Func(func(ctx context.Context, req llm.Request) (llm.Reply, error) {
		reply, err := m.Complete(ctx, req)
		reply.Usage = usage
		return reply, err
	})
}

// serve [-tls] VAR STATUS TYPE FILE [HEADER VALUE...] serves one response, at the address
// that goes in VAR. VAR_HOST gets its host. With -tls, SSL_CERT_FILE names its certificate.
func cmdServe(ts *testscript.TestScript, args []string) {
	_, secure := option(&args, "tls")
	status, err := strconv.Atoi(args[1])
	ts.Check(err)
	answer := respond(status, ts.ReadFile(args[3]), append([]string{"Content-Type", args[2]}, args[4:]...)...)
	var (
		mu   sync.Mutex
		seen []string
	)
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		mu.Lock()
		seen = append(seen, fmt.Sprintf("%s %s %s", r.URL, r.Header.Get("Authorization"), body))
		mu.Unlock()
		answer(w, r)
	}))
	if secure {
		server.EnableHTTP2, server.Config.ErrorLog = true, log.New(io.Discard, "", 0) // a client may drop a spare connection
		server.StartTLS()
		ts.Setenv("SSL_CERT_FILE", ts.MkAbs("mock.pem"))
		ts.Check(os.WriteFile(ts.MkAbs("mock.pem"), pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o666))
	} else {
		server.Start()
	}
	ts.Defer(server.Close)
	url := server.URL + "/v1"
	ts.Setenv(args[0]+"_HOST", server.Listener.Addr().String())
	ts.Setenv(args[0], url)
	stateOf(ts).servers[url] = func() []string {
		mu.Lock()
		defer mu.Unlock()
		return slices.Clone(seen)
	}
}

// requests VAR N checks how many requests the server at VAR has had. N may be a bound, such as <=2.
func cmdRequests(ts *testscript.TestScript, args []string) {
	if len(args) > 2 {
		ts.Fatalf("use asked to look for texts")
	}
	if seen := requestsTo(ts, args[0]); !matches(strconv.Itoa(len(seen)), args[1]) {
		ts.Fatalf("it got %d requests", len(seen))
	}
}

// asked VAR [-count=N] TEXT... looks for each text in those requests: the prompts of
// a model, or the path, Authorization header and body of a request to serve.
func cmdAsked(ts *testscript.TestScript, neg bool, args []string) {
	wantTexts(ts, neg, "the requests", strings.Join(requestsTo(ts, args[0]), "\n"), args[1:])
}

func requestsTo(ts *testscript.TestScript, variable string) []string {
	seen := stateOf(ts).servers[ts.Getenv(variable)]
	if seen == nil {
		ts.Fatalf("%s is not the address of a server", variable)
	}
	return seen()
}
