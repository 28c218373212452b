package proxy

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"

	"example.com/assay/internal/replay"
	"example.com/assay/internal/testkit"
)

func TestRedirectsStayOnTheRecorder(t *testing.T) {
	for name, call := range map[string]func(*guest) string{
		"through the proxy": func(g *guest) string { return g.chat(chatURL) },
		"at the base URL": func(g *guest) string {
			address, _ := g.transport.Proxy(nil)
			g.transport.Proxy = func(r *http.Request) (_ *url.URL, err error) {
				if r.URL.Host != address.Host {
					err = fmt.Errorf("it left for %s", r.URL)
				}
				return nil, err
			}
			return g.chat(g.env["OPENAI_BASE_URL"] + "/chat/completions")
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, func(w http.ResponseWriter, r *http.Request) {
				if to := map[string]string{"/v1/chat/completions": "/v2/chat/completions", "/v2/chat/completions": "https://moved.test/v3/chat/completions"}[r.URL.Path]; to != "" {
					http.Redirect(w, r, to, http.StatusTemporaryRedirect)
				}
			})
			recordThenReplay(t, withModels(w), call)
			w.want(t, "models.test/v1/chat/completions Bearer k", "models.test/v2/chat/completions Bearer k", "moved.test/v3/chat/completions")
		})
	}
}

// A stream or a socket that is the app's own business runs in replay, and from one case into the next.
func TestOtherTrafficIsNotHeldBack(t *testing.T) {
	next := make(chan string)
	tool := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		control := http.NewResponseController(w)
		if r.Header.Get("Upgrade") == "echo" {
			conn, buffered, _ := control.Hijack()
			defer conn.Close()
			fmt.Fprint(conn, "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: echo\r\n\r\n")
			_, _ = io.Copy(conn, buffered)
			return
		}
		w.Header().Set("Content-Type", "text/event-stream")
		for _ = control.Flush(); ; _ = control.Flush() {
			select {
			case line := <-next:
				fmt.Fprint(w, line)
			case <-r.Context().Done():
				return
			}
		}
	}))
	t.Cleanup(tool.Close)
	for _, upgrade := range []bool{false, true} {
		first := tapeIn(t.TempDir(), replay.Replay)
		g := admit(t, Program{}, first)
		req, _ := http.NewRequest(http.MethodGet, tool.URL+"/mcp", nil)
		if upgrade {
			req.Header = http.Header{"Connection": {"Upgrade"}, "Upgrade": {"echo"}}
		}
		resp, err := g.transport.RoundTrip(req)
		testkit.Must(t, err)
		if resp.StatusCode > http.StatusOK {
			t.Fatal(readAll(resp.Body))
		}
		_, err = first.Close(false)
		testkit.Must(t, err)
		g.Use(tapeIn(t.TempDir(), replay.Replay))
		if upgrade {
			fmt.Fprint(resp.Body.(io.Writer), "data: 1\n")
		} else {
			next <- "data: 1\n"
		}
		if line, err := bufio.NewReader(resp.Body).ReadString('\n'); line != "data: 1\n" {
			t.Errorf("got %q, %v", line, err)
		}
		g.Close()
	}
}
