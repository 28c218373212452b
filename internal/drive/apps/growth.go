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
	for {
		time.Sleep(growthInterval)
		copies, full, closed := f.census()
		if closed {
			return
		} else if !full {
			continue
		}
		now := cpuTime(copies...)
		load := (now - before).Seconds() / time.Since(since).Seconds() / float64(cores)
		if load < 2.0/3 {
			f.update(func() { f.limit = int(math.Ceil(float64(f.limit) / max(load, 0.01))) })
		}
		before, since = now, time.Now()
	}
}

func (f *fleet) census() (copies []*process.Process, full, closed bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for r := range f.all {
		copies = append(copies, r.process)
	}
	return copies, f.size >= f.limit, f.closed
}
