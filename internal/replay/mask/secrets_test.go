package mask_test

import (
	"net/http"
	"testing"

	"example.com/assay/internal/replay/mask"
	"example.com/assay/internal/testkit"
)

func TestScrub(t *testing.T) {
	s := mask.FromEnv([]string{"ACME_API_KEY=env/key+0001", "LOCAL_API_KEY=password", "HOME=/home/someone"})
	req, err := http.NewRequest(http.MethodGet, "http://u:url-pass-0002@host/?api_key=query-key-0003&model=model-name-1", nil)
	testkit.Must(t, err)
	req.Header = http.Header{"X-Goog-Api-Key": {"head-key-0004"}, "Authorization": {"Bearer bear-key-0005"}, "Cookie": {"a=1; b=cookie-0006"}}
	s.AddRequest(req)
	got := s.Scrub(`env/key+0001 env%2Fkey%2B0001 env\/key+0001 url-pass-0002 query-key-0003 head-key-0004 bear-key-0005 cookie-0006 password /home/someone model-name-1`)
	testkit.Lacks(t, got, "000")
	testkit.Contains(t, got, "password /home/someone model-name-1")
}

func TestExcerptsKeepNoPartOfASecret(t *testing.T) {
	const key = "sk-proj-0123456789abcdefghijklmnopqrstuv"
	s := mask.FromEnv([]string{"OPENAI_API_KEY=" + key})
	for excerpt, want := range map[string]string{
		`"it is ` + key[:30] + `…"`:     `"it is [redacted]…"`,
		`"…` + key[9:] + ` was wrong"`:  `"…[redacted] was wrong"`,
		`"keys look like sk-proj-… ok"`: `"keys look like sk-proj-… ok"`,
	} {
		if got := s.Scrub(excerpt); got != want || !s.MayBeIn([]byte(excerpt)) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestMayBeInSeesThroughEscapes(t *testing.T) {
	s := mask.FromEnv([]string{"A_API_KEY=abcd/efgh-0000"})
	for data, want := range map[string]bool{`"abcd\/efgh-0000"`: true, `"\u0061bcd/efgh-0000"`: true, `{"a": "plain"}`: false} {
		if got := s.MayBeIn([]byte(data)); got != want {
			t.Errorf("%s: got %v", data, got)
		}
	}
}
