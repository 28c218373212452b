package e2e

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"example.com/assay/judgefake"
	"example.com/assay/llm"
)

func TestConcurrencyIsBoundedAndReached(t *testing.T) {
	t.Parallel()
	const limit = 6 // above the number of cores, to show that they do not limit the calls
	var now, most atomic.Int32
	full := make(chan struct{})
	counting := llm.Func(func(ctx context.Context, req llm.Request) (llm.Reply, error) {
		n := now.Add(1)
		defer now.Add(-1)
		if n > most.Load() && most.Swap(n) < limit && n == limit {
			close(full)
		}
		select {
		case <-full:
		case <-ctx.Done():
		}
		return judgefake.Delay(5*time.Millisecond, byAnswer).Complete(ctx, req)
	})
	p, _ := newProject(t, many(25, "evaluators: [{type: llm_judge, prompt: 'Right?'}, {type: llm_judge, prompt: 'Kind?'}]")).judgedBy(counting)
	p.write(files{"policy.yaml": fmt.Sprint("request_timeout: 20s\nconcurrency: ", limit)})
	p.test("-update").passes()
	if most.Load() != limit {
		t.Errorf("%d calls ran at once, want %d", most.Load(), limit)
	}
}

func TestRaceDetector(t *testing.T) {
	t.Parallel()
	p, _ := newProject(t, many(50, "metadata: {do: fan-out}, evaluators: [{type: llm_judge, prompt: 'Right?'}, {type: llm_judge, prompt: 'Kind?'}]")).judgedBy(byAnswer)
	p = p.appModel(echo)
	if !strings.Contains(p.exec("go", "env", "CGO_ENABLED").out, "1") {
		t.Skip("the race detector needs cgo")
	}
	p.write(files{"policy.yaml": "concurrency: 50"})
	p.goTest("-race", "-update").passes("250 live")
	if names := p.recordings(); len(names) != 50 {
		t.Errorf("the recordings are %v, want 50", names)
	}
	p.goTest("-race").passes("250 replayed")
}

func TestShardsRecordAtOnce(t *testing.T) {
	t.Parallel()
	p, judge := newProject(t, many(19, judgedRight, "id: weak, "+judgedBad)).judgedBy(byAnswer)
	appPath(t)
	recordAndMerge := func() *result {
		var wg sync.WaitGroup
		results := make([]*result, 3)
		for i := range results {
			wg.Go(func() { results[i] = p.with(fmt.Sprintf("ASSAY_SHARD=%d/3", i+1)).test("-update", "-v") })
		}
		wg.Wait()
		// A shard could meet or miss the pass rate by luck, so only the merge applies it.
		for _, r := range results {
			r.exits(0, "assay: PARTIAL", "not a final verdict", "TestEvalGate/TestSuite/critical").lacks("TestEvalGate/TestSuite/pass_rate")
		}
		return p.merge(".assay/shard-1-of-3.json", ".assay/shard-2-of-3.json", ".assay/shard-3-of-3.json")
	}
	recordAndMerge().passes("19 of 20 passed")
	wantRequests(t, judge, 20)
	p.assay("baseline").exits(0)

	// Between them, the shards remove the recordings of the cases that have left.
	p.write(many(3, judgedRight, "id: weak, "+judgedBad))
	recordAndMerge().fails("3 of 4 passed: 75% is below")
	if got := len(p.recordings()); got != 4 {
		t.Errorf("got %d recordings, want 4", got)
	}
}
