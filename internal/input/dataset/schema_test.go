package dataset

import (
	"bytes"
	"encoding/json"
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/sebdah/goldie/v2"

	"example.com/assay/eval"
	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/testkit"
	"example.com/assay/policy"
)

// TestSchemas holds the shipped JSON Schemas to the types that the loader
// decodes into, and under -update writes them.
func TestSchemas(t *testing.T) {
	golden := goldie.New(t, goldie.WithFixtureDir("../../../cmd/assay/schemas"), goldie.WithNameSuffix(".schema.json"))
	for name, root := range map[string]func(*generator) object{
		"policy": func(g *generator) object {
			schema := g.fields(reflect.TypeFor[policy.Policy]())
			maps.Copy(schema["properties"].(object), g.fields(reflect.TypeFor[policyModels]())["properties"].(object))
			return schema
		},
		"dataset": func(g *generator) object {
			cases, isCase := g.of(reflect.TypeFor[[]eval.Case]()), []object{{"type": "array"}}
			for _, key := range caseKeys {
				isCase = append(isCase, object{"required": []string{key}})
			}
			return object{"if": object{"anyOf": isCase}, "then": cases, "else": g.of(reflect.TypeFor[header]())}
		},
	} {
		g := newGenerator(t, name == "dataset")
		schema := root(g)
		schema["$schema"], schema["title"], schema["definitions"] = "http://json-schema.org/draft-07/schema#", "Assay "+name, g.definitions
		var b bytes.Buffer
		enc := json.NewEncoder(&b)
		enc.SetEscapeHTML(false)
		enc.SetIndent("", "  ")
		testkit.Must(t, enc.Encode(schema))
		golden.Assert(t, name, b.Bytes())
	}
}

type object = map[string]any

type generator struct {
	includes    bool
	definitions object
	comments    map[string]string   // by type and field
	constants   map[string][]string // by type
}

// newGenerator reads from the source what reflection does not have.
func newGenerator(t *testing.T, includes bool) *generator {
	g := &generator{includes, object{}, map[string]string{}, map[string][]string{}}
	for _, dir := range []string{".", "../../../eval", "../../../llm", "../../../policy"} {
		paths, _ := filepath.Glob(dir + "/*.go")
		for _, path := range paths {
			file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
			testkit.Must(t, err)
			for n := range ast.Preorder(file) {
				g.learn(file.Name.Name+".", n)
			}
		}
	}
	return g
}

func (g *generator) learn(pkg string, n ast.Node) {
	switch n := n.(type) {
	case *ast.TypeSpec:
		if s, ok := n.Type.(*ast.StructType); ok {
			for _, field := range s.Fields.List {
				for _, name := range field.Names {
					g.comments[pkg+n.Name.Name+"."+name.Name] = strings.Join(strings.Fields(field.Doc.Text()), " ")
				}
			}
		}
	case *ast.ValueSpec:
		if kind, ok := n.Type.(*ast.Ident); ok && len(n.Values) == 1 {
			if literal, ok := n.Values[0].(*ast.BasicLit); ok && literal.Kind == token.STRING {
				value, _ := strconv.Unquote(literal.Value)
				g.constants[pkg+kind.Name] = append(g.constants[pkg+kind.Name], value)
			}
		}
	}
}

func (g *generator) define(name string, build func() object) object {
	if g.definitions[name] == nil {
		g.definitions[name] = true // for a type that refers to itself
		g.definitions[name] = build()
	}
	return object{"$ref": "#/definitions/" + name}
}

// either allows the content of a file in place of the choices.
func (g *generator) either(choices ...object) object {
	if g.includes {
		choices = append(choices, g.define("include", func() object {
			path := object{"type": "string", "description": "A file that holds the value, from this file's folder."}
			return object{"type": "object", "properties": object{strict.IncludeKey: path}, "required": []string{strict.IncludeKey}, "additionalProperties": false}
		}))
	}
	if len(choices) == 1 {
		return choices[0]
	}
	return object{"anyOf": choices}
}

func (g *generator) of(t reflect.Type) object {
	switch t = strict.Deref(t); t {
	case reflect.TypeFor[strict.Node](), reflect.TypeFor[json.RawMessage](), reflect.TypeFor[eval.Transcript]():
		return object{}
	case reflect.TypeFor[time.Duration]():
		return object{"type": "string", "pattern": `^([0-9.]+(ns|us|ms|s|m|h))+$`}
	case reflect.TypeFor[eval.Quorum]():
		return object{"anyOf": []object{{"enum": []string{"all", "any"}}, {"type": "integer", "minimum": 1}}}
	case reflect.TypeFor[eval.Evaluator]():
		return g.define("evaluator", g.evaluator)
	case reflect.TypeFor[entry]():
		return object{"anyOf": []object{g.of(reflect.TypeFor[eval.Case]()), g.of(reflect.TypeFor[source]())}}
	}
	switch t.Kind() {
	case reflect.String:
		if words := g.constants[t.String()]; words != nil {
			return object{"enum": words}
		}
		return g.define("text", func() object { return g.either(object{"type": []string{"string", "number", "boolean"}}) })
	case reflect.Interface:
		return object{}
	case reflect.Bool:
		return object{"type": "boolean"}
	case reflect.Int:
		return object{"type": "integer"}
	case reflect.Float64:
		return object{"type": "number"}
	case reflect.Array:
		return object{"type": "array", "items": g.of(t.Elem()), "minItems": t.Len(), "maxItems": t.Len()}
	case reflect.Slice:
		return object{"anyOf": []object{{"type": "array", "items": g.of(t.Elem())}, g.of(t.Elem())}}
	case reflect.Map:
		return object{"type": "object", "additionalProperties": g.of(t.Elem())}
	}
	return g.define(t.String(), func() object {
		choices := []object{g.fields(t)}
		for _, f := range strict.FieldsOf(t).List {
			if f.Shorthand {
				choices = append(choices, object{"allOf": []object{{"type": []string{"string", "number", "boolean"}}, g.field(f)}})
			}
		}
		return g.either(choices...)
	})
}

func (g *generator) field(f *strict.Field) object {
	switch {
	case f.Enum != nil:
		return object{"enum": f.Enum}
	case f.JSONText && f.Type.Kind() == reflect.Map:
		return object{"type": "object"}
	case f.JSONText:
		return object{}
	}
	return g.of(f.Type)
}

// fields describes a mapping that has the keys of all the structs.
func (g *generator) fields(structs ...reflect.Type) object {
	properties, required := object{}, []object{}
	for _, t := range structs {
		for _, f := range strict.FieldsOf(t).List {
			property := g.field(f)
			owner := t
			if len(f.Index) > 1 { // it is in an embedded struct
				owner = t.FieldByIndex(f.Index[:len(f.Index)-1]).Type
			}
			if comment := g.comments[owner.String()+"."+f.Name]; comment != "" {
				comment = strings.NewReplacer("[", "", "]", "").Replace(strings.Replace(comment, f.Name, f.Key, 1))
				property = object{"description": comment, "allOf": []object{property}}
			}
			var spellings []object
			for _, key := range append([]string{f.Key}, f.Aliases...) {
				properties[key], spellings = property, append(spellings, object{"required": []string{key}})
			}
			if f.Required {
				required = append(required, object{"anyOf": spellings})
			}
		}
	}
	schema := object{"type": "object", "properties": properties, "additionalProperties": false}
	if len(required) > 0 {
		schema["allOf"] = required
	}
	return schema
}

// evaluator asks each type what it would decode. Any other type may be the user's own.
func (g *generator) evaluator() object {
	types := builtinTypes("")
	names := slices.Sorted(maps.Keys(types))
	var each []object
	for _, name := range names {
		_, _ = types[name](func(options any) error {
			each = append(each, object{
				"if":   object{"properties": object{"type": object{"const": name}}, "required": []string{"type"}},
				"then": g.fields(reflect.TypeFor[common](), reflect.TypeOf(options).Elem()),
			})
			return errors.ErrUnsupported
		})
	}
	kind := object{"anyOf": []object{{"enum": names}, {"type": "string"}}}
	return g.either(object{"type": "object", "required": []string{"type"}, "properties": object{"type": kind}, "allOf": each})
}
