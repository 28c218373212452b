package mask_test

import (
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/testkit"
)

func TestAnExcerptKeepsNoPartOfAMatch(t *testing.T) {
	// Only the matches have digits or capitals.
	m := maskerOf(`\d{4}( \d{4}){3}|PÅT QUIN|[A-Z]+@[A-Z]+\.COM`)
	words := rapid.SliceOfN(rapid.SampledFrom([]string{"4111 2222 3333 4444", "PÅT QUIN", "PAT@SHOP.COM", "some words", "a\nline", `"so"`, "é"}), 1, 8)
	testkit.Check(t, func(t *rapid.T) {
		const margin = "words that are harmless, "
		answer := margin + strings.Join(words.Draw(t, "words"), ", ") + ", " + margin
		head := wording.Clip(answer, rapid.IntRange(len(margin), len(answer)-len(margin)).Draw(t, "cut"))
		excerpt := rapid.SampledFrom([]string{head, "…" + answer[len(head)-len("…"):]}).Draw(t, "excerpt")
		if rapid.Bool().Draw(t, "quoted") {
			excerpt = strconv.Quote(excerpt)
		}
		reason := "it is " + excerpt + "; mend it"
		got := m.Quoting([]string{reason, answer}).Text(reason)
		if strings.ContainsAny(got, "1234PÅTQUINASHOCM@") || !strings.Contains(got, "are harmless") || !strings.HasSuffix(got, "; mend it") {
			t.Fatalf("%s became %s", reason, got)
		}
	})
}

func TestExcerpts(t *testing.T) {
	const answer = "Your order 12345678 ships. BEGIN the whole of a long key END. Well… that is all."
	m := maskerOf(`\d{16}|BEGIN.*END`)
	for reason, want := range map[string]string{
		"Your order 12345…":               "Your order 12345…",
		"Well… that is all.":              "Well… that is all.",
		"…whole of a long…":               "…[redacted]…",
		"not in the source: 4111 1111 1…": "not in the source: [redacted]…",
		"…at@example.com is not either":   "…[redacted] is not either",
	} {
		if got := m.Quoting(answer).Text(reason); got != want || m.Text(reason) != reason {
			t.Errorf("%s became %s, and %s with no source", reason, got, m.Text(reason))
		}
	}
}
