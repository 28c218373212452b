package dataset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"example.com/assay/check"
	"example.com/assay/eval"
	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/wording"
)

// A Type builds an evaluator from its entry in a dataset. decode fills a
// pointer to a struct with the entry's options.
type Type = func(decode func(options any) error) (eval.Evaluator, error)

// Unchecked is a [Type] that accepts any options and cannot be run. assay validate
// uses it in place of a type that is defined in Go.
func Unchecked(decode func(any) error) (eval.Evaluator, error) {
	return alwaysInvalid("this type is defined in Go"), decode(anyOptions{})
}

// alwaysInvalid returns an evaluator that fails to run, with the given reason.
func alwaysInvalid(why string) eval.Evaluator {
	return eval.Evaluator{Run: func(context.Context, eval.Case, eval.Output) (eval.Score, error) {
		return eval.Score{}, errors.New(why)
	}}
}

type anyOptions struct{}

// types holds the evaluator types of a suite by name.
type types map[string]Type

func typeTable(dir string, own map[string]Type) types {
	table := builtinTypes(dir)
	for name, t := range own {
		replaced, _ := table.find(name)
		delete(table, replaced)
		table[name] = t
	}
	return table
}

// find looks up a type, comparing names by [naming.Key]. It also returns the
// type's declared name.
func (ts types) find(name string) (string, Type) {
	if t, ok := ts[name]; ok {
		return name, t
	}
	for proper, t := range ts {
		if naming.Key(proper) == naming.Key(name) {
			return proper, t
		}
	}
	return "", nil
}

// common holds the keys that an evaluator of any type can have.
type common struct {
	Name     string        `json:"name"`
	Type     string        `json:"type"`
	Severity eval.Severity `json:"severity"`
	Not      bool          `json:"not"`
	Weight   *float64      `json:"weight"`
	Required bool          `json:"required"`
	// Transform is a program that reads the case and the output, and prints the output to grade.
	Transform []string `json:"transform"`
}

// errReported is what decode returns to a [Type] when the decoder has already
// recorded the details.
var errReported = errors.New("its options are not valid")

// evaluators decodes the evaluators for one decoder. Cases often repeat an
// evaluator, so it caches those that it has built.
type evaluators struct {
	*strict.Decoder
	types types
	dir   string // where transforms run
	built map[string]eval.Evaluator
	key   []byte
}

const maxBuilt = 256

func (d *evaluators) decode(n *strict.Node) eval.Evaluator {
	pos, mistakes := d.Pos(n), len(d.Errors())
	d.key = n.AppendIdentity(append(d.key[:0], pos.File...))
	e, ok := d.built[string(d.key)]
	switch {
	case ok:
	case len(d.built) >= maxBuilt:
		e = d.build(n)
	default:
		key := string(d.key) // any evaluator inside this one is about to change d.key
		// A composite is not cached, as its children carry their own line numbers.
		if e = d.build(n); len(d.Errors()) == mistakes && e.Children == nil {
			d.built[key] = e
		}
	}
	return located(e, pos)
}

func (d *evaluators) build(n *strict.Node) eval.Evaluator {
	kind := n.Get("type")
	if kind == nil || !kind.Scalar() {
		d.Errorf(n, "an evaluator needs a type, as in {type: contains, value: hello}")
		return eval.Evaluator{}
	}
	name, build := d.types.find(kind.Value)
	if build == nil {
		d.Errorf(kind, "unknown evaluator type %s; %s", wording.Quote(kind.Value), naming.Suggest(kind.Value, slices.Collect(maps.Keys(d.types))))
		return eval.Evaluator{}
	}
	var c common
	decoded := false
	e, err := build(func(options any) error {
		if decoded = true; options == (anyOptions{}) {
			return nil
		}
		if v := reflect.ValueOf(options); v.Kind() != reflect.Pointer || v.Elem().Kind() != reflect.Struct {
			return fmt.Errorf("decode needs a pointer to a struct, not %T", options)
		}
		if !d.Decode(n, &c, options) {
			return errReported
		}
		if o, ok := options.(negatable); ok && c.Not {
			o.checkNegated(d.Decoder, n)
		}
		return nil
	})
	if !decoded {
		d.Decode(n, &c)
	}
	if err != nil && !errors.Is(err, errReported) {
		d.Errorf(n, "%s: %w", name, err)
	}
	e.Type, e.Name, e.Severity = name, cmp.Or(c.Name, e.Name), cmp.Or(c.Severity, e.Severity)
	e.Weight, e.Required = cmp.Or(c.Weight, e.Weight), c.Required || e.Required
	if c.Weight != nil && *c.Weight < 0 {
		d.Errorf(n.At("weight"), "the weight is %v; want 0 or more", *c.Weight)
	}
	if c.Not {
		e = check.Not(e)
	}
	if c.Transform != nil {
		e = check.Transformed(e, d.dir, c.Transform...)
	}
	return e
}

// located makes e's validation errors point at e's own line, and not at its case.
func located(e eval.Evaluator, pos strict.Pos) eval.Evaluator {
	if validate, name := e.Validate, e.String(); validate != nil {
		e.Validate = func(c eval.Case) error {
			err := validate(c)
			if _, placed := errors.AsType[*strict.Error](err); err == nil || placed {
				return err
			}
			return pos.Errorf("%s: %w", name, err)
		}
	}
	return e
}
