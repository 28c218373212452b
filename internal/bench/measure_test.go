package main

import (
	"fmt"
	"os"
	"slices"
	"testing"
	"time"
)

// TestMain stands in for the launcher. It prints the figures that a job asks for, so that nothing is timed.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == launchArg {
		fmt.Println(os.Getenv("FIGURES"))
		return
	}
	m.Run()
}

func TestMediansTakeTimeAndMemoryApart(t *testing.T) {
	t.Setenv("GORACE", "atexit_sleep_ms=0") // or under the race detector each launch sleeps for a second
	var order string
	scripted := func(name string, figures ...string) job {
		return job{args: []string{name}, before: func() {
			t.Setenv("FIGURES", figures[0])
			order, figures = order+name, figures[1:]
		}}
	}
	got := (&bench{runs: 3}).medians(scripted("a", "90 3 2", "10 4 9", "20 8 1"), job{}, scripted("b", "5 5 5", "6 6 6", "7 7 7"))
	if want := []cost{{20, 4, 2}, {}, {6, 6, 6}}; !slices.Equal(got, want) || order != "ababab" {
		t.Errorf("got %#v, in the order %s", got, order)
	}
}

func TestCostsInWords(t *testing.T) {
	small, large := cost{wall: 500 * time.Millisecond, mib: 40}, cost{wall: 5 * time.Second, mib: 300}
	got := []string{small.String(), small.against(large), large.times(small), cost{}.String(), small.against(cost{})}
	if want := []string{"0.500 s / 40 MiB", "10.0x faster in 1/7.5 the memory", "10.0x / 7.5x", "-", "-"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestVariantsOfAJobShareNoVariables(t *testing.T) {
	base := job{env: append(make([]string, 0, 4), "A=1")}
	live, update := base.with("MODE=live"), base.with("MODE=update")
	if got := fmt.Sprint(base.env, live.env, update.env); got != "[A=1] [A=1 MODE=live] [A=1 MODE=update]" {
		t.Errorf("got %s", got)
	}
}
