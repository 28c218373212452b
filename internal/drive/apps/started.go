package apps

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"example.com/assay/eval"
	"example.com/assay/internal/base/process"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/input/dataset"
	"example.com/assay/internal/replay"
	"example.com/assay/internal/replay/mask"
)

// started is the protocol of a service that Assay runs.
type started struct {
	*service
	host string
}

var portVariable = text.LazyRegexp(`\{\{\s*port\s*\}\}`)

func withPort(s string, port int) string {
	return portVariable().ReplaceAllString(s, strconv.Itoa(port))
}

func newStarted(spec *dataset.Target, secrets *mask.Secrets) (App, error) {
	s, err := newService(spec, secrets)
	if err != nil {
		return nil, err
	}
	u, err := url.Parse(withPort(s.url, 0))
	if err != nil || u.Port() != "0" || !process.IsLocal(u.Host) {
		return nil, errors.New(`each copy that start runs has its own port, so write the url like "http://127.0.0.1:{{port}}/ask"`)
	}
	if _, ok := spec.Env["PORT"]; ok {
		return nil, errors.New("each copy that start runs is given its own PORT; remove it from env")
	}
	// A server may close a connection that has idled for two seconds, which would fail the next case on it.
	s.client.Transport.(*http.Transport).IdleConnTimeout = time.Second
	l, err := newLauncher(spec.Start, spec, secrets)
	return &pool{protocol: started{s, u.Hostname()}, launcher: l, timeout: spec.Timeout}, err
}

func (s started) start(cmd process.Command, _ eval.Case) (*process.Process, channel, error) {
	port, err := process.FreePort()
	if err = cmp.Or(s.unset, err); err != nil {
		return nil, nil, err
	}
	cmd.Args, cmd.Env = slices.Clone(cmd.Args), append(cmd.Env, "PORT={{port}}")
	for _, list := range [][]string{cmd.Args, cmd.Env} {
		for i := range list {
			list[i] = withPort(list[i], port)
		}
	}
	p, err := cmd.Start(nil, nil)
	return p, &socket{started: s, process: p, port: port}, err
}

// A socket is the channel to a copy of a service.
type socket struct {
	started
	process *process.Process
	port    int
	opened  atomic.Bool
}

func (s *socket) ready() bool {
	if !s.opened.Load() && s.process.Listens(s.host, s.port) {
		s.opened.Store(true)
	}
	return s.opened.Load()
}

func (s *socket) notReady() string { return "never listened on " + s.host + " at the port in PORT" }

func (s *socket) ask(ctx context.Context, c eval.Case, tape *replay.Tape) (eval.Output, error) {
	if s.process.Exits(0) { // its port may be another's by now
		return eval.Output{}, lost{fmt.Errorf("%w; %w", errGone, exit(s.process))}
	}
	resp, data, err := s.post(ctx, withPort(s.url, s.port), c, tape)
	if err == nil && resp.ContentLength < 0 && resp.TransferEncoding == nil && !resp.Uncompressed && !process.Alive(s.host, s.port) {
		err = errCut // a reply that ends by hanging up looks whole even if the server has died
	}
	if err != nil {
		return eval.Output{}, lost{s.explain(ctx, err)}
	}
	out, err := s.read(resp, data, tape)
	if resp.StatusCode >= http.StatusInternalServerError {
		s.process.Exits(grace / 20) // many servers log the cause only after they have answered
		err = s.process.Explain(err)
	}
	return out, err
}

// explain says why a request got no whole reply.
func (s *socket) explain(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return s.process.Explain(context.Cause(ctx))
	}
	exited := s.process.Exits(grace / 4)
	switch op, _ := errors.AsType[*net.OpError](err); {
	case op != nil && op.Op == "dial":
		return s.process.Explain(errGone)
	case exited:
		return fmt.Errorf("it exited before it answered; %w", exit(s.process))
	}
	return s.process.Explain(err)
}

func (s *socket) hangUp(grace time.Duration) error {
	s.client.CloseIdleConnections() // some servers wait for them
	s.process.Stop(grace)
	return nil
}
