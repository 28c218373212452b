package importer

import (
	"regexp"
	"slices"
	"strings"

	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/input/table"
)

// promptfooTable reads a promptfoo spreadsheet as the equivalent list of tests.
func (d *Dataset) promptfooTable(f file) (strict.Node, error) {
	special := func(name string) bool { return strings.HasPrefix(name, "__") }
	tables, notes, err := table.Reader{Known: special, Workbook: d.options.Workbook}.Read(string(f), f.pos(&strict.Node{}).File)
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
			metadata = with(metadata, strings.TrimSuffix(field, "[]"), splitList(cell))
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

var typed = regexp.MustCompile(`(?s)^(not-)?([a-z][a-z0-9-]*)(?:\((\d+(?:\.\d+)?)\))?(:.*)?$`)

// oneWordTypes lists the assertion types without a hyphen, which could otherwise
// be mistaken for the first word of an expected answer.
var oneWordTypes = strings.Fields(`equals contains icontains regex javascript python ruby webhook similar levenshtein latency cost
	factuality classifier moderation perplexity bleu gleu meteor guardrails pi`)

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
	m := typed.FindStringSubmatch(cell)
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
	if kind == "similar" && threshold == "" {
		threshold = "0.8"
	}
	return object("type", m[1]+kind, "value", strings.TrimSpace(strings.TrimPrefix(m[4], ":")), "threshold", numberIn(threshold))
}

// numberIn returns the number that a cell holds, or else its text.
func numberIn(cell string) strict.Node {
	if f, err := text.ParseNumber(cell); err == nil {
		return node(f)
	}
	return node(cell)
}

var listItem = regexp.MustCompile(`\s*"[^"]*"\s*|(?:\\,|[^,])+`)

// splitList splits at each comma that is neither escaped nor in quotation marks, as promptfoo does.
func splitList(s string) (items []strict.Node) {
	for _, item := range listItem.FindAllString(s, -1) {
		if item = strings.TrimSpace(item); len(item) > 1 && item[0] == '"' && item[len(item)-1] == '"' {
			item = item[1 : len(item)-1]
		}
		if item != "" {
			items = append(items, node(strings.ReplaceAll(item, `\,`, ",")))
		}
	}
	return items
}
