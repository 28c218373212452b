package dataset

import (
	"maps"
	"reflect"
	"strings"

	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/base/strict"
	"example.com/assay/llm"
)

// Variants maps each variant's name to the keys of the target that it overrides.
type Variants map[string]Target

// A Variant is one entry of a header's [Variants].
type Variant struct {
	Name string
	Pos  strict.Pos
	over Target
	keys *strict.Node // as written, which tells a key that is false or empty from one that is absent
}

// VariantList returns the suite's variants, in the order in which they were written.
func (s *Set) VariantList() (list []Variant) {
	if s.Variants == nil {
		return nil
	}
	origin := s.origins["variants"]
	for i := range origin.node.Items {
		n := &origin.node.Items[i]
		v := Variant{Name: n.Key, Pos: strict.Pos{File: origin.pos.File, Line: int(n.Line)}, over: (*s.Variants)[n.Key], keys: n}
		v.over.Pos = v.Pos
		list = append(list, v)
	}
	return list
}

// Changes reports whether the variant overrides anything.
func (v Variant) Changes() bool { return len(v.keys.Items) > 0 || v.keys.Scalar() }

// Of returns base, which may be nil, with the variant's keys in place of its own.
func (v Variant) Of(base *Target) *Target {
	over := v.over
	switch {
	case !v.Changes():
		return base
	case base == nil, over.Type != "", over.Command != nil && base.Command == nil, over.HTTP != nil && base.HTTP == nil, over.Model != nil && base.Model == nil:
		return &over // another kind of app, to which none of base's keys apply
	}
	t := *base
	if v.keys.Has("prompt", "messages", "prompt_command") { // a prompt in any form replaces base's
		t.Prompt, t.Messages, t.PromptCommand = "", nil, nil
	}
	overlay(&t, &over, v.keys)
	if t.Pos = over.Pos; over.Command != nil || over.Start != nil {
		t.Dir = over.Dir
	}
	if base.Env != nil && over.Env != nil {
		t.Env = maps.Clone(base.Env)
		maps.Copy(t.Env, over.Env)
	}
	if over.HTTP != nil {
		t.HTTP = new(*base.HTTP)
		if overlay(t.HTTP, over.HTTP, v.keys.At("http")); originOf(base.HTTP.URL) != originOf(over.HTTP.URL) {
			t.HTTP.Headers = over.HTTP.Headers // one host's credentials are not for another
		}
	}
	if over.Model != nil && sameServer(base.Model, over.Model) {
		t.Model = new(*base.Model)
		overlay(t.Model, over.Model, v.keys.At("model"))
	}
	return &t
}

// originOf returns a URL up to its path. The URL may hold variables, so it is not parsed.
func originOf(url string) string {
	parts := strings.SplitN(url, "/", 4)
	return strings.Join(parts[:min(len(parts), 3)], "/")
}

// sameServer reports whether over is to be called where base is, and so keeps its key and its other settings.
func sameServer(base, over *llm.Config) bool {
	return naming.Provider(base.Model) == naming.Provider(over.Model) && (over.BaseURL == "" || over.BaseURL == base.BaseURL)
}

// overlay copies to dst those fields of src that n, which src was decoded from, sets.
func overlay[T any](dst, src *T, n *strict.Node) {
	fields := strict.FieldsOf(reflect.TypeFor[T]())
	for _, f := range fields.List {
		if n.Has(f.Key) || f.Shorthand && n.Scalar() {
			reflect.ValueOf(dst).Elem().FieldByIndex(f.Index).Set(reflect.ValueOf(src).Elem().FieldByIndex(f.Index))
		}
	}
}
