package mask_test

import (
	"strings"
	"testing"

	"example.com/assay/internal/replay/mask"
)

func TestKeyShapes(t *testing.T) {
	body := strings.Repeat("aB3", 12)
	for _, key := range []string{"sk-" + body, "sk-ant-api03-" + body, "sk_live_" + body, "AKIA" + strings.Repeat("A1", 8), "AIza" + body[:35], "ghp_" + body,
		"xoxb-" + body, "eyJ" + body + ".eyJ" + body + "." + body, "Bearer " + body, "-----BEGIN RSA PRIVATE" + " KEY-----\n" + body + "\n-----END RSA PRIVATE KEY-----"} {
		if got := mask.KeyShapes(`Use "` + key + `" or\n` + key); got != `Use "[redacted]" or\n[redacted]` {
			t.Errorf("%s gives %s", key, got)
		}
	}
	for _, words := range []string{"task-" + body, "sk-learn", "ASIA PACIFIC", "the Bearer of news", "hf_hub_download", "-----BEGIN PUBLIC KEY-----"} {
		if got := mask.KeyShapes(words); got != words {
			t.Errorf("%s gives %s", words, got)
		}
	}
}
