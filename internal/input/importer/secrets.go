package importer

import (
	"strings"

	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/replay/mask"
)

func isSecret(name string) bool { return mask.IsSecretName(name) || naming.Key(name) == "cookie" }

var (
	envReference = text.LazyRegexp(`\{\{\s*env\.(\w+)\s*\}\}`)
	notInName    = text.LazyRegexp(`[^A-Z0-9]+`)
	inURL        = text.LazyRegexp(`(://)[^/@\s]+@|([?&]([^=&]+)=)[^&]*`)
)

// fromEnv returns the variable that is to hold a credential, as ${NAME}.
func (d *Dataset) fromEnv(name string) string {
	variable := "APP_" + strings.Trim(notInName().ReplaceAllString(strings.ToUpper(name), "_"), "_")
	d.note("the value of %s was not copied; put it in the variable %s", name, variable)
	return "${" + variable + "}"
}

// withoutSecrets returns n with ${NAME} in place of each credential, and of each {{env.NAME}}.
func (d *Dataset) withoutSecrets(n strict.Node) strict.Node {
	return edit(n, func(n *strict.Node) {
		if n.Kind != strict.Text {
			return
		}
		n.Value = envReference().ReplaceAllString(n.Value, "$${$1}")
		if isSecret(n.Key) && n.Value != "" && !strings.Contains(n.Value, "${") {
			n.Value = d.fromEnv(n.Key)
		} else if strings.Contains(n.Value, "://") {
			n.Value = d.urlWithoutSecrets(n.Value)
		}
	})
}

func (d *Dataset) urlWithoutSecrets(url string) string {
	return inURL().ReplaceAllStringFunc(url, func(part string) string {
		switch m := inURL().FindStringSubmatch(part); {
		case strings.Contains(part, "${"):
		case m[1] != "":
			return "://" + d.fromEnv("url password") + "@"
		case isSecret(m[3]) || mask.IsCredential(m[3]):
			return m[2] + d.fromEnv(m[3])
		}
		return part
	})
}

// excerpt returns a short form of n for a message. Messages go into the dataset, so it is masked.
func excerpt(n *strict.Node) string {
	masked := edit(*n, func(n *strict.Node) {
		if key := naming.Key(n.Key); isSecret(n.Key) || key == "env" || key == "headers" || strings.HasSuffix(key, "url") {
			*n = strict.Node{Kind: strict.Text, Key: n.Key, Value: mask.Marker}
		}
	})
	return wording.Clip(mask.KeyShapes(str(&masked)), 300)
}
