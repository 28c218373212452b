package attach

import (
	"testing"

	_ "example.com/assay/internal/testkit" // for -update
	"example.com/assay/llm"
)

func TestTokensFollowPages(t *testing.T) {
	for content, want := range map[string]int{
		"%PDF- /Type /Pages /Type /Page /Type/Page /Type /Page": 3,
		"%PDF- /Type/ObjStm": 1,
	} {
		if got := Tokens([]llm.Attachment{{MediaType: PDF, Data: []byte(content)}}); got != want*tokensPerPage {
			t.Errorf("%q has %d tokens, want those of %d pages", content, got, want)
		}
	}
}
