package app

import (
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"example.com/assay/evaltest"
)

// sdk is made as the official SDKs make theirs: before TestMain, on a clone of the default transport.
var sdk = &http.Client{Transport: http.DefaultTransport.(*http.Transport).Clone()}

var cache sync.Map

// send makes the requests in a script, one to a line, and returns their replies. It hides
// every error, as many apps do. Variables are expanded, and $LAST is the reply before.
//
//	HOW METHOD URL [NAME:VALUE] [BODY]
//	sleep DURATION
//
// HOW is one of those in [sendOne].
func send(ctx context.Context, script string) string {
	var replies []string
	for line := range strings.Lines(script) {
		words := strings.Fields(os.Expand(line, func(name string) string {
			if name == "LAST" {
				return strings.TrimSpace(replies[len(replies)-1])
			}
			return os.Getenv(name)
		}))
		if words[0] == "sleep" {
			d, _ := time.ParseDuration(words[1])
			time.Sleep(d)
			continue
		}
		reply, err := sendOne(ctx, words)
		if err != nil {
			reply = "Sorry."
		}
		replies = append(replies, reply)
	}
	return strings.Join(replies, "|")
}

func sendOne(ctx context.Context, words []string) (string, error) {
	again := func(ctx context.Context, how string) (string, error) {
		return sendOne(ctx, slices.Concat([]string{how}, words[1:]))
	}
	client := http.DefaultClient
	switch words[0] {
	case "default":
	case "sdk":
		client = sdk
	case "wired":
		client = evaltest.HTTPClient(ctx)
	case "own-tls":
		t := http.DefaultTransport.(*http.Transport).Clone()
		t.TLSClientConfig, client = new(tls.Config), &http.Client{Transport: t}
	case "own-transport": // it can reach only the mock, whatever the URL says
		client = &http.Client{Transport: &http.Transport{DialContext: func(ctx context.Context, network, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, network, os.Getenv("MODEL_HOST"))
		}}}
	case "no-redirects":
		client = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	case "no-context":
		return again(context.Background(), "sdk")
	case "wired-no-context":
		return again(context.Background(), "wired")
	case "piped": // the body can be read only once
		client = &http.Client{Transport: piped{}}
	case "handler", "piped-handler": // the app's own handler takes the question, and drops the context
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			reply, _ := again(r.Context(), "sdk")
			fmt.Fprint(w, reply)
		}))
		defer server.Close()
		how := map[string]string{"handler": "default", "piped-handler": "piped"}[words[0]]
		return sendOne(ctx, []string{how, "POST", server.URL + "/api/chat", `{"model":"m","messages":[{"role":"user","content":"q"}]}`})
	case "cached":
		reply, _ := cache.LoadOrStore(fmt.Sprint(words), sync.OnceValues(func() (string, error) { return again(ctx, "sdk") }))
		return reply.(func() (string, error))()
	case "loop":
		for {
			if _, err := again(ctx, "sdk"); err != nil {
				return "", err
			}
		}
	default:
		return "", fmt.Errorf("the app fails before its call to %s", words[2])
	}
	return do(ctx, client, words[1], words[2], words[3:])
}

type piped struct{}

func (piped) RoundTrip(req *http.Request) (*http.Response, error) {
	req = req.Clone(req.Context())
	req.GetBody = nil
	return http.DefaultTransport.RoundTrip(req)
}

func do(ctx context.Context, client *http.Client, method, url string, rest []string) (string, error) {
	header := http.Header{"Content-Type": {"application/json"}}
	for len(rest) > 0 && !strings.ContainsAny(rest[0], "{=") {
		name, value, _ := strings.Cut(rest[0], ":")
		header.Set(name, value)
		rest = rest[1:]
	}
	req, _ := http.NewRequestWithContext(ctx, method, url, strings.NewReader(strings.Join(rest, " ")))
	req.Header = header
	resp, err := client.Do(req)
	if err != nil {
		return "", err
	}
	defer resp.Body.Close()
	data, err := io.ReadAll(resp.Body)
	if resp.StatusCode != http.StatusOK {
		return "", fmt.Errorf("%s", resp.Status)
	}
	return string(data), err
}

// prepare makes the requests in APP_SETUP as set-up calls, and those in APP_BEFORE outside any suite.
func prepare(t *testing.T) {
	if script := os.Getenv("APP_SETUP"); script != "" {
		send(evaltest.Setup(t, "index"), script)
	}
	send(t.Context(), os.Getenv("APP_BEFORE"))
}
