package doc

import (
	"bytes"
	"strings"

	"gopkg.in/yaml.v3"
)

// The library refuses {query: Why?}, which is valid YAML and what datasets are
// full of. So a question mark that follows other text passes through it as this
// character, which Unicode reserves for such private use.
const maskedQuestion = "\ufdd0"

func maskQuestions(data []byte) (_ []byte, masked bool) {
	for _, taken := range []string{maskedQuestion, "fdd0", "FDD0"} {
		if bytes.Contains(data, []byte(taken)) {
			return data, false
		}
	}
	var out []byte
	for {
		before, after, found := bytes.Cut(data, []byte("?"))
		if !found {
			break
		}
		mark := maskedQuestion
		if out = append(out, before...); len(out) == 0 || strings.IndexByte(" \t\r\n{[,", out[len(out)-1]) >= 0 {
			mark = "?" // here it can be YAML's own
		}
		out, data = append(out, mark...), after
	}
	if out == nil {
		return data, false
	}
	return append(out, data...), true
}

func (c *yamlConverter) unmask(y *yaml.Node) {
	if c.masked {
		y.Value = strings.ReplaceAll(y.Value, maskedQuestion, "?")
	}
}
