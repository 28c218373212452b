package proxy

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"example.com/assay/internal/replay"
	"example.com/assay/internal/testkit"
)

const (
	chatURL = "https://models.test/v1/chat/completions"
	missed  = "400 Bad Request"
)

// withModels returns a program in w whose base URL is on models.test.
func withModels(w *world) Program {
	w.env["OPENAI_BASE_URL"] = "https://models.test/v1"
	return Program{Env: w.env}
}

// recordThenReplay has call miss, record and replay. Only the second may reach a host.
func recordThenReplay(t *testing.T, program Program, call func(*guest) string) {
	t.Helper()
	root := t.TempDir()
	for _, step := range []struct {
		mode replay.Mode
		want string
	}{{replay.Replay, missed}, {replay.Update, completion}, {replay.Replay, completion}} {
		tape := tapeIn(root, step.mode)
		g := admit(t, program, tape)
		testkit.Contains(t, call(g), step.want)
		testkit.Must(t, g.Err())
		_, err := tape.Close(false)
		testkit.Must(t, err)
	}
}

func TestEveryWayInIsRecorded(t *testing.T) {
	for name, call := range map[string]func(*guest) string{
		"CONNECT":    func(g *guest) string { return g.chat(chatURL) },
		"plain HTTP": func(g *guest) string { return g.chat("http://models.test/v1/chat/completions") },
		"HTTP/2": func(g *guest) string {
			g.transport.Protocols = new(http.Protocols)
			g.transport.Protocols.SetHTTP2(true)
			response := g.chat(chatURL)
			testkit.Contains(t, response, "HTTP/2.0")
			return response
		},
		"the base URL": func(g *guest) string {
			g.transport.Proxy = nil
			return g.chat(g.env["OPENAI_BASE_URL"] + "/chat/completions")
		},
		"the base URL through the proxy": func(g *guest) string { return g.chat(g.env["OPENAI_BASE_URL"] + "/chat/completions") },
		"plain HTTP in CONNECT": func(g *guest) string {
			conn := g.tunnel(t, "models.test:80")
			g.transport = &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) { return conn, nil }}
			return g.chat("http://models.test/v1/chat/completions")
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, nil)
			recordThenReplay(t, withModels(w), call)
			w.want(t, "models.test/v1/chat/completions Bearer k")
		})
	}
}

func TestWhichHostsAreOpened(t *testing.T) {
	w := newWorld(t, nil)
	w.env["AWS_ENDPOINT_URL_BEDROCK_RUNTIME"] = "https://signed.test:8443"
	program := withModels(w)
	program.Dir = testkit.Files{".env": "export ANTHROPIC_BASE_URL='https://gateway.test/a' # ours"}.Dir(t)
	g := admit(t, program, tapeIn(t.TempDir(), replay.Replay))
	for _, host := range []string{"models.test", "MODELS.test:443", "signed.test:8443", "gateway.test"} {
		testkit.Contains(t, g.chat("https://"+host+"/v1/chat/completions"), missed)
	}
	if !g.opens("api.openai.com") {
		t.Error("a provider's host is not opened")
	}
	testkit.Contains(t, g.chat("https://tools.test/search"), "200 OK")
	w.want(t, "tools.test/search Bearer k")
}

func TestUsersNoProxyHoldsOnlyUpstream(t *testing.T) {
	w := newWorld(t, nil)
	w.env["no_proxy"] = "models.test"
	g := admit(t, withModels(w), tapeIn("", replay.Replay))
	testkit.Lacks(t, g.env["NO_PROXY"]+g.env["no_proxy"], "models.test")
	for address, direct := range map[string]bool{chatURL: true, "https://tools.test": false} {
		if via, err := g.proxy.upstream.transport.Proxy(httptest.NewRequest(http.MethodGet, address, nil)); err != nil || (via == nil) != direct {
			t.Errorf("%s goes through %v, %v", address, via, err)
		}
	}
}

func TestUntrustedUpstreamIsNotRetried(t *testing.T) {
	w := newWorld(t, nil)
	delete(w.env, "SSL_CERT_FILE")
	testkit.Contains(t, admit(t, withModels(w), tapeIn("", replay.Live)).chat(chatURL), "400 Bad Request", "certificate")
	w.want(t)
}

func TestBaseURLKeepsItsPathAndQuery(t *testing.T) {
	w := newWorld(t, nil)
	w.env["OPENAI_BASE_URL"] = "https://models.test/a%2Fb/v1?tenant=1"
	g := admit(t, Program{Env: w.env}, tapeIn("", replay.Live))
	testkit.Contains(t, g.chat(g.env["OPENAI_BASE_URL"]+"/chat/completions?x=1;2"), completion)
	w.want(t, "models.test/a%2Fb/v1/chat/completions?tenant=1&x=1;2 Bearer k")
}

func TestStrangersAreRefused(t *testing.T) {
	w := newWorld(t, nil)
	g := admit(t, withModels(w), tapeIn("", replay.Live))
	conn := g.tunnel(t, "tools.test:443")
	g.Close()
	if got := readAll(conn); got != "" {
		t.Errorf("a closed child's tunnel gave %q", got)
	}
	testkit.Contains(t, g.chat(chatURL), "Proxy Authentication Required")
	testkit.Contains(t, g.chat("http://models.test/"), "407")
	testkit.Contains(t, g.chat(g.env["OPENAI_BASE_URL"]), "403")
	w.want(t)
}

func TestAConnectionOutlivesItsTape(t *testing.T) {
	w := newWorld(t, nil)
	g := admit(t, withModels(w), tapeIn("", replay.Live))
	var ready atomic.Bool
	g.Switch(tapeIn("", replay.Live), tapeIn(t.TempDir(), replay.Replay), ready.Load)
	testkit.Contains(t, g.chat(chatURL), completion)
	g.transport.DialContext = func(context.Context, string, string) (net.Conn, error) { return nil, net.ErrClosed }
	ready.Store(true)
	testkit.Contains(t, g.chat(chatURL), missed)
}

func TestRefusedCertificateIsAnError(t *testing.T) {
	hangUp := func(g *guest) {
		conn := tls.Client(g.tunnel(t, "models.test:443"), &tls.Config{ServerName: "models.test", RootCAs: g.transport.TLSClientConfig.RootCAs})
		testkit.Must(t, conn.Handshake())
		_ = conn.Close()
	}
	alert := func(g *guest) {
		pinned := guest{transport: g.transport.Clone()}
		pinned.transport.TLSClientConfig.RootCAs = x509.NewCertPool()
		pinned.chat(chatURL)
	}
	for name, test := range map[string]struct {
		do           func(*guest)
		worked, want bool
	}{
		"an alert":                     {alert, false, true},
		"an alert from another client": {alert, true, true},
		"hanging up":                   {hangUp, false, true},
		"a spare connection":           {hangUp, true, false},
	} {
		t.Run(name, func(t *testing.T) {
			g := admit(t, withModels(newWorld(t, nil)), tapeIn("", replay.Live))
			if test.worked {
				testkit.Contains(t, g.chat(chatURL), completion)
			}
			test.do(g)
			if err := g.Err(); strings.Contains(fmt.Sprint(err), "refused the recorder's certificate for models.test") != test.want {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestNothingOutlivesTheProxy(t *testing.T) {
	g := admit(t, Program{}, tapeIn("", replay.Live))
	dir := filepath.Dir(g.env["SSL_CERT_FILE"])
	testkit.Lacks(t, fmt.Sprint(testkit.ReadDir(t, dir)), "PRIVATE KEY")
	g.proxy.Close()
	if _, err := os.Stat(dir); !os.IsNotExist(err) {
		t.Errorf("its folder: %v", err)
	}
	testkit.Contains(t, g.chat(chatURL), "proxyconnect")
}
