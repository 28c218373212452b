package secret_test

import (
	"net/http"
	"testing"

	"example.com/assay/internal/secret"
	"example.com/assay/internal/testkit"
)

func TestScrub(t *testing.T) {
	s := secret.FromEnv([]string{"ACME_API_KEY=env/key+0001", "LOCAL_API_KEY=password", "HOME=/home/someone"})
	req, err := http.NewRequest(http.MethodGet, "http://u:url-pass-0002@host/?api_key=query-key-0003&model=model-name-1", nil)
	testkit.Must(t, err)
	req.Header = http.Header{"X-Goog-Api-Key": {"head-key-0004"}, "Authorization": {"Bearer bear-key-0005"}, "Cookie": {"a=1; b=cookie-0006"}}
	s.AddRequest(req)
	got := s.Scrub(`env/key+0001 env%2Fkey%2B0001 env\/key+0001 url-pass-0002 query-key-0003 head-key-0004 bear-key-0005 cookie-0006 password /home/someone model-name-1`)
	testkit.Lacks(t, got, "000")
	testkit.Contains(t, got, "password /home/someone model-name-1")
}
