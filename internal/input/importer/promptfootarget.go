package importer

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
)

// A provider is one of a config's providers, as it was written.
type provider struct {
	at        *strict.Node
	id, label string
	settings  strict.Node
	transform *strict.Node
	prompts   []strict.Node // the labels of those that it is given, if not all
}

// providersIn reads a provider, a list of them, or a file of either.
func (cfg *config) providersIn(n *strict.Node, depth int) (all []provider) {
	for _, entry := range list(n) {
		if ref := str(cmp.Or(first(&entry, "id"), &entry)); isReference(ref) && file(ref).is(structured) && depth < 3 {
			content, err := cfg.follow(cfg.file, ref)
			if err != nil {
				cfg.lose(cfg.file, &entry, "a provider: %v", err)
			} else if content.Line = entry.Line; content.Kind == strict.Map {
				content = merge(content, without(&entry, "id"))
			}
			all = append(all, cfg.providersIn(&content, depth+1)...)
			continue
		}
		if len(members(&entry)) == 1 && first(&entry, "id") == nil { // {ID: {config: ...}}
			line, inner := entry.Line, entry.Items[0]
			entry = with(inner, "label", first(&inner, "label", "id"), "id", inner.Key)
			entry.Line = line
		}
		p := provider{at: &entry, id: str(cmp.Or(first(&entry, "id"), &entry)), label: str(first(&entry, "label")),
			settings: union(first(&entry, "config")), transform: first(&entry, "transform"), prompts: list(first(&entry, "prompts"))}
		cfg.loseOthers(cfg.file, &entry, "id", "label", "config", "transform", "prompts", "delay")
		all = append(all, p)
	}
	return all
}

func (p provider) isService() bool {
	return p.id == "http" || p.id == "https" || strings.HasPrefix(p.id, "http://") || strings.HasPrefix(p.id, "https://")
}

// name is what messages and variants call p. An address is left out, as it may hold a key.
func (p provider) name() string {
	if p.isService() || strings.Contains(strings.TrimPrefix(p.id, "file://"), "://") {
		return cmp.Or(p.label, strings.SplitN(p.id, ":", 2)[0])
	}
	return cmp.Or(p.label, wording.Clip(scrub(p.id), 80))
}

func (p provider) takes(prompt prompt) bool {
	return p.prompts == nil || slices.ContainsFunc(p.prompts, func(want strict.Node) bool {
		matches, _ := path.Match(want.Value, prompt.label)
		return matches || prompt.label == want.Value || strings.HasPrefix(prompt.label, want.Value+":")
	})
}

var shellWord = text.LazyRegexp(`"[^"]*"|'[^']*'|\S+`)

// target converts a provider, with the settings that a prompt adds to it.
func (cfg *config) target(p provider, given prompt) (strict.Node, error) {
	p.settings = merge(p.settings, given.config)
	flags, err := cfg.transformFlags(cfg.file, p.transform)
	if err != nil {
		return strict.Node{}, err
	}
	var run []string
	switch code := "file://" + strings.TrimPrefix(strings.TrimPrefix(p.id, "python:"), "file://"); {
	case p.isService():
		target, more, err := cfg.service(p, len(given.messages) > 1 || given.generates)
		if err != nil {
			return target, err
		}
		return cfg.withTransform(target, "reply", append(more, flags...))
	case p.id == "echo":
		run = append([]string{"echo"}, flags...)
	case strings.HasPrefix(p.id, "exec:"):
		run = slices.Concat([]string{"exec"}, flags, cfg.configFlag(&p.settings), []string{"--"})
		words := shellWord().FindAllString(strings.TrimPrefix(p.id, "exec:"), -1)
		for i, word := range words {
			words[i] = strings.Trim(word, `"'`)
		}
		if err := checkCommand(words); err != nil {
			return strict.Node{}, err
		}
		run = append(run, words...)
	case isCode(code):
		name, err := cfg.program(cfg.file, p.at, code, signature{})
		if err != nil {
			return strict.Node{}, err
		}
		run = slices.Concat([]string{"provider", name}, flags, cfg.configFlag(&p.settings))
	default:
		return cfg.modelTarget(p, flags)
	}
	command, err := cfg.command(run...)
	return object("command", command), err
}

func (cfg *config) modelTarget(p provider, flags []string) (strict.Node, error) {
	settings, err := cfg.inline(cfg.file, p.settings)
	if err == nil {
		settings, err = cfg.inline(cfg.file, settings) // such as a schema, in the file of a response_format
	}
	if err != nil {
		return strict.Node{}, err
	}
	m, err := cfg.model(p.at, p.id, settings)
	if err != nil {
		return strict.Node{}, err
	}
	if first(&m.own, "temperature") == nil && !refusesTemperature(p.id) {
		cfg.note("promptfoo gives many models a temperature of 0 unless told otherwise, and Assay gives none")
	}
	if strings.Contains(str(&m.extra)+str(first(&m.keys, "tools")), "{{") {
		cfg.lose(cfg.file, p.at, "the templates in the tools or settings of %s", p.name())
	}
	if m.callShape != "" {
		flags = append(flags, "--calls", m.callShape)
	}
	if str(first(first(&m.extra, "response_format"), "type")) == "json_schema" && (cfg.checksRunCode || flags != nil) {
		flags = append(flags, "--json")
	}
	return cfg.withTransform(merge(object("model", m.node()), &m.keys), "reply", flags)
}
