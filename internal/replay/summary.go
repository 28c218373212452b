package replay

import (
	"slices"

	"example.com/assay/internal/replay/cost"
)

// A Summary is what a run did outside its cases' results.
type Summary struct {
	// Setup counts the calls that programs made as they started.
	Setup cost.Ledger
	// Traffic counts by host the requests and connections that ran for real, not being model calls.
	Traffic map[string]int
	// Unseen reports that an app may have made model calls out of Assay's sight.
	Unseen bool
	// Dropped lists the files from which calls were removed, with how many. Unasked
	// does the same for the app's calls that a replay did not use.
	Dropped, Unasked map[string]int
	Notes, Problems  []string

	// waiting counts the missing calls of a run that writes a batch, by why they are not in it.
	waiting map[string]int
}

// maxProblems bounds a summary's problems, as an app can make a mistake in every case.
const maxProblems = 5

func (s *Store) summarise(change func(*Summary)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(&s.summary)
}

// End saves the set-up calls, and returns the run's summary. whole reports that
// every case ran, so that every program was started.
func (s *Store) End(whole bool) (summary Summary) {
	s.init()
	log, err := s.setup.Close(whole && s.setup.AppErr() == nil)
	if err != nil {
		s.setup.Refuse(err)
	}
	s.summarise(func(all *Summary) {
		summary, *all = *all, Summary{} // a late call must not change what is returned
	})
	summary.Setup, summary.Problems = log.Usage, append(summary.Problems, waitingProblems(summary.waiting)...)
	return summary
}

// Passed counts a request or a connection to host that was left to run for real.
func (t *Tape) Passed(host string) {
	t.store.summarise(func(s *Summary) { add(&s.Traffic, t.Masks.Secrets.Scrub(host), 1) })
}

func add(counts *map[string]int, key string, n int) {
	set(counts, key, (*counts)[key]+n)
}

// Unseen notes that the app's model calls do not pass through Assay.
func (t *Tape) Unseen() { t.store.summarise(func(s *Summary) { s.Unseen = true }) }

// Note adds a caveat to the suite's summary, unless it is already there.
func (t *Tape) Note(note string) {
	t.store.summarise(func(s *Summary) {
		if !slices.Contains(s.Notes, note) {
			s.Notes = append(s.Notes, note)
		}
	})
}

// Refuse fails the suite, for a model call that no case can answer for.
func (t *Tape) Refuse(err error) {
	problem := t.Masks.Text(err.Error())
	t.store.summarise(func(s *Summary) {
		if !slices.Contains(s.Problems, problem) && len(s.Problems) < maxProblems {
			s.Problems = append(s.Problems, problem)
		}
	})
}
