package render

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"regexp"
	"strings"

	"example.com/assay/internal/base/text"
)

//go:embed page/*.css page/*.html page/*.js
var assets embed.FS

// asset joins the named files of the page.
func asset(names ...string) markup {
	var all []byte
	for _, name := range names {
		data, _ := assets.ReadFile("page/" + name) // they are built in
		all = append(all, data...)
	}
	return markup(text.LF(string(all)))
}

// script joins a module and all that it imports, each after those that it uses. They then
// share one scope, so no two may declare the same name.
func script(entry string) markup {
	imports := regexp.MustCompile(`(?m)^import \{[^}]*\} from "\./(\w+\.js)";\n`)
	var (
		all  strings.Builder
		seen = map[string]bool{}
		add  func(name string)
	)
	add = func(name string) {
		if seen[name] {
			return
		}
		seen[name] = true
		source := string(asset(name))
		for _, match := range imports.FindAllStringSubmatch(source, -1) {
			add(match[1])
		}
		all.WriteString(imports.ReplaceAllString(source, ""))
	}
	add(entry)
	return markup(all.String())
}

// allowed returns the source by which a content security policy lets a script run.
func allowed(script markup) markup {
	digest := sha256.Sum256([]byte(script))
	return markup("'sha256-" + base64.StdEncoding.EncodeToString(digest[:]) + "'")
}
