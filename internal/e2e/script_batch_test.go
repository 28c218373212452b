package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// batch VAR REQUESTS... RESULTS stands in for a provider's batch. It sends each line's body,
// byte for byte, to the server at VAR, and writes the results in the opposite order.
func cmdBatch(ts *testscript.TestScript, args []string) {
	var results []byte
	for _, file := range args[1 : len(args)-1] {
		for line := range strings.Lines(ts.ReadFile(file)) {
			var r struct {
				ID          string `json:"custom_id"`
				Method, URL string
				Body        json.RawMessage
			}
			ts.Check(json.Unmarshal([]byte(line), &r))
			resp, err := http.DefaultClient.Do(must(http.NewRequest(r.Method, strings.TrimSuffix(ts.Getenv(args[0]), "/v1")+r.URL, bytes.NewReader(r.Body))))
			ts.Check(err)
			body := bytes.TrimSpace(must(io.ReadAll(resp.Body)))
			ts.Check(resp.Body.Close())
			result := fmt.Appendf(nil, `{"id":"batch_req_1","custom_id":%q,"response":{"status_code":%d,"request_id":"1","body":%s},"error":null}`+"\n", r.ID, resp.StatusCode, body)
			results = append(result, results...)
		}
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[len(args)-1]), results, 0o666))
}

// alike VAR checks that the server at VAR has had several requests, all alike.
func cmdAlike(ts *testscript.TestScript, args []string) {
	if seen := requestsTo(ts, args[0]); len(seen) < 2 || len(slices.Compact(seen)) > 1 {
		ts.Fatalf("its requests were %q", requestsTo(ts, args[0]))
	}
}
