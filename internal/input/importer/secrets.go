package importer

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/replay/mask"
)

var secretWord = text.LazyRegexp(`secret|password|credential|accesskey|^cookie$`)

func isSecret(name string) bool {
	return mask.IsSecretName(name) || secretWord().MatchString(naming.Key(name))
}

// looksLikeKey reports whether s has a well-known kind of credential in it.
func looksLikeKey(s string) bool { return mask.KeyShapes(s) != s }

// holdsSecret reports whether any text within n is a credential, by its name or its look.
func holdsSecret(n *strict.Node) bool {
	return n.Kind == strict.Text && (isSecret(n.Key) || looksLikeKey(n.Value)) ||
		slices.ContainsFunc(n.Items, func(item strict.Node) bool { return holdsSecret(&item) })
}

// checkCommand returns an error if the words of a command line give a credential.
func checkCommand(words []string) error {
	for i, word := range words {
		name, _, assigned := strings.Cut(strings.Replace(word, ": ", "=", 1), "=") // as in a header, too
		isFlag := strings.HasPrefix(word, "-") && i+1 < len(words)
		if (assigned || isFlag) && mask.IsCredential(name) || looksLikeKey(word) || hasUser().MatchString(word) {
			return errors.New("its command line has a credential; have the program read it from a variable")
		}
	}
	return nil
}

var (
	envReference = text.LazyRegexp(`\{\{\s*env\.(\w+)\s*\}\}`)
	notInName    = text.LazyRegexp(`[^A-Z0-9]+`)
	hasUser      = text.LazyRegexp(`://[^/@\s]+@`)
	keyHolders   = text.LazyRegexp(`(://)[^/@\s]+@|(://[^\s"?]*\?)[^\s"]+|(exec:[^"=]*?)(?:\B-|\w+=)[^"]*`)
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
		if n.Kind == strict.Number && isSecret(n.Key) {
			n.Kind = strict.Text
		} else if n.Kind != strict.Text {
			return
		}
		n.Value = envReference().ReplaceAllString(n.Value, "$${$1}")
		if isSecret(n.Key) && n.Value != "" && !strings.Contains(n.Value, "${") || looksLikeKey(n.Value) && !strings.Contains(n.Value, "://") {
			n.Value = d.fromEnv(cmp.Or(n.Key, "key"))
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
		case isSecret(m[3]) || mask.IsCredential(m[3]) || looksLikeKey(part):
			return m[2] + d.fromEnv(m[3])
		}
		return part
	})
}

// scrub masks the parts of a message that may hold a key: a url's user and query, and a command's flags.
func scrub(message string) string {
	return mask.KeyShapes(keyHolders().ReplaceAllString(message, "$1$2$3"+mask.Marker))
}

// excerpt returns a short form of n for a message. Messages go into the dataset, so it is masked.
func excerpt(n *strict.Node) string {
	masked := edit(*n, func(n *strict.Node) {
		if key := naming.Key(n.Key); isSecret(n.Key) || key == "env" || key == "headers" || strings.HasSuffix(key, "url") {
			*n = strict.Node{Kind: strict.Text, Key: n.Key, Value: mask.Marker}
		}
	})
	return wording.Clip(scrub(str(&masked)), 300)
}
