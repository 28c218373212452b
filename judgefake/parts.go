package judgefake

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"strings"

	"example.com/assay/llm"
)

// A chatMessage is a message as OpenAI takes it.
type chatMessage struct {
	Role    string
	Content parts
}

type parts []part

type part struct {
	Type, Text string
	Image      struct{ URL string } `json:"image_url"`
	File       struct {
		Data string `json:"file_data"`
	}
}

// UnmarshalJSON reads a list of parts, or a text as one part.
func (p *parts) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		*p = parts{{Type: "text", Text: text}}
		return nil
	}
	return json.Unmarshal(data, (*[]part)(p))
}

// request returns the request that has these messages.
func request(messages []chatMessage) (req llm.Request, _ error) {
	for i, m := range messages {
		var texts []string
		for _, p := range m.Content {
			if p.Type == "text" {
				texts = append(texts, p.Text)
				continue
			}
			a, err := p.attachment(len(req.Messages))
			if err != nil {
				return req, err
			}
			req.Attachments = append(req.Attachments, a)
		}
		if text := strings.Join(texts, "\n"); i == 0 && m.Role == "system" {
			req.System = text
		} else {
			req.Messages = append(req.Messages, llm.Message{Role: m.Role, Content: text})
		}
	}
	return req, nil
}

func (p part) attachment(message int) (llm.Attachment, error) {
	rest, isData := strings.CutPrefix(cmp.Or(p.Image.URL, p.File.Data), "data:")
	mediaType, encoded, isBase64 := strings.Cut(rest, ";base64,")
	if !isData || !isBase64 {
		return llm.Attachment{}, errors.New("a part is neither text nor a base64 data URL")
	}
	data, err := base64.StdEncoding.DecodeString(encoded)
	return llm.Attachment{Message: message, MediaType: mediaType, Data: data}, err
}
