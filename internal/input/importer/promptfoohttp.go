package importer

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/assay/internal/base/disk"
	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/text"
)

var (
	responsePath = text.LazyRegexp(`^(?:json|data)((?:\??\.[A-Za-z_]\w*|\[\d+\]|\['\w+'\]|\["\w+"\])+);?$`)
	dumped       = text.LazyRegexp(`\{\{\s*(\w+)\s*\|\s*dump\s*\}\}`)
	secretMember = text.LazyRegexp(`(?i)(key|token|secret|password|auth\w*)"\s*:\s*"[^{"]`)
	onlyPrompt   = text.LazyRegexp(`^\{\{\s*prompt\s*\}\}$`)
)

// service converts an http provider. It also returns the runner's flags for reading the reply, if it needs any.
func (cfg *config) service(p provider, isChat bool) (target strict.Node, flags []string, err error) {
	settings := cfg.withoutSecrets(p.settings)
	url := cmp.Or(str(first(&settings, "url")), cfg.withoutSecrets(node(p.id)).Value)
	if rest := others(&settings, "url", "method", "headers", "body", "transformResponse", "responseParser", "maxRetries", "timeout"); len(rest) > 0 {
		return target, nil, fmt.Errorf("its setting %s; put it behind a command target", rest[0].Key)
	} else if method := strings.ToUpper(cmp.Or(str(first(&settings, "method")), "GET")); method != "POST" {
		return target, nil, fmt.Errorf("it uses %s, and a target posts; put it behind a command target", method)
	}
	headers := first(&settings, "headers")
	if strings.Contains(url, "{{") || slices.ContainsFunc(members(headers), func(h strict.Node) bool { return isTemplate(h.Value) }) {
		return target, nil, errors.New("its url or a header is a template; put it behind a command target")
	}
	body, err := cfg.body(node(first(&p.settings, "body")), isChat)
	if err != nil {
		return target, nil, fmt.Errorf("its body: %w", err)
	}
	service := object("url", url, "headers", headers, "body", body)
	parser := first(&p.settings, "transformResponse", "responseParser")
	code := strings.TrimSpace(str(parser))
	// Only the runner can tell code that the reply was an object and not text.
	if path := responsePath().FindStringSubmatch(code); path != nil && !cfg.checksRunCode && p.transform == nil {
		return object("http", with(service, "output", object("answer", "$"+strings.ReplaceAll(path[1], "?", "")))), nil, nil
	} else if parser != nil {
		var name string
		name, err = cfg.program(cfg.file, parser, code, responseCode)
		flags = []string{"--response", name}
	} else if cfg.checksRunCode || p.transform != nil {
		flags = []string{"--json"}
	}
	return object("http", service, "format", "text"), flags, err
}

// body converts the template of a request. The target's prompt has become the input by then.
func (cfg *config) body(n strict.Node, isChat bool) (strict.Node, error) {
	if n.Scalar() {
		parsed, err := new(strict.JSONParser).Parse(strict.Pos{}, []byte(dumped().ReplaceAllString(n.Value, `"{{$1}}"`)))
		if err != nil {
			return cfg.wholeBody(n.Value)
		}
		n = parsed
	}
	if n.Scalar() || n.Kind == strict.Null {
		return n, errors.New("it is not a JSON object")
	}
	return rewrite(n, func(n *strict.Node) error { return cfg.bodyValue(n, isChat) })
}

// bodyKind starts the metadata keys that hold a filled-in body, or a part of one.
const bodyKind = "body"

// wholeBody converts a body that is not JSON until it is filled in, so that each case holds its own.
func (cfg *config) wholeBody(source string) (strict.Node, error) {
	t, err := compile(source)
	switch {
	case err != nil:
		return strict.Node{}, err
	case !strings.HasPrefix(strings.TrimSpace(source), "{") || len(t.Names) == 0:
		return strict.Node{}, errors.New("it is not a JSON object")
	case slices.Contains(t.Names, "prompt") && len(cfg.prompts) > 1:
		return strict.Node{}, errors.New("it has logic around one of several prompts")
	case secretMember().MatchString(source), looksLikeKey(source):
		return strict.Node{}, errors.New("it may hold a credential, which a target sends only in a header or the url")
	}
	return node(cfg.derive(source, bodyKind)), nil
}

// bodyVariables returns t with the variables that promptfoo gives a body: the prompt, and each file's bytes.
func bodyVariables(t test, prompt string) test {
	t.vars.Node = with(t.vars.Node, "prompt", textNode(prompt))
	for name, f := range t.files {
		content, _ := disk.ReadBytes(string(f)) // it was found a moment ago
		t.vars.Node = with(t.vars.Node, name, base64.StdEncoding.EncodeToString(content))
	}
	return t
}

// bodyValue translates n, if it is one of a body's texts.
func (cfg *config) bodyValue(n *strict.Node, isChat bool) error {
	if n.Kind != strict.Text {
		return nil
	}
	t, err := compile(n.Value)
	if err != nil {
		return err
	}
	usesPrompt := slices.Contains(t.Names, "prompt")
	switch _, plain := t.Translate(func(string) (string, bool) { return "", true }); {
	case slices.Contains(t.Names, "env"), isSecret(n.Key) && len(t.Names) == 0, looksLikeKey(n.Value):
		err = fmt.Errorf("its %s may be a credential, which a target sends only in a header or the url", n.Key)
	case isChat && onlyPrompt().MatchString(n.Value):
		n.Value = "{{messages}}"
	case usesPrompt && (isChat || !plain):
		err = fmt.Errorf("its %s has logic or chat messages in a text", n.Key)
	default:
		n.Value = cfg.translate(n.Value, bodyKind, func(name string) string {
			switch name {
			case "prompt":
				return "{{input}}"
			case "sessionId":
				return "{{session}}"
			}
			return "{{metadata." + name + "}}"
		})
	}
	return err
}
