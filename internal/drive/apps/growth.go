package apps

import (
	"math"
	"time"

	"example.com/assay/internal/base/process"
)

// growthInterval spans enough of the system's 10 ms ticks to tell idle cores from busy ones.
const growthInterval = 200 * time.Millisecond

// grow raises f's limit whenever f is full and yet leaves a third of the cores idle, until f is closed.
// Copies that wait for a provider need many more beside them. Copies that compute would only take
// turns, and each would first spend a core on starting.
func (f *fleet) grow(cores int, cpuTime func(...*process.Process) time.Duration) {
	before, since := cpuTime(), time.Now()
	for changed := since; ; {
		select {
		case <-f.open.Done():
			return
		case <-time.After(min(max(time.Since(changed)/4, growthInterval), 10*growthInterval)):
			// A look reads the status of every process, so they get rarer while nothing changes.
		}
		copies, full := f.census()
		if !full {
			continue
		}
		now := cpuTime(copies...)
		load := (now - before).Seconds() / time.Since(since).Seconds() / float64(cores)
		if load < 2.0/3 {
			f.update(func() { f.limit = int(math.Ceil(float64(f.limit) / max(load, 0.01))) })
			changed = time.Now()
		}
		before, since = now, time.Now()
	}
}

func (f *fleet) census() (copies []*process.Process, full bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for r := range f.all {
		copies = append(copies, r.process)
	}
	return copies, f.size >= f.limit
}
