package replay

import (
	"errors"
	"time"
)

// Mode returns the run's mode.
func (t *Tape) Mode() Mode { return t.store.Mode }

// Lists reports whether the suite's record setting names host, which may have a port.
func (t *Tape) Lists(string) bool { return false }

// Passed counts a request or a connection to host that was left to run for real.
func (t *Tape) Passed(string) {}

// Note adds a caveat to the suite's summary, unless it is already there.
func (t *Tape) Note(string) {}

// Refuse fails the suite for a model call that belonged to no case.
func (t *Tape) Refuse(err error) { t.store.Live.Stop(errors.Join(err)) }

// Setup returns the tape for the calls that the suite's programs make as they
// start. Each request is paid for once, however many copies make it.
func (t *Tape) Setup() *Tape { return t }

// Wait runs wait, whose time counts neither as the app's latency nor as a hang.
func (t *Tape) Wait(wait func()) {
	t.locked(func() { t.inFlight++ })
	defer t.locked(func() { t.inFlight, t.lastActive = t.inFlight-1, time.Now() })
	wait()
}

// HangLimit returns how long an app may go without a sign of progress, or 0 for no limit.
func (t *Tape) HangLimit() time.Duration { return 90 * time.Second }
