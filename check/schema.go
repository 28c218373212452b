package check

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"example.com/assay/eval"
	"example.com/assay/internal/base/jsonval"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
)

// JSONSchema passes if the answer is JSON that satisfies schema. The "format" keyword is
// enforced. The schema must not refer to other files or to the network. A keyword that
// would be ignored is an error, unless it is an annotation or starts with x-.
func JSONSchema(schema string) eval.Evaluator {
	compiled, invalid := compileSchema(schema)
	return define("json_schema", invalid, func(s subject) (eval.Score, error) {
		answer, err := parseForSchema(s.answer())
		if err != nil {
			return s.absent(notJSON(s.answer(), err))
		}
		if err := compiled.Validate(answer); err != nil {
			found := violations(err)
			score := eval.Failed("the answer breaks the schema: %s", wording.Some(found))
			score.Misses = found[:min(len(found), 100)]
			return score, nil
		}
		return eval.Passed("the answer satisfies the schema"), nil
	}, schema)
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
		err = fmt.Errorf("the schema is not valid: %s", wording.Some(violations(bad.Err)))
	}
	if err != nil {
		return nil, err
	}
	return compiled, ignoredKeyword(root, compiled.DraftVersion, "")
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
	text.Sort(found)
	return found
}
