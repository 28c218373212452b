package traces

import (
	"bufio"
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"

	"example.com/assay/eval"
	"example.com/assay/internal/replay/mask"
	"example.com/assay/internal/testkit"
)

func liveHeap() uint64 {
	var m runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&m)
	return m.HeapAlloc
}

// The file is one JSON document of 64 MiB, in which no trace is whole until the second half.
func TestMemoryDoesNotFollowTheFile(t *testing.T) {
	const traces, limit = 4000, 8 << 20
	padding, before, peak := strings.Repeat("word ", 1680), liveHeap(), uint64(0)
	r, pipe := io.Pipe()
	go func() {
		w := bufio.NewWriter(pipe)
		fmt.Fprint(w, `{"resourceSpans": [{"scopeSpans": [{"spans": [{}`)
		for i := range 2 * traces {
			if fmt.Fprint(w, ",", exchange(i%traces, padding)[i/traces]); i%1000 == 999 {
				peak = max(peak, liveHeap())
			}
		}
		fmt.Fprint(w, "]}]}]}")
		pipe.CloseWithError(w.Flush())
	}()
	x := new(Index)
	defer x.Close()
	testkit.Must(t, x.add(t.Context(), "in.json", func(s *scanner) error { return s.scan("in.json", r) }))
	n := 0
	summary, err := x.Convert(t.Context(), Options{Masks: mask.Rules{Secrets: new(mask.Secrets)}}, func(c eval.Case) error {
		if c.Input != padding || c.Output.Answer != fmt.Sprint("Answer ", n) {
			return fmt.Errorf("case %d is not its trace's", n)
		}
		if n++; n%1000 == 0 {
			peak = max(peak, liveHeap())
		}
		return nil
	})
	testkit.Must(t, err)
	if summary.Cases != traces || peak > before+limit {
		t.Errorf("%d cases took %d KiB", summary.Cases, (peak-before)>>10)
	}
}
