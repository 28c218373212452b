package traces

import (
	"cmp"
	"strings"

	"example.com/assay/eval"
	"example.com/assay/internal/base/text"
)

// The names that apps give to the question and the answer, among their other values.
var (
	questionKeys = strings.Fields("question query input userinput usermessage userquery message newmessage prompt task text")
	answerKeys   = strings.Fields("answer finalanswer finaloutput output result response reply")
)

// readApp reads what a chain or an agent was asked, and what it answered. These are in the
// app's own form, so anything that is not plainly a question or an answer is left out.
func (st *step) readApp(s *span) {
	known := dialects[:len(dialects)-1]
	st.in, st.inErr = firstOf(known, s, true)
	st.out, st.outErr = firstOf(known, s, false)
	if lastQuestion(st.in) < 0 {
		in := s.attributes.get(inputKeys...).decoded()
		st.in = questionIn(in, 0)
		st.history, _ = messageList(user, cmp.Or(in.get("inputs", "kwargs"), in).get("chathistory", "history"))
	}
	if st.out == nil {
		st.out = answerIn(cmp.Or(s.attributes.get(outputKeys...), s.attributes.get("final_result")), 0)
	}
}

func questionIn(v *value, depth int) eval.Transcript {
	switch v = v.decoded(); {
	case v == nil, depth > 3, looksLikeCode(v):
		return nil
	case v.isText():
		return said(user, v.text())
	case isMessage(v), isMessage(v.first()), v.get("messages", "contents") != nil:
		t, _ := requestMessages(v)
		return t
	}
	if t := questionIn(cmp.Or(v.get(questionKeys...), v.get("inputs")), depth+1); t != nil {
		return t
	} else if t := questionIn(v.get("kwargs"), depth+1); t != nil {
		return t
	}
	// A function's only argument is the question if it is more than a word, such as an id or a topic.
	if args := v.get("args").list(); len(args) == 1 && (!args[0].isText() || strings.ContainsFunc(args[0].text(), func(r rune) bool { return r == ' ' || text.Unspaced(r) })) {
		return questionIn(args[0], depth+1)
	}
	return nil
}

func answerIn(v *value, depth int) eval.Transcript {
	switch v = v.decoded(); {
	case v == nil, depth > 3, looksLikeCode(v):
		return nil
	case v.isText():
		return said(assistant, v.text())
	case isMessage(v), v.get("content").get("parts") != nil:
		t, _ := responseMessages(v)
		return t
	}
	if messages := cmp.Or(v.get("messages"), v).list(); len(messages) > 0 && isMessage(messages[len(messages)-1]) {
		return answerIn(messages[len(messages)-1], depth+1)
	}
	return answerIn(cmp.Or(v.get(answerKeys...), v.get("outputs")), depth+1)
}

var printedObject = text.LazyRegexp(`^"(\[?\{['\\]|\[\(?'|\[?<[\w.]+ object |\[?[A-Z]\w+\(\w+=|\w+=['\\\[])`)

// looksLikeCode reports whether v is an object that was printed, or JSON that was cut short.
func looksLikeCode(v *value) bool {
	return v.isText() && printedObject().Match(v.raw[:min(len(v.raw), 80)])
}
