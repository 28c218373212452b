package check

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"example.com/assay/eval"
	"example.com/assay/internal/jsonval"
	"example.com/assay/internal/text"
)

// IsJSON passes if the whole answer is one JSON value. A code fence around it fails.
func IsJSON() eval.Evaluator {
	return define("is_json", nil, func(_ eval.Case, out eval.Output) (eval.Score, error) {
		if _, err := jsonval.Parse([]byte(out.Answer)); err != nil {
			return notJSON(out.Answer, err), nil
		}
		return eval.Passed("the answer is JSON"), nil
	})
}

func notJSON(answer string, err error) eval.Score {
	return eval.Failed("the answer is %v; it is %s", err, text.Quote(answer))
}

// EqualsJSON passes if the answer is the same JSON value as want: the order of
// keys does not matter, and 2 equals 2.0 but not "2". An empty want means the
// case's Expected.
func EqualsJSON(want string) eval.Evaluator {
	e := against("equals", want, nil, func(want, answer string) (eval.Score, error) {
		wanted, err := parseWanted(want)
		if err != nil {
			return eval.Score{}, err
		}
		got, err := jsonval.Parse([]byte(answer))
		switch {
		case err != nil:
			return notJSON(answer, err), nil
		case !reflect.DeepEqual(wanted, got):
			return differs(wanted, got), nil
		}
		return eval.Passed("the answer equals %s", text.Clip(want, 200)), nil
	})
	validate := e.Validate
	e.Validate = func(c eval.Case) error {
		_, err := parseWanted(cmp.Or(want, c.Expected))
		return cmp.Or(validate(c), err)
	}
	return e
}

func parseWanted(want string) (any, error) {
	v, err := jsonval.Parse([]byte(want))
	if err != nil {
		return nil, fmt.Errorf("the expected value %s is %w", text.Quote(want), err)
	}
	return v, nil
}

// JSONPath passes if the answer is JSON whose value at path, such as
// $.items[0].name, equals want, which is JSON too. With an empty want, any value
// there passes.
func JSONPath(path, want string) eval.Evaluator {
	steps, invalid := jsonval.ParsePath(path)
	var wanted any
	if invalid == nil && want != "" {
		wanted, invalid = parseWanted(want)
	}
	return define("json_path", invalid, func(_ eval.Case, out eval.Output) (eval.Score, error) {
		root, err := jsonval.Parse([]byte(out.Answer))
		if err != nil {
			return notJSON(out.Answer, err), nil
		}
		got, ok := steps.Get(root)
		if !ok {
			return eval.Failed("the answer has nothing at %s; it is %s", path, text.Quote(out.Answer)), nil
		}
		shown := text.Clip(jsonval.String(got), 200)
		if want != "" && !reflect.DeepEqual(wanted, got) {
			return eval.Failed("%s is %s, want %s", path, shown, text.Clip(want, 200)), nil
		}
		return eval.Passed("%s is %s", path, shown), nil
	})
}

// JSONSchema passes if the answer is JSON that satisfies schema. Formats are
// checked. The schema cannot refer to other files or to the network.
func JSONSchema(schema string) eval.Evaluator {
	compiled, invalid := compileSchema(schema)
	return define("json_schema", invalid, func(_ eval.Case, out eval.Output) (eval.Score, error) {
		answer, err := parseForSchema(out.Answer)
		if err != nil {
			return notJSON(out.Answer, err), nil
		}
		if err := compiled.Validate(answer); err != nil {
			found := violations(err)
			s := eval.Failed("the answer breaks the schema: %s", text.Some(found))
			s.Misses = found[:min(len(found), 100)]
			return s, nil
		}
		return eval.Passed("the answer satisfies the schema"), nil
	})
}

func parseForSchema(data string) (any, error) {
	return jsonval.ParseWith([]byte(data), func(n jsonval.Number) any { return json.Number(n) })
}

func compileSchema(schema string) (*jsonschema.Schema, error) {
	root, err := parseForSchema(schema)
	if err != nil {
		return nil, fmt.Errorf("the schema is %w", err)
	}
	const name = "assay:///schema.json"
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{})
	compiler.AssertFormat()
	if err := compiler.AddResource(name, root); err != nil {
		return nil, err
	}
	compiled, err := compiler.Compile(name)
	if bad, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		err = fmt.Errorf("the schema is not valid: %s", text.Some(violations(bad.Err)))
	}
	return compiled, err
}

// violations lists the innermost causes of err, in an order that does not vary.
func violations(err error) (found []string) {
	e, ok := errors.AsType[*jsonschema.ValidationError](err)
	if !ok || len(e.Causes) == 0 {
		return []string{strings.TrimPrefix(err.Error(), "at '': ")}
	}
	for _, cause := range e.Causes {
		found = append(found, violations(cause)...)
	}
	slices.Sort(found)
	return found
}
