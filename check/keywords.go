package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/base/text"
)

// The keywords of JSON Schema, by what they hold.
var (
	holdSchemas = strings.Fields(`additionalItems additionalProperties allOf anyOf contains contentSchema else if items not oneOf
		prefixItems propertyNames then unevaluatedItems unevaluatedProperties`)
	holdSchemasByName = strings.Fields(`$defs definitions dependencies dependentSchemas patternProperties properties`)
	holdRules         = strings.Fields(`$dynamicRef $recursiveRef $ref const dependentRequired enum exclusiveMaximum exclusiveMinimum format
		maxContains maximum maxItems maxLength maxProperties minContains minimum minItems minLength minProperties multipleOf pattern required
		type uniqueItems`)
	// Annotations. Those after writeOnly are extensions from OpenAPI, Gemini and editors.
	holdNotes = strings.Fields(`$anchor $comment $dynamicAnchor $id $recursiveAnchor $schema $vocabulary contentEncoding contentMediaType
		default deprecated description examples id readOnly title writeOnly
		discriminator enumNames errorMessage example externalDocs markdownDescription nullable propertyOrdering xml`)
)

// keywords are those that take part in validation.
var keywords = slices.Concat(holdSchemas, holdSchemasByName, holdRules)

// drafts holds the first and last draft that support a keyword, for keywords that
// not all drafts have.
var drafts = map[string][2]int{
	"const": {6, 2020}, "contains": {6, 2020}, "propertyNames": {6, 2020},
	"if": {7, 2020}, "then": {7, 2020}, "else": {7, 2020},
	"dependentRequired": {2019, 2020}, "dependentSchemas": {2019, 2020}, "maxContains": {2019, 2020}, "minContains": {2019, 2020},
	"unevaluatedItems": {2019, 2020}, "unevaluatedProperties": {2019, 2020},
	"prefixItems": {2020, 2020}, "$dynamicRef": {2020, 2020}, "$recursiveRef": {2019, 2019}, "additionalItems": {4, 2019},
}

var formats = strings.Fields(`date date-time duration email hostname ipv4 ipv6 iri iri-reference json-pointer period regex
	relative-json-pointer semver time uri uri-reference uri-template uuid`)

// ignoredKeyword returns an error for the first keyword in schema that validation
// would silently ignore, as the standard requires. at is the path to schema.
func ignoredKeyword(schema any, draft int, at string) (err error) {
	if list, ok := schema.([]any); ok {
		for i, item := range list {
			err = cmp.Or(err, ignoredKeyword(item, draft, fmt.Sprintf("%s/%d", at, i)))
		}
	}
	object, _ := schema.(map[string]any)
	for _, key := range text.SortedKeys(object) {
		if why := whyIgnored(object, key, draft); why != "" {
			return fmt.Errorf("the schema's %s/%s would be ignored; %s", at, key, why)
		}
		if slices.Contains(holdSchemas, key) {
			err = cmp.Or(err, ignoredKeyword(object[key], draft, at+"/"+key))
		} else if named, ok := object[key].(map[string]any); ok && slices.Contains(holdSchemasByName, key) {
			for _, name := range text.SortedKeys(named) {
				err = cmp.Or(err, ignoredKeyword(named[name], draft, at+"/"+key+"/"+name))
			}
		}
	}
	return err
}

// whyIgnored says why a keyword would be ignored and how to fix that. It returns
// "" if the keyword takes effect or is an annotation.
func whyIgnored(schema map[string]any, key string, draft int) string {
	span, dated := drafts[key]
	format, _ := schema[key].(string)
	switch {
	case slices.Contains(holdNotes, key), strings.HasPrefix(key, "x-"), key == "$defs", key == "definitions":
	case !slices.Contains(keywords, key):
		return unknownKeyword(schema, key)
	case dated && (draft < span[0] || draft > span[1]):
		return "its draft does not have that keyword; change $schema"
	case draft < 2019 && key != "$ref" && schema["$ref"] != nil:
		return "its draft reads nothing beside $ref; put the two under allOf"
	case (key == "then" || key == "else") && schema["if"] == nil:
		return `it needs an "if" beside it`
	case key == "format" && !slices.Contains(formats, format):
		if near := misspeltFormat(format); near != "" {
			return fmt.Sprintf("did you mean %q?", near)
		}
	}
	return ""
}

func unknownKeyword(schema map[string]any, key string) string {
	for _, wrapper := range []string{"schema", "json_schema", "parameters", "input_schema"} {
		if _, wraps := schema[wrapper].(map[string]any); wraps {
			return fmt.Sprintf("this is a provider's wrapper, so give only what is under %q", wrapper)
		}
	}
	if near := naming.Nearest(key, keywords); near != "" {
		return fmt.Sprintf("did you mean %q?", near)
	}
	return `it is no keyword, so put a field under "properties", or start a note's name with x-`
}

// misspeltFormat returns the known format that is one edit from format, or "".
// Other unknown formats are allowed, as generators add some as annotations, such
// as int32 and uuid4.
func misspeltFormat(format string) string {
	for _, known := range formats {
		if _, near := naming.Distance(naming.Key(format), naming.Key(known), 1); near && !strings.HasPrefix(format, "uuid") {
			return known
		}
	}
	return ""
}
