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
	if len(prompts)*len(cfg.providers) > maxVariants {
		cfg.tooLarge = true
		return nil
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
				all = append(all, pairing{p, prompt, with(target, "timeout", cfg.timeout)})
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
	cfg.set("gate_all_variants", true) // as promptfoo does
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
