package importer

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"example.com/assay/internal/base/naming"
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
				content = merge(content, &strict.Node{Kind: strict.Map, Items: others(&entry, "id")})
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
			settings: merge(strict.Node{}, first(&entry, "config")), transform: first(&entry, "transform"), prompts: list(first(&entry, "prompts"))}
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
	return cmp.Or(p.label, wording.Clip(p.id, 80))
}

func (p provider) takes(prompt prompt) bool {
	return p.prompts == nil || slices.ContainsFunc(p.prompts, func(want strict.Node) bool {
		matches, _ := path.Match(want.Value, prompt.label)
		return matches || prompt.label == want.Value || strings.HasPrefix(prompt.label, want.Value+":")
	})
}

var shellWord = text.LazyRegexp(`"[^"]*"|'[^']*'|\S+`)

// target converts a provider, with the settings that a prompt adds to it.
func (cfg *config) target(p provider, with prompt) (strict.Node, error) {
	p.settings = merge(p.settings, with.config)
	flags, err := cfg.transformFlags(cfg.file, p.transform)
	if err != nil {
		return strict.Node{}, err
	}
	var run []string
	switch code := "file://" + strings.TrimPrefix(strings.TrimPrefix(p.id, "python:"), "file://"); {
	case p.isService():
		target, more, err := cfg.service(p, len(with.messages) > 1 || with.generates)
		return cfg.withReply(target, append(more, flags...), err)
	case p.id == "echo":
		run = append([]string{"echo"}, flags...)
	case strings.HasPrefix(p.id, "exec:"):
		run = slices.Concat([]string{"exec"}, flags, cfg.configFlag(&p.settings), []string{"--"})
		for _, word := range shellWord().FindAllString(strings.TrimPrefix(p.id, "exec:"), -1) {
			run = append(run, strings.Trim(word, `"'`))
		}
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
	return cfg.withReply(merge(object("model", m.node()), &m.keys), flags, nil)
}

// withReply returns target with a transform that gives its replies promptfoo's shape, if flags ask for any.
func (cfg *config) withReply(target strict.Node, flags []string, err error) (strict.Node, error) {
	if flags == nil || err != nil {
		return target, err
	}
	command, err := cfg.command(append([]string{"reply"}, flags...)...)
	return with(target, "transform", command), err
}

// offeredTools returns the tools of the first provider that has any.
func (cfg *config) offeredTools() []strict.Node {
	for _, p := range cfg.providers {
		settings, _ := cfg.inline(cfg.file, p.settings)
		if m := (&model{config: cfg, protocol: "openai", settings: settings}); m.tools() == nil && m.callShape != "" {
			return list(first(&m.keys, "tools"))
		}
	}
	return nil
}

// A pairing is a provider with one of the prompts.
type pairing struct {
	provider
	prompt prompt
	target strict.Node
}

// pairings converts each provider with each prompt that it takes.
func (cfg *config) pairings() (all []pairing) {
	prompts := cfg.prompts
	if prompts == nil {
		prompts = []prompt{{}}
	} else if cfg.inlined && len(prompts) > 1 {
		prompts = []prompt{{generates: true}}
	}
	for _, p := range cfg.providers {
		from := len(all)
		var err error
		if cfg.inlined && len(cfg.prompts) > 1 && (p.prompts != nil || slices.ContainsFunc(cfg.prompts, func(p prompt) bool { return p.config != nil })) {
			cfg.lose(cfg.file, p.at, "which prompts %s takes, or their settings", p.name())
			p.prompts = nil
		}
		for _, prompt := range prompts {
			if !p.takes(prompt) {
				continue
			}
			var target strict.Node
			if target, err = cfg.target(p, prompt); err == nil {
				all = append(all, pairing{p, prompt, target})
			}
		}
		if len(all) == from || err != nil {
			cfg.lose(cfg.file, p.at, "the provider %s: %v", p.name(), cmp.Or(err, errors.New("it takes none of the prompts")))
		}
	}
	return all
}

// setTargets makes the first pairing the target, and gives the header a variant for each if there are several.
func (cfg *config) setTargets(all []pairing) {
	for i, p := range all {
		if cfg.prompts == nil {
			continue
		}
		keys, err := cfg.promptKeys(p.prompt, p.provider)
		if err != nil {
			cfg.lose(cfg.file, p.at, "the prompt %s: %v", p.prompt.label, err)
		}
		all[i].target = merge(p.target, &keys)
	}
	if len(all) == 1 {
		cfg.set("target", all[0].target)
		return
	}
	base := all[0].target
	if slices.ContainsFunc(all, func(p pairing) bool { return inherits(base, p.target) }) {
		base = object()
	}
	variants, taken := object(), map[string]int{}
	for _, p := range all {
		name := variantName(p, all)
		if taken[naming.Key(name)]++; taken[naming.Key(name)] > 1 {
			name = fmt.Sprint(name, "-", taken[naming.Key(name)])
		}
		variants = with(variants, name, new(differences(base, p.target)))
	}
	cfg.set("target", base)
	cfg.set("variants", variants)
	cfg.note("only the first variant, %s, is gated, where promptfoo gates every provider and prompt; the others are compared with it", variants.Items[0].Key)
}

// kindOf returns the key that says what kind of app a target is.
func kindOf(target strict.Node) string { return target.Items[0].Key }

// inherits reports whether, as a variant of base, target would be given a key that it does not have.
func inherits(base, target strict.Node) bool {
	lacks := func(base, n *strict.Node) bool {
		return slices.ContainsFunc(members(base), func(item strict.Node) bool {
			return n.Get(item.Key) == nil && item.Key != "model" && !slices.Contains([]string{"prompt", "messages", "prompt_command"}, item.Key)
		})
	}
	kind := kindOf(base)
	provider := func(n strict.Node) string {
		return naming.Provider(str(cmp.Or(first(n.Get(kind), "model"), n.Get(kind))))
	}
	return kind == kindOf(target) && (lacks(&base, &target) || (kind != "model" || provider(base) == provider(target)) && lacks(base.Get(kind), target.Get(kind)))
}

// differences returns the keys that make target a variant of base.
func differences(base, target strict.Node) strict.Node {
	if len(base.Items) > 0 && kindOf(base) == kindOf(target) {
		target.Items = slices.DeleteFunc(slices.Clone(target.Items), func(item strict.Node) bool { return str(base.Get(item.Key)) == str(&item) })
	}
	return target
}

var notInVariantName = text.LazyRegexp(`[^\pL\pN.]+`)

// variantName names a pairing by whatever tells it from the others.
func variantName(p pairing, all []pairing) string {
	var parts []string
	if slices.ContainsFunc(all, func(other pairing) bool { return other.at != p.at }) {
		name := p.name()
		if m := modelID().FindStringSubmatch(name); m != nil && p.label == "" {
			name = path.Base(m[3])
		}
		parts = append(parts, name)
	}
	if parts == nil || slices.ContainsFunc(all, func(other pairing) bool { return other.at == p.at && other.prompt.label != p.prompt.label }) {
		parts = append(parts, p.prompt.label)
	}
	return cmp.Or(strings.Trim(notInVariantName().ReplaceAllString(strings.ToLower(wording.Clip(strings.Join(parts, "-"), 70)), "-"), "-."), "variant")
}

// useGrader makes n the header's judge or embeddings, which key names. A suite has one of each.
func (cfg *config) useGrader(key string, n *strict.Node) error {
	if typed := first(n, "text", "embedding", "classification"); typed != nil {
		n = first(n, map[string]string{"judge": "text", "embeddings": "embedding"}[key])
	}
	if n == nil || (key == "embeddings") != strings.Contains(str(n), "embed") && !isReference(n.Value) {
		return nil // it is for the other kind of check
	}
	identity := key + str(n)
	if err, done := cfg.graders[identity]; done {
		return err
	}
	err := errors.New("it names no model")
	for _, p := range cfg.providersIn(n, 0) {
		var m *model
		if m, err = cfg.model(p.at, p.id, p.settings); err != nil {
			err = fmt.Errorf("its grader %s: %w", p.name(), err)
			continue
		}
		m.extra.Items = others(&m.extra, "response_format") // the judge asks for its own
		m.own = with(strict.Node{Items: others(&m.own, "extra")}, "extra", m.extra)
		switch have := first(&strict.Node{Kind: strict.Map, Items: cfg.header}, key); {
		case key == "embeddings" && m.protocol != "openai" && !strings.HasPrefix(str(m.own.Get("model")), "gemini:"):
			err = fmt.Errorf("its grader %s: Assay takes embeddings from OpenAI's and Gemini's APIs", p.name())
		case have == nil:
			cfg.set(key, m.own)
		case str(have) != str(&m.own):
			err = fmt.Errorf("its grader %s: the suite has another as its %s, and can have only one", p.name(), key)
		}
	}
	cfg.graders[identity] = err
	return err
}
