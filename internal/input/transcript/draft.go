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

// speaker sets the draft's role. If the draft has content from another role, it
// ends that message first.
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

// sayOnce is like say, but skips text that equals the message's text so far.
func (r *reader) sayOnce(text string) {
	if text != r.draft.text.String() {
		r.say(text)
	}
}

// sayBlock adds a block of text. An assistant's adjacent blocks are joined with no
// line break, as providers split one text wherever a citation starts.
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

// A textSet holds the texts that were read from one item.
type textSet struct {
	list  []string
	index map[string]bool // made when first needed, as few items repeat their text
}

func (s *textSet) add(text string) { s.list = append(s.list, text) }

func (s *textSet) has(text string) bool {
	if s.index == nil {
		s.index = map[string]bool{}
		for _, said := range s.list {
			s.index[said] = true
		}
	}
	return s.index[text]
}
