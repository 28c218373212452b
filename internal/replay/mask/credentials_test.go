package mask_test

import (
	"net/http"
	"strings"
	"testing"

	"example.com/assay/internal/replay/mask"
	"example.com/assay/internal/testkit"
)

func TestIsCredential(t *testing.T) {
	for want, names := range map[bool]string{
		true: `key api_key apiKey api-key access_token token sig signature client_secret password subscription-key
			X-Amz-Signature X-Amz-Date X-Amz-Security-Token X-Goog-Credential serp_api_key db_password`,
		false: "issue_key sort_key pageToken next_token monkey api-version model X-Amz-Target",
	} {
		for name := range strings.FieldsSeq(names) {
			if mask.IsCredential(name) != want {
				t.Errorf("IsCredential(%s) is not %v", name, want)
			}
		}
	}
}

func TestWhatIsLearned(t *testing.T) {
	s := mask.FromEnv([]string{"AWS_SECRET_ACCESS_KEY=hide-0001", "AWS_SESSION_TOKEN=hide-0002", "AWS_BEARER_TOKEN_BEDROCK=hide-0003", "HF_TOKEN=hide-0004", "SORT_KEY=keep-0001"})
	req, err := http.NewRequest(http.MethodGet, "http://host/?sig=hide-0005&app_key=hide-0006-long-enough&issue_key=keep-0002&X-Amz-Date=keep-0003", nil)
	testkit.Must(t, err)
	s.AddRequest(req)
	s.AddFields([]byte("grant_type=keep-0004&client_secret=hide%2B0007&assertion=hide-0008&code=hide-0009"))
	s.AddFields([]byte(`{"accessToken": "hide-0010", "id_token": "hide-0011", "expires_in": 60, "code": "keep-0005", "scope": "a&key=keep-0006"}`))
	const kept = "keep-0001 keep-0002 keep-0003 keep-0004 keep-0005 keep-0006"
	got := s.Scrub(kept + " hide-0001 hide-0002 hide-0003 hide-0004 hide-0005 hide-0006-long-enough hide+0007 hide-0008 hide-0009 hide-0010 hide-0011")
	testkit.Lacks(t, got, "hide")
	testkit.Contains(t, got, kept)
}
