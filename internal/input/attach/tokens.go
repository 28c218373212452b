package attach

import (
	"bytes"

	"example.com/assay/llm"
)

// Providers count pixels and pages, each in its own way, and never bytes.
const (
	tokensPerImage = 1500
	tokensPerPage  = 2000
)

// Tokens roughly estimates what attachments add to a prompt.
func Tokens(parts []llm.Attachment) (n int) {
	for _, a := range parts {
		if a.MediaType == PDF {
			n += tokensPerPage * pages(a.Data)
		} else {
			n += tokensPerImage
		}
	}
	return n
}

// pages counts a PDF's page objects. One that compresses them counts as a single page.
func pages(pdf []byte) (n int) {
	for _, page := range []string{"/Type /Page", "/Type/Page"} {
		n += bytes.Count(pdf, []byte(page)) - bytes.Count(pdf, []byte(page+"s"))
	}
	return max(n, 1)
}
