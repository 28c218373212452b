package measure

import (
	"context"
	"fmt"

	"example.com/assay/internal/base/endpoint"
	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/replay"
	"example.com/assay/internal/replay/cost"
	"example.com/assay/internal/settings"
)

// Setups records the model calls that a package's tests make outside any case, by name.
// Only the contexts that it returns are safe for concurrent use.
type Setups struct {
	store  *replay.Store
	byName map[string]*setup
}

type setup struct {
	*replay.Tape
	name, record string
	cancels      []context.CancelFunc
}

// NewSetups returns an empty set.
func NewSetups(s *settings.Suite, shared *replay.Shared) *Setups {
	store := newStore(s, replay.Place{Shared: shared, Root: s.Root})
	store.InProcess = true
	return &Setups{store: store, byName: map[string]*setup{}}
}

// Open returns a context for the calls of that name, and a function that says why
// one of them failed, if any has. record is the command that records them.
func (s *Setups) Open(name, record string) (_ context.Context, failure func() error) {
	key := naming.FileKey(name)
	if s.byName[key] == nil {
		s.byName[key] = &setup{Tape: s.store.SetupTape(name), name: name, record: record}
	}
	own := s.byName[key]
	ctx, cancel := replay.WithTape(context.Background(), own.Tape)
	own.cancels = append(own.cancels, cancel)
	return ctx, own.failure
}

func (s *setup) failure() error {
	err := s.AppErr()
	if err == nil {
		return nil
	}
	message := s.Masks.Text(err.Error())
	if s.Missed() {
		message += "\nrecord: " + s.record
	}
	return fmt.Errorf("in the set-up %q: %s", s.name, message)
}

// Close ends every context, and saves the calls. It drops replaced ones only if every test ran to its end.
func (s *Setups) Close(allRan bool) replay.Summary {
	var usage cost.Ledger
	for _, key := range text.SortedKeys(s.byName) {
		own := s.byName[key]
		failure := own.failure()
		for _, cancel := range own.cancels {
			cancel()
		}
		log, err := own.Close(!s.store.Partial && allRan && failure == nil)
		usage = usage.Plus(log.Usage)
		for _, err := range []error{failure, err} {
			if err != nil {
				own.Refuse(err)
			}
		}
	}
	summary := s.store.End(false)
	if summary.Setup = usage; s.store.Mode.Records() {
		if err := s.store.Share(!s.store.Partial); err != nil {
			summary.Problems = append(summary.Problems, err.Error())
		}
	}
	endpoint.CloseIdle(s.store.Transport)
	return summary
}

// NewStore returns a store for a command's own calls, under the policy's budget and limits.
func NewStore(s *settings.Suite) *replay.Store {
	return newStore(s, replay.Place{Shared: new(replay.Shared), Root: s.Root})
}
