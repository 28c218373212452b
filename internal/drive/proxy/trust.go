package proxy

import (
	"crypto/tls"
	"errors"
	"fmt"
	"maps"
	"net"
	"strings"
	"sync"
	"time"
)

// A trust follows whether a child accepts the proxy's certificates.
//
// Some clients refuse one with an alert, but others finish the handshake and then
// hang up. So a connection is in doubt from before the certificate is sent until a
// request comes on it.
type trust struct {
	mu       sync.Mutex
	doubts   map[*tunnel]chan struct{} // each is closed when its handshake has ended
	accepted map[string]bool           // the hosts that a request has come for
	refused  string                    // a host whose certificate was refused
}

func (tr *trust) handshake(t *tunnel, conn *tls.Conn) error {
	ended := make(chan struct{})
	defer close(ended)
	tr.locked(func() {
		if tr.doubts == nil {
			tr.doubts, tr.accepted = map[*tunnel]chan struct{}{}, map[string]bool{}
		}
		tr.doubts[t] = ended
	})
	err := conn.Handshake()
	// OpenSSL's alert comes unencrypted, which package tls reports as a local error.
	if op, ok := errors.AsType[*net.OpError](err); ok && strings.HasSuffix(op.Op, " error") {
		tr.locked(func() { tr.refused = t.host })
	}
	return err
}

// confirm notes that a request has come through t.
func (tr *trust) confirm(t *tunnel) {
	tr.locked(func() {
		if tr.doubts[t] != nil {
			delete(tr.doubts, t)
			tr.accepted[t.host] = true
		}
	})
}

// err settles the doubts so far. A spare connection to a host that the child has
// been seen to accept is no refusal.
func (tr *trust) err() error {
	var doubts map[*tunnel]chan struct{}
	tr.locked(func() { doubts = maps.Clone(tr.doubts) })
	for _, ended := range doubts {
		select {
		case <-ended:
		case <-time.After(time.Second):
		}
	}
	tr.mu.Lock()
	defer tr.mu.Unlock()
	for t := range doubts {
		if delete(tr.doubts, t); !tr.accepted[t.host] {
			tr.refused = t.host
		}
	}
	if tr.refused == "" {
		return nil
	}
	return fmt.Errorf("it refused the recorder's certificate for %s, so its call could be neither recorded nor replayed; "+
		"have its client trust the file that SSL_CERT_FILE names, which Go on macOS and Windows and clients with their own roots do not, "+
		"or set the base-URL variable that its SDK reads, such as OPENAI_BASE_URL, in the target's env", tr.refused)
}

func (tr *trust) locked(f func()) {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	f()
}
