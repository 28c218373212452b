package replay

import (
	"fmt"
	"slices"

	"example.com/assay/internal/base/naming"
)

// A Mode says when models are called, and whether recordings are read or written.
type Mode string

// The modes.
const (
	Replay  Mode = "replay"  // call nothing
	Update  Mode = "update"  // call for what is new or changed, and record it
	Refresh Mode = "refresh" // call for everything, and record it
	Live    Mode = "live"    // call for everything, and leave recordings alone
	DryRun  Mode = "dry-run" // replay, and list what Update would call
	// Batch is a replay that also records a batch's replies. It is not chosen by name.
	Batch Mode = "batch"
)

// ParseMode reads a mode's name. No name means [Replay].
func ParseMode(name string) (Mode, error) {
	names := []string{string(Replay), string(Update), string(Refresh), string(Live), string(DryRun)}
	if name == "" {
		return Replay, nil
	}
	if i := slices.IndexFunc(names, func(n string) bool { return naming.Key(n) == naming.Key(name) }); i >= 0 {
		return Mode(names[i]), nil
	}
	return "", fmt.Errorf("unknown mode %q; %s", name, naming.Suggest(name, names))
}

// Offline reports whether the mode calls no model.
func (m Mode) Offline() bool { return m == Replay || m == DryRun || m == Batch }

// Records reports whether the mode writes recordings.
func (m Mode) Records() bool { return m == Update || m == Refresh || m == Batch }

func (m Mode) replays() bool { return m.Offline() || m == Update }
