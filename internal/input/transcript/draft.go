package transcript

import "strings"

// A draft is the message being read.
type draft struct {
	Message
	text     strings.Builder
	joinable bool // whether the last thing read was a block of text
	copies   copies
}

func (d *draft) isEmpty() bool { return d.text.Len() == 0 && len(d.Calls) == 0 && len(d.Results) == 0 }

// begin starts an item's message.
func (r *reader) begin(role string) { r.role, r.draft.Role = role, role }

// speaker starts another message if the draft is someone else's.
func (r *reader) speaker(role string) {
	if role != r.draft.Role && !r.draft.isEmpty() {
		r.endMessage()
	}
	r.draft.Role = role
}

func (r *reader) endMessage() {
	m := r.draft.Message
	m.Text = r.draft.text.String()
	r.said.add(m.Text)
	switch {
	case m.Role == user && m.Text == "" && len(m.Results) > 0:
		m.Role = tool
	case m.Role == tool && len(m.Results) == 0:
		m.Results, m.Text = []Result{{Content: m.Text}}, ""
	case m.Role == assistant && m.Text != "":
		r.lastAnswer = m.Text
	}
	r.messages, r.draft = append(r.messages, m), draft{}
}

// say adds text on a line of its own.
func (r *reader) say(text string) {
	if text != "" {
		r.draft.joinable = false
		r.sayBlock(text)
		r.draft.joinable = false
	}
}

// sayOnce is say, for a key that may repeat the message's text.
func (r *reader) sayOnce(text string) {
	if text != r.draft.text.String() {
		r.say(text)
	}
}

// sayBlock adds a block of text. A model's adjacent blocks are one text, cut wherever a citation starts.
func (r *reader) sayBlock(text string) {
	if text == "" {
		return
	}
	d := &r.draft
	if d.text.Len() > 0 && (!d.joinable || d.Role != assistant) {
		d.text.WriteByte('\n')
	}
	d.text.WriteString(text)
	d.joinable = true
	r.said.add(text)
}

// sayings are the texts that were read from one item.
type sayings struct {
	list  []string
	index map[string]bool // made when first needed, as few items repeat their text
}

func (s *sayings) add(text string) { s.list = append(s.list, text) }

func (s *sayings) has(text string) bool {
	if s.index == nil {
		s.index = map[string]bool{}
		for _, said := range s.list {
			s.index[said] = true
		}
	}
	return s.index[text]
}
