package traces

import (
	"slices"

	"example.com/assay/eval"
	"example.com/assay/internal/replay/mask"
)

// A masker masks the texts of one trace, and remembers whether that changed any.
type masker struct {
	rules  *mask.Masker
	masked bool
}

// newMasker returns a masker that also knows the passwords and keys that t's tools were given or returned.
func newMasker(rules mask.Rules, t *Trace) *masker {
	m := &masker{rules: rules.ForCase()}
	learn := func(data []byte) {
		if len(data) > 0 && data[0] == '{' {
			m.rules.Secrets.AddFields(data)
		}
	}
	for _, message := range slices.Concat(t.History, t.Run) {
		for _, c := range message.Calls {
			learn(c.Args)
		}
		for _, r := range message.Results {
			learn([]byte(r.Content))
		}
	}
	return m
}

func (m *masker) text(s string) string {
	masked := m.rules.Text(mask.KeyShapes(s))
	m.masked = m.masked || masked != s
	return masked
}

// arguments masks JSON, and keeps it valid.
func (m *masker) arguments(v *value) *value {
	items := make([]*value, len(v.items))
	for i, item := range v.items {
		items[i] = m.arguments(item).named(m.text(item.key))
	}
	switch {
	case v.isObject() && len(items) > 0:
		return objectOf(items...)
	case v.isList() && len(items) > 0:
		return listOf(items...)
	}
	if masked := m.text(v.text()); masked != v.text() {
		return textValue(masked)
	}
	return v
}

func (m *masker) transcript(t eval.Transcript) eval.Transcript {
	t = slices.Clone(t)
	for i := range t {
		message := &t[i]
		message.Text, message.Calls, message.Results = m.text(message.Text), slices.Clone(message.Calls), slices.Clone(message.Results)
		for j, c := range message.Calls {
			if args := parse(c.Args); args != nil {
				message.Calls[j].Args = m.arguments(args).raw
			}
		}
		for j, r := range message.Results {
			message.Results[j].Content = m.text(r.Content)
		}
	}
	return t
}
