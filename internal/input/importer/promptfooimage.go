package importer

import (
	"encoding/base64"
	"path/filepath"
	"slices"
	"strings"

	"example.com/assay/internal/base/text"
)

// attachedMark starts the text that stands for an attachment in a prompt or a variable.
const attachedMark = "[attached: "

var dataURL = text.LazyRegexp(`^data:[\w/+.-]*;base64,`)

// attachImages attaches the files that a test's variables name, and the images that its prompt spells out.
func (c promptfooCase) attachImages(messages []message) {
	toService := slices.ContainsFunc(c.cfg.providers, provider.isService) // whose body has the file's bytes
	keep := func(path string, err error) {
		if err != nil {
			c.block("an attachment: %v", err)
		} else {
			c.attachments = append(c.attachments, node(path))
		}
	}
	for _, v := range c.vars.Items {
		if f := c.files[v.Key]; f != "" && (c.cfg.prompts == nil && !toService || slices.ContainsFunc(c.cfg.prompts, func(p prompt) bool { return p.code != "" || slices.Contains(p.names, v.Key) })) {
			path, err := c.attach(f)
			c.vars.get(v.Key).Value = attachedMark + filepath.Base(path) + "]"
			if keep(path, err); f.is(".pdf") {
				c.note("a PDF is attached as it is, where promptfoo puts its text in the prompt")
			}
		}
	}
	for _, m := range messages {
		for _, address := range m.images {
			encoded := dataURL().ReplaceAllString(address, "")
			content, err := base64.StdEncoding.DecodeString(encoded)
			switch {
			case encoded == "", strings.HasPrefix(encoded, attachedMark): // it stands for a file
			case err != nil:
				c.block("its image is at an address; save it, and list the file under attachments: %s", strings.SplitN(address, "?", 2)[0])
			default:
				keep(c.keep("image"+imageExtension(content), "", content))
			}
		}
	}
}

func imageExtension(content []byte) string {
	for start, extension := range map[string]string{"\x89PNG": ".png", "GIF8": ".gif", "RIFF": ".webp", "%PDF": ".pdf"} {
		if strings.HasPrefix(string(content), start) {
			return extension
		}
	}
	return ".jpg"
}
