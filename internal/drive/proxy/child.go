package proxy

import (
	"context"
	"sync"

	"example.com/assay/internal/base/process"
	"example.com/assay/internal/replay"
	"example.com/assay/internal/replay/wire"
)

// A Child is one process, with those that it starts. Each of its requests goes to
// the tape that is in use when the request arrives, so its connections and streams
// can outlive a case.
type Child struct {
	proxy  *Proxy
	token  string
	ctx    context.Context // ends with the child
	cancel context.CancelFunc
	busy   sync.WaitGroup // the requests and tunnels being served
	trust  trust
	send   roundTripper // if set, it takes the place of the tape and the upstream

	mu      sync.Mutex
	process *process.Process // nil unless it stays up
	pick    func() *replay.Tape
	hosts   map[string]bool // those that are known to serve this child's models
}

// Use sends the child's requests to tape from now on.
func (c *Child) Use(tape *replay.Tape) { c.Switch(tape, tape, func() bool { return true }) }

// Switch sends the child's requests to before until ready reports true, and then
// to after. It asks as each request arrives, so none can fall on the wrong side.
func (c *Child) Switch(before, after *replay.Tape, ready func() bool) {
	after.Masks.Secrets.Add(c.token) // an error may show the proxy's URL
	c.mu.Lock()
	defer c.mu.Unlock()
	c.pick = func() *replay.Tape {
		if ready() {
			return after
		}
		return before
	}
}

// Is gives the child's process, whose calls to its own servers are then left to run.
func (c *Child) Is(p *process.Process) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.process = p
}

func (c *Child) serves(address string) bool {
	c.mu.Lock()
	p := c.process
	c.mu.Unlock()
	return p != nil && p.Serves(address)
}

func (c *Child) tape() *replay.Tape {
	c.mu.Lock()
	pick := c.pick
	c.mu.Unlock()
	return pick()
}

// Err returns an error if the child has refused the proxy's certificate. The call
// that it meant to make is on no tape, so nothing that it answers can be believed.
func (c *Child) Err() error { return c.trust.err() }

// Close revokes the child's token, cuts its connections, and waits for its requests to end.
func (c *Child) Close() {
	c.proxy.revoke(c.token)
	c.mu.Lock()
	c.cancel()
	c.mu.Unlock()
	c.busy.Wait()
}

// enter reports whether the child can still be served. If so, call c.busy.Done afterwards.
func (c *Child) enter() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.ctx.Err() != nil {
		return false
	}
	c.busy.Add(1)
	return true
}

// opens reports whether the child's TLS to host is opened.
func (c *Child) opens(host string) bool {
	c.mu.Lock()
	known := c.hosts[host]
	c.mu.Unlock()
	return known || wire.IsProvider(host) || c.tape().Lists(host)
}

func (c *Child) open(host string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.hosts[host] = true
}
