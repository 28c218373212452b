package mask_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/assay/internal/replay/mask"
	"example.com/assay/internal/testkit"
)

func addressMasker() *mask.Masker {
	private := regexp.MustCompile(`\w+@corp\.example|\d{8}`)
	return mask.Rules{Secrets: new(mask.Secrets), Redact: func(s string) string { return private.ReplaceAllString(s, mask.Marker) }}.ForCase()
}

func TestWhatTheRequestHadIsRestored(t *testing.T) {
	m := addressMasker()
	known := m.Hidden("I am bob@corp.example, or ann@corp.example. Card 12345678")
	if !slices.Equal(known, []string{"bob@corp.example", "ann@corp.example", "12345678"}) {
		t.Fatalf("the hidden texts are %q", known)
	}
	stream := func(pieces ...string) (s string) {
		for _, piece := range pieces {
			s += fmt.Sprintf("data: {\"choices\":[{\"delta\":{\"content\":%q}}]}\n\n", piece)
		}
		return s
	}
	for reply, want := range map[string][]int{
		"To ann@corp.example, from bob@corp.example.":   {1, 0},
		`{"arguments":"{\"to\":\"bob@corp.example\"}"}`: {0},
		stream("To bo", "b@corp.ex", "ample."):          {0},
		"Card 12345678.":                                {2},
		"To eve@corp.example, from bob@corp.example.":   nil, // the model's own
		"To jimbob@corp.example.":                       nil,
		`{"arguments":"{\"card\":12345678}"}`:           nil, // it is stored as a string
	} {
		stored, _ := m.Reply(reply, "")
		if got := m.Sources(reply, stored, "", known); !slices.Equal(got, want) {
			t.Errorf("%s, stored as %s, has the sources %v, want %v", reply, stored, got, want)
		}
	}
}

func TestARestoredReplyIsTheOriginal(t *testing.T) {
	m := addressMasker()
	words := rapid.Map(rapid.SliceOf(rapid.SampledFrom([]string{"a@corp.example", "ba@corp.example", "12345678", "9", " ", "b", mask.Marker, "\uE000"})),
		func(words []string) string { return strings.Join(words, "") })
	testkit.Check(t, func(rt *rapid.T) {
		known, reply := m.Hidden(words.Draw(rt, "request")), words.Draw(rt, "reply")
		stored, _ := m.Reply(reply, "")
		if sources := m.Sources(reply, stored, "", known); sources != nil {
			if got, _ := mask.Restore(stored, sources, known); got != reply {
				rt.Fatalf("it is restored as %q", got)
			}
		}
	})
}
