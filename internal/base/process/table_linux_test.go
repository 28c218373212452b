package process_test

import (
	"testing"
	"time"

	"example.com/assay/internal/base/process"
	"example.com/assay/internal/testkit"
)

func TestCPUTimeCountsWhatAProgramStarts(t *testing.T) {
	p, err := process.Command{Args: []string{"sh", "-c", "(while :; do :; done) & wait"}}.Start(nil, nil)
	testkit.Must(t, err)
	defer p.Kill()
	for deadline := time.Now().Add(time.Minute); process.CPUTime(p)-process.CPUTime() < 50*time.Millisecond; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("a minute of the child's work was not counted")
		}
	}
}
