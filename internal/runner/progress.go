package runner

import (
	"fmt"
	"io"
	"sync"
	"time"

	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/report"
	"example.com/assay/policy"
)

// A bar shows how far a run is, in one line that is redrawn each second. A quick run never shows it.
type bar struct {
	stop func() // erases it

	mu                  sync.Mutex
	total, done, failed int
}

// startBar starts a bar on w. With a nil w it shows nothing.
func startBar(w io.Writer, name string, total int) *bar {
	b := &bar{total: total, stop: func() {}}
	if w == nil {
		return b
	}
	quit := make(chan struct{})
	var wg sync.WaitGroup
	b.stop = func() { close(quit); wg.Wait() }
	wg.Go(func() {
		const erase = "\r\x1b[K"
		start, ticker, drawn := time.Now(), time.NewTicker(time.Second), false
		defer ticker.Stop()
		for {
			select {
			case <-ticker.C:
				// The cursor goes back to the start, so that other output overwrites the line.
				fmt.Fprintf(w, "%sassay: %s: %s\r", erase, wording.Line(wording.Clip(name, 24)), b.line(time.Since(start)))
				drawn = true
			case <-quit:
				if drawn {
					fmt.Fprint(w, erase)
				}
				return
			}
		}
	})
	return b
}

// add counts a case that has ended, or drops one that turned out not to be selected.
func (b *bar) add(c *report.Case) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if c == nil {
		b.total--
	} else if b.done++; c.Outcome() != policy.Pass {
		b.failed++
	}
}

func (b *bar) line(elapsed time.Duration) string {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.done == 0 {
		return fmt.Sprintf("0 of %d", b.total)
	}
	left := time.Duration(float64(elapsed) * float64(b.total-b.done) / float64(b.done))
	return fmt.Sprintf("%d of %d, %d failed, about %v left", b.done, b.total, b.failed, left.Round(time.Second))
}
