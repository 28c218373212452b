package evaltest

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"example.com/assay/internal/settings"
)

// terminal returns where a live run can show its progress, or nil. It opens the
// terminal directly, because go test captures standard output, and progress must
// not end up in a log.
func terminal(run settings.Run) (w io.Writer, release func()) {
	if run.Mode.Offline() || testing.Verbose() || !run.Watched {
		return nil, func() {}
	}
	tty, err := os.OpenFile("/dev/tty", os.O_WRONLY, 0)
	if err != nil {
		return nil, func() {}
	}
	return tty, func() { _ = tty.Close() }
}

// An interrupt delays Ctrl-C and SIGTERM until the calls already paid for are
// recorded, and the programs that a suite started have ended.
type interrupt struct {
	signals  chan os.Signal
	received atomic.Value
	watching chan struct{}
}

func catchInterrupt(ctx context.Context) (context.Context, *interrupt) {
	ctx, cancel := context.WithCancelCause(ctx)
	i := &interrupt{signals: make(chan os.Signal, 1), watching: make(chan struct{})}
	signal.Notify(i.signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		defer close(i.watching)
		if sig, ok := <-i.signals; ok {
			i.received.Store(sig)
		}
		cancel(errors.New("it was interrupted"))
	}()
	return ctx, i
}

func (i *interrupt) caught() bool { return i.received.Load() != nil }

// passOn stops catching signals, and raises again any signal that was caught.
func (i *interrupt) passOn() {
	signal.Stop(i.signals)
	close(i.signals)
	<-i.watching
	if self, err := os.FindProcess(os.Getpid()); err == nil && i.caught() {
		if self.Signal(i.received.Load().(os.Signal)) != nil {
			os.Exit(1) // Windows cannot send signals
		}
		time.Sleep(time.Second) // wait for the signal to arrive
	}
}
