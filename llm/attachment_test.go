package llm_test

import (
	"testing"

	"example.com/assay/internal/testkit"
	"example.com/assay/llm"
)

func TestAttachmentsOnTheWire(t *testing.T) {
	req := llm.Request{
		Messages:    []llm.Message{{Role: "user", Content: "Total?"}, {Role: "assistant", Content: "12"}, {Role: "user"}},
		Attachments: []llm.Attachment{{Message: 0, MediaType: "image/png", Data: []byte("png")}, {Message: 2, MediaType: "application/pdf", Data: []byte("pdf")}},
	}
	for name, want := range map[string]string{
		"openai:m": `[{"role":"user","content":[{"image_url":{"url":"data:image/png;base64,cG5n"},"type":"image_url"},{"text":"Total?","type":"text"}]},` +
			`{"role":"assistant","content":"12"},` +
			`{"role":"user","content":[{"file":{"file_data":"data:application/pdf;base64,cGRm","filename":"attachment.pdf"},"type":"file"}]}]`,
		"anthropic:m": `[{"role":"user","content":[{"source":{"data":"cG5n","media_type":"image/png","type":"base64"},"type":"image"},{"text":"Total?","type":"text"}]},` +
			`{"role":"assistant","content":"12"},` +
			`{"role":"user","content":[{"source":{"data":"cGRm","media_type":"application/pdf","type":"base64"},"type":"document"}]}]`,
		"gemini:m": `[{"role":"user","parts":[{"inlineData":{"data":"cG5n","mimeType":"image/png"}},{"text":"Total?"}]},` +
			`{"role":"model","parts":[{"text":"12"}]},` +
			`{"role":"user","parts":[{"inlineData":{"data":"cGRm","mimeType":"application/pdf"}}]}]`,
	} {
		t.Run(name, func(t *testing.T) {
			server := newMock(t, 400, `{"error": {"message": "no images"}}`)
			model, err := llm.New(llm.Config{Model: name, BaseURL: server.url})
			testkit.Must(t, err)
			_, err = model.Complete(t.Context(), req)
			testkit.Contains(t, wantKind(t, err, llm.Rejected).Message, "no images")
			testkit.Contains(t, server.body, want)
		})
	}
}

func TestCheckAttachments(t *testing.T) {
	var plain llm.Func
	req := llm.Request{Messages: make([]llm.Message, 1)}
	testkit.Must(t, llm.CheckAttachments(plain, req))

	req.Attachments = []llm.Attachment{{MediaType: "application/pdf"}}
	testkit.Must(t, llm.CheckAttachments(llm.Accepting(plain), req))
	for want, m := range map[string]llm.Model{
		"does not say that it reads them":           struct{ llm.Model }{llm.Accepting(plain)},
		"no attachment of the type application/pdf": llm.Accepting(plain, "image/png"),
	} {
		testkit.Contains(t, wantKind(t, llm.CheckAttachments(m, req), llm.Rejected).Message, want)
	}

	req.Attachments[0].Message = 1
	testkit.Contains(t, wantKind(t, llm.CheckAttachments(llm.Accepting(plain), req), llm.Rejected).Message, "Messages[1]")
}
