package importer

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/input/table"
)

// promptfooTable reads a promptfoo spreadsheet as the equivalent list of tests.
func (d *Dataset) promptfooTable(f file) (strict.Node, error) {
	special := func(name string) bool { return strings.HasPrefix(name, "__") }
	tables, notes, err := table.Reader{Known: special, Workbook: d.options.Workbook}.Read(string(f), filepath.ToSlash(string(f)))
	d.Notes = append(d.Notes, notes...)
	tests := strict.Node{Kind: strict.List}
	for _, t := range tables {
		for _, row := range t.Rows {
			tests.Items = append(tests.Items, testInRow(t.Header, row))
		}
	}
	return tests, err
}

func testInRow(header, row table.Row) strict.Node {
	var (
		test, vars, options, metadata = object(), object(), object(), object()
		assertions                    []strict.Node
		metric                        string
	)
	for _, column := range header.Cells {
		name, cell := column.Text, row.At(column.Column).Text
		key, special := strings.CutPrefix(name, "__")
		field, isMetadata := strings.CutPrefix(key, "metadata:")
		switch {
		case !special:
			vars = with(vars, name, textNode(cell))
		case cell == "":
		case strings.HasPrefix(strings.ToLower(key), "expected"):
			assertions = append(assertions, assertionInCell(cell))
		case isMetadata && strings.HasSuffix(field, "[]"):
			metadata = with(metadata, strings.TrimSuffix(field, "[]"), splitTags(cell))
		case isMetadata:
			metadata = with(metadata, field, cell)
		case key == "prefix" || key == "suffix":
			options = with(options, key, cell)
		case key == "metric":
			metric = cell
		default:
			test = with(test, key, cell)
		}
	}
	for i := range assertions {
		assertions[i] = with(assertions[i], "metric", metric)
	}
	test = with(test, "vars", &vars, "options", options, "metadata", metadata, "assert", assertions)
	test.Line = int32(row.Line)
	return test
}

var typedCell = text.LazyRegexp(`(?s)^(not-)?([a-z][a-z0-9-]*)(?:\((\d+(?:\.\d+)?)\))?(:.*)?$`)

// oneWordTypes lists the assertion types without a hyphen, which could otherwise
// be mistaken for the first word of an expected answer.
var oneWordTypes = strings.Fields(`equals contains icontains regex javascript python ruby webhook similar levenshtein latency cost
	factuality classifier moderation perplexity bleu gleu meteor guardrails pi`)

// cellThresholds are promptfoo's defaults in a table, which are not those in a config.
var cellThresholds = map[string]string{
	"similar": "0.8", "levenshtein": "0.75", "latency": "0.75", "cost": "0.75",
	"answer-relevance": "0.75", "context-faithfulness": "0.75", "context-recall": "0.75", "context-relevance": "0.75",
}

// assertionInCell reads "type: value" or "type(threshold): value". Any other text is the exact answer.
func assertionInCell(cell string) strict.Node {
	switch path, _ := splitFunction(cell); {
	case isReference(cell) && file(path).is(".py"):
		return object("type", "python", "value", cell)
	case isReference(cell) && file(path).is(runnable):
		return object("type", "javascript", "value", cell)
	case isReference(cell):
		return object("type", "equals", "value", cell)
	}
	m := typedCell().FindStringSubmatch(cell)
	if m == nil {
		return object("type", "equals", "value", cell)
	}
	kind, threshold, hasValue := m[2], m[3], m[4] != ""
	if current, old := map[string]string{"fn": "javascript", "eval": "javascript", "grade": "llm-rubric"}[kind]; old && hasValue {
		kind = current
	}
	hyphenated := strings.Contains(kind, "-") && (hasValue || threshold != "" || strings.HasPrefix(kind, "is-") || strings.HasPrefix(kind, "contains-"))
	if !hyphenated && !slices.Contains(oneWordTypes, kind) {
		return object("type", "equals", "value", cell)
	}
	threshold = cmp.Or(threshold, cellThresholds[kind])
	return object("type", m[1]+kind, "value", strings.TrimSpace(strings.TrimPrefix(m[4], ":")), "threshold", numberIn(threshold))
}

// numberIn returns the number that a cell holds, or else its text.
func numberIn(cell string) strict.Node {
	if f, err := text.ParseNumber(cell); err == nil {
		return node(f)
	}
	return node(cell)
}

var tagInCell = text.LazyRegexp(`(?:\\,|[^,])+`)

// splitTags splits a cell of metadata at each comma that is not escaped.
func splitTags(cell string) (tags []strict.Node) {
	for _, tag := range tagInCell().FindAllString(cell, -1) {
		if tag = strings.TrimSpace(tag); tag != "" {
			tags = append(tags, node(strings.ReplaceAll(tag, `\,`, ",")))
		}
	}
	return tags
}
