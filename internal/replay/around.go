package replay

import (
	"context"
	"fmt"
	"net/http/httptrace"
	"strings"

	"example.com/assay/internal/replay/wire"
)

// watchConnections returns a context that notices a request on a transport that Assay
// does not control. Package http tells it the host, and nothing of the request.
func (b *Binding) watchConnections(ctx context.Context) context.Context {
	return httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GetConn: func(address string) {
		t, host, expected := b.tape, strings.TrimSuffix(address, ":443"), false
		t.locked(func() {
			if expected = b.expected > 0 && (!wire.IsProvider(host) || b.admitted[host]); expected {
				b.expected--
			}
		})
		switch {
		case expected:
		case !wire.IsProvider(host):
			t.Passed(host)
		case t.Mode() == Live:
			t.Unseen()
		default:
			t.Fail(fmt.Errorf("the app called %s through a transport of its own, where Assay can neither record nor replay; "+
				"give its client evaltest.HTTPClient, or make that client inside the test", host))
			b.cancel() // which stops the request, unless it has a connection waiting
		}
	}})
}

// expect notes that the default transport is about to get a connection for a request to host.
func (b *Binding) expect(host string) {
	b.tape.locked(func() {
		b.expected++
		set(&b.admitted, strings.TrimSuffix(host, ":443"), true)
	})
}

// A directContext is that of a request that has been through a tape, and must not be caught again.
type directContext struct{ context.Context }

type directKey struct{}

func (c directContext) Value(key any) any {
	value := c.Context.Value(key)
	if _, watches := value.(*httptrace.ClientTrace); watches {
		return nil
	} else if key == (directKey{}) {
		return true
	}
	return value
}

func direct(ctx context.Context) context.Context { return directContext{ctx} }

func isDirect(ctx context.Context) bool { return ctx.Value(directKey{}) != nil }
