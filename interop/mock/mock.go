// Package mock stands in for every provider, at its own address. It works only in the sandbox,
// whose hosts file sends their names to loopback.
package mock

import (
	"crypto/tls"
	"errors"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"example.com/assay/internal/testkit"
)

// Providers is a running mock.
type Providers struct {
	// CAFile holds the certificate that a client must trust.
	CAFile string

	gone atomic.Bool
	mu   sync.Mutex
	seen Calls
}

// Calls counts what reached the mock, by descriptions such as "Azure chat, streamed".
type Calls map[string]int

// Start serves HTTPS on port 443 until the test ends.
func Start(t *testing.T) *Providers {
	t.Helper()
	certificate, ca := newCertificate(t)
	p := &Providers{CAFile: filepath.Join(testkit.Files{"ca.pem": ca}.Dir(t), "ca.pem"), seen: Calls{}}
	listener, err := net.Listen("tcp", "127.0.0.1:443")
	testkit.Must(t, err)
	server := &httptest.Server{
		Listener: listener,
		Config:   &http.Server{Handler: p.routes(), ErrorLog: log.New(t.Output(), "mock: ", 0)},
		TLS:      &tls.Config{Certificates: []tls.Certificate{certificate}, NextProtos: []string{"h2", "http/1.1"}, GetConfigForClient: p.greet},
	}
	server.StartTLS()
	t.Cleanup(server.Close)
	return p
}

// Leave makes the providers refuse every connection from now on. Attempts are still counted.
func (p *Providers) Leave() { p.gone.Store(true) }

// Take returns what has reached the mock since it was last called.
func (p *Providers) Take() Calls {
	p.mu.Lock()
	defer p.mu.Unlock()
	seen := p.seen
	p.seen = Calls{}
	return seen
}

func (p *Providers) count(call string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.seen[call]++
}

func (p *Providers) greet(hello *tls.ClientHelloInfo) (*tls.Config, error) {
	if !p.gone.Load() {
		return nil, nil
	}
	p.count("a connection to " + hello.ServerName)
	return nil, errors.New("the providers are gone")
}
