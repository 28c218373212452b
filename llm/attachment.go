package llm

import (
	"encoding/base64"
	"fmt"
	"slices"
)

// An Attachment is an image or a PDF in a request.
type Attachment struct {
	// Message is the index, in the request's Messages, of the message that it belongs to.
	Message int
	// MediaType is image/png, image/jpeg, image/gif, image/webp or application/pdf.
	MediaType string
	// Data is the file's content.
	Data []byte
}

// A Multimodal is a model that reads [Request.Attachments]. A suite gives attachments
// to no other, as a model that ignored them would judge what it had not seen.
type Multimodal interface {
	Model
	// Accepts reports whether the model takes attachments of this media type.
	Accepts(mediaType string) bool
}

// Accepting declares that m reads attachments of the given media types, or of any
// if none is given.
func Accepting(m Model, mediaTypes ...string) Multimodal { return accepting{m, mediaTypes} }

type accepting struct {
	Model
	mediaTypes []string
}

func (a accepting) Accepts(mediaType string) bool {
	return len(a.mediaTypes) == 0 || slices.Contains(a.mediaTypes, mediaType)
}

// CheckAttachments returns an [*Error] of the kind [Rejected] unless m accepts all of
// req's attachments. A model that passes requests on to another calls it first.
func CheckAttachments(m Model, req Request) error {
	reject := func(format string, args ...any) error {
		return &Error{Kind: Rejected, Message: fmt.Sprintf(format, args...)}
	}
	for _, a := range req.Attachments {
		switch m, declared := m.(Multimodal); {
		case !declared:
			return reject("it has an attachment (%s), and the model does not say that it reads them; "+
				"have it send Request.Attachments, and wrap it in llm.Accepting", a.MediaType)
		case !m.Accepts(a.MediaType):
			if _, ok := m.(*program); ok {
				return reject("it has an attachment, and the command does not say that it reads them; if it does, add accepts: [%s] beside it", a.MediaType)
			}
			return reject("the model takes no attachment of the type %s; convert the file, or use another model", a.MediaType)
		case a.Message < 0 || a.Message >= len(req.Messages):
			return reject("an attachment belongs to Messages[%d], which does not exist", a.Message)
		}
	}
	return nil
}

const pdf = "application/pdf"

// Accepts is true of the types that every protocol has a shape for. Whether a given
// model takes one is for its provider to say.
func (c *client) Accepts(mediaType string) bool {
	return slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp", pdf}, mediaType)
}

// attachedTo returns the attachments of the ith message.
func (r Request) attachedTo(i int) (list []Attachment) {
	for _, a := range r.Attachments {
		if a.Message == i {
			list = append(list, a)
		}
	}
	return list
}

func (a Attachment) dataURL() string {
	return "data:" + a.MediaType + ";base64," + base64.StdEncoding.EncodeToString(a.Data)
}

// A chatMessage is a message as OpenAI and Anthropic take it.
type chatMessage struct {
	Role    string `json:"role"`
	Content any    `json:"content"` // a string, or a list of parts
}

// chatMessages returns req's messages. One with attachments becomes a list of parts:
// each attachment as part encodes it, and then any text.
func chatMessages(req Request, part func(Attachment) any) []chatMessage {
	messages := make([]chatMessage, len(req.Messages))
	for i, m := range req.Messages {
		var parts []any
		for _, a := range req.attachedTo(i) {
			parts = append(parts, part(a))
		}
		switch {
		case parts == nil:
			messages[i] = chatMessage{m.Role, m.Content}
		case m.Content == "": // providers refuse an empty part
			messages[i] = chatMessage{m.Role, parts}
		default:
			messages[i] = chatMessage{m.Role, append(parts, object{"type": "text", "text": m.Content})}
		}
	}
	return messages
}

type object = map[string]any
