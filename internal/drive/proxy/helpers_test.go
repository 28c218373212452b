package proxy

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"example.com/assay/internal/replay"
	"example.com/assay/internal/replay/cost"
	"example.com/assay/internal/replay/mask"
	"example.com/assay/internal/replay/throttle"
	"example.com/assay/internal/testkit"
	"example.com/assay/policy"
)

// TestMain keeps the developer's keys, proxies and profiles out of the tests.
func TestMain(m *testing.M) {
	for _, pair := range os.Environ() {
		if name, _, _ := strings.Cut(pair, "="); !slices.Contains([]string{"PATH", "TMPDIR", "TMP", "SYSTEMROOT"}, strings.ToUpper(name)) {
			_ = os.Unsetenv(name)
		}
	}
	m.Run()
}

type variables = map[string]string

func tapeIn(root string, mode replay.Mode) *replay.Tape {
	store := &replay.Store{
		Place: replay.Place{Root: root, Suite: "s"}, Mode: mode,
		Live: throttle.NewGate(policy.Default(), new(cost.Meter)), Masks: mask.Rules{Secrets: new(mask.Secrets)},
	}
	return store.Tape("a")
}

// A world is a user's own proxy, behind which one handler plays every host, under a
// private authority. No test reaches anything else.
type world struct {
	env variables // that leads to it

	mu   sync.Mutex
	seen []string
}

const completion = `{"choices":[{"finish_reason":"stop","message":{"content":"right"}}]}`

func newWorld(t *testing.T, handle http.HandlerFunc) *world {
	w := new(world)
	serve := http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		w.mu.Lock()
		w.seen = append(w.seen, strings.TrimSpace(r.Host+r.URL.RequestURI()+" "+r.Header.Get("Authorization")))
		w.mu.Unlock()
		if handle != nil {
			handle(rw, r)
		}
		if rw.Header().Get("Location") == "" {
			fmt.Fprint(rw, completion)
		}
	})
	ca, err := newAuthority()
	testkit.Must(t, err)
	hosts := httptest.NewUnstartedServer(serve)
	hosts.Config.ErrorLog = quiet
	hosts.TLS = &tls.Config{GetCertificate: func(hello *tls.ClientHelloInfo) (*tls.Certificate, error) { return ca.leaf(hello.ServerName) }}
	hosts.StartTLS()
	t.Cleanup(hosts.Close)
	gate := httptest.NewServer(http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		switch {
		case proxyPassword(r) != "gate-password":
			rw.WriteHeader(http.StatusProxyAuthRequired)
		case r.Method != http.MethodConnect:
			serve(rw, r)
		default:
			client, _, _ := http.NewResponseController(rw).Hijack()
			host, _ := net.Dial("tcp", hosts.Listener.Addr().String())
			fmt.Fprint(client, "HTTP/1.1 200 OK\r\n\r\n")
			go pour(host, client)
			pour(client, host)
		}
	}))
	t.Cleanup(gate.Close)
	address := "http://me:gate-password@" + gate.Listener.Addr().String()
	w.env = variables{"HTTPS_PROXY": address, "http_proxy": address, "SSL_CERT_FILE": filepath.Join(testkit.Files{"ca.pem": string(ca.pem)}.Dir(t), "ca.pem")}
	return w
}

func (w *world) want(t *testing.T, requests ...string) {
	t.Helper()
	w.mu.Lock()
	defer w.mu.Unlock()
	if !slices.Equal(w.seen, requests) {
		t.Errorf("the hosts got %q, want %q", w.seen, requests)
	}
}

// A guest is a child in this process. Its client follows its variables, as an SDK's does.
type guest struct {
	*Child
	env       variables
	transport *http.Transport
}

func admit(t *testing.T, program Program, tape *replay.Tape) *guest {
	t.Helper()
	if program.Dir == "" {
		program.Dir = t.TempDir()
	}
	p, err := Start(program)
	testkit.Must(t, err)
	t.Cleanup(p.Close)
	child, env := p.Admit(tape)
	g := &guest{Child: child, env: variables{}}
	for _, pair := range env {
		name, value, _ := strings.Cut(pair, "=")
		g.env[name] = value
	}
	address, err := url.Parse(g.env["HTTPS_PROXY"])
	testkit.Must(t, err)
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM([]byte(testkit.ReadFile(t, g.env["SSL_CERT_FILE"])))
	g.transport = &http.Transport{Proxy: http.ProxyURL(address), TLSClientConfig: &tls.Config{RootCAs: roots}}
	return g
}

// chat makes a model call, and returns the whole response or the error.
func (g *guest) chat(address string) string {
	req, _ := http.NewRequest(http.MethodPost, address, strings.NewReader(`{"model":"m","messages":[]}`))
	req.Header.Set("Authorization", "Bearer k")
	resp, err := (&http.Client{Transport: g.transport}).Do(req)
	if err != nil {
		return err.Error()
	}
	defer resp.Body.Close()
	dump, err := httputil.DumpResponse(resp, true)
	return fmt.Sprint(string(dump), err)
}

// tunnel opens a connection to host with CONNECT.
func (g *guest) tunnel(t *testing.T, host string) net.Conn {
	t.Helper()
	address, _ := g.transport.Proxy(nil)
	conn, err := new(upstream).dialThrough(t.Context(), address, host)
	testkit.Must(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

func readAll(r io.Reader) string {
	data, _ := io.ReadAll(r)
	return string(data)
}
