package strict

import "bytes"

// CutYAML is [CutJSON] for a list with a dash before each item. It goes by indentation alone. That
// is safe, as a cut in the wrong place leaves a quotation mark or a bracket open, and the run does not parse.
func CutYAML(data []byte, key string, size int) *Long {
	if len(data) <= size {
		return nil
	}
	o := outline{parse: parseYAMLRun}
	offset, number, margin := 0, 0, 0
	mayStart := true // at the top of the file, or just below the key
lines:
	for line := range bytes.Lines(data) {
		start, content := offset, bytes.TrimSpace(line)
		offset, number = offset+len(line), number+1
		indent := len(line) - len(bytes.TrimLeft(line, " "))
		isItem := bytes.HasPrefix(line[indent:], []byte("- ")) || string(content) == "-"
		switch {
		case len(content) == 0 || content[0] == '#':
		case o.runs == nil && (!mayStart || !isItem):
			bare, _, _ := bytes.Cut(content, []byte(" #"))
			if indent == 0 && string(bytes.TrimSpace(bare)) == key+":" {
				o.key, mayStart = key, true
			} else if o.key != "" || string(content) != "---" {
				mayStart = false
			}
		case o.runs == nil, isItem && indent == margin && start-o.runs[len(o.runs)-1].from >= size:
			o.runs, margin = append(o.runs, run{from: start, line: number}), indent
		case indent < margin, indent == margin && !isItem:
			break lines
		}
		if o.runs != nil {
			o.runs[len(o.runs)-1].to = offset
		}
	}
	return newLong(data, o, func(text []byte) ([]Node, error) { return ParseYAML("", text) })
}

// parseYAMLRun refuses anchors, whose meaning and limits depend on the whole file.
func parseYAMLRun(text []byte, line int) (Node, bool) {
	c := yamlConverter{above: line - 1}
	docs, err := c.parse(text)
	if err != nil || len(docs) != 1 || docs[0].Kind != List || len(c.anchors) > 0 {
		return Node{}, false
	}
	return docs[0], true
}
