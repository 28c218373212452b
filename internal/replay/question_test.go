package replay

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"example.com/assay/internal/testkit"
	"example.com/assay/llm"
)

func TestRetryLeavesOutALongReply(t *testing.T) {
	first, loop := llm.Request{Messages: []llm.Message{{Role: "user", Content: "Rate it."}}}, strings.Repeat("again ", maxEcho)
	next := corrected(first, loop, fmt.Errorf("unusable: %w; the reply was %s", errors.New("it has no JSON"), loop))
	if len(next.Messages) != 1 || first.Messages[0].Content != "Rate it." {
		t.Fatalf("got %d messages, and the first request is now %q", len(next.Messages), first.Messages)
	}
	testkit.Contains(t, next.Messages[0].Content, "Rate it.", "it has no JSON")
	testkit.Lacks(t, next.Messages[0].Content, "again again")
}
