// Package progress shows on a terminal how far a long run is.
package progress

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"example.com/assay/internal/text"
)

// Wanted reports whether the environment is one in which a person may be watching.
func Wanted() bool { return os.Getenv("CI") == "" && os.Getenv("TERM") != "dumb" }

// A Bar is one line that is redrawn each second. A quick run never shows it.
type Bar struct {
	stop func()

	mu                  sync.Mutex
	total, done, failed int
}

// Start starts a bar on w. With a nil w it shows nothing.
func Start(w io.Writer, name string, total int) *Bar {
	b := &Bar{total: total, stop: func() {}}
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
				fmt.Fprintf(w, "%sassay: %s: %s\r", erase, text.Line(text.Clip(name, 24)), b.line(time.Since(start)))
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

// Done counts a case that has ended.
func (b *Bar) Done(failed bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.done++
	if failed {
		b.failed++
	}
}

// Skip drops a case that turned out not to be selected.
func (b *Bar) Skip() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.total--
}

// Stop erases the bar.
func (b *Bar) Stop() { b.stop() }

func (b *Bar) line(elapsed time.Duration) string {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.done == 0 {
		return fmt.Sprintf("0 of %d", b.total)
	}
	left := time.Duration(float64(elapsed) * float64(b.total-b.done) / float64(b.done))
	return fmt.Sprintf("%d of %d, %d failed, about %v left", b.done, b.total, b.failed, left.Round(time.Second))
}
