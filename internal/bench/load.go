package main

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"

	"github.com/xuri/excelize/v2"
)

// load times the reading and checking of a dataset in each format.
func (b *bench) load() {
	row("assay validate", "10000 cases", "100000 cases", "ratio")
	for _, format := range []struct {
		ext   string
		write func(io.Writer, int)
	}{
		{"jsonl", func(w io.Writer, n int) { b.writeJSON(w, n, "", "\n", "\n") }},
		{"json", func(w io.Writer, n int) { b.writeJSON(w, n, "[", ",\n", "]") }},
		{"yaml", b.writeYAML},
		{"csv", func(w io.Writer, n int) { b.writeDelimited(w, n, ',') }},
		{"tsv", func(w io.Writer, n int) { b.writeDelimited(w, n, '\t') }},
		{"xlsx", b.writeWorkbook},
	} {
		var jobs []job
		for _, n := range []int{10000, 100000} {
			dir, name := filepath.Join(b.dir, "load"), fmt.Sprintf("%d.%s", n, format.ext)
			create(filepath.Join(dir, name), func(w io.Writer) { format.write(w, n) })
			jobs = append(jobs, job{dir: dir, env: []string{"ASSAY_JUDGE=openai:mock-judge"}, args: []string{b.command(), "validate", name}})
		}
		costs := b.medians(jobs...)
		row(format.ext, costs[0], costs[1], costs[1].times(costs[0]))
	}
}

func (b *bench) writeJSON(w io.Writer, n int, opening, between, closing string) {
	for s := range b.samples(n) {
		must(fmt.Fprintf(w, "%s%s", opening, must(json.Marshal(s.asCase()))))
		opening = between
	}
	must(io.WriteString(w, closing))
}

func (b *bench) writeYAML(w io.Writer, n int) {
	for s := range b.samples(n) {
		must(fmt.Fprintf(w, `- id: %s
  input: %q
  output:
    answer: %q
    passages: [%q]
  evaluators:
    - {type: contains, value: %q}
    - {type: not_contains, value: %s}
    - {type: llm_judge, prompt: Is the answer supported by the passage?}
`, s.ID, s.Question, s.Answer, s.Context, s.Contains, s.Forbidden))
	}
}

func (b *bench) rows(n int, write func(cells []string)) {
	write([]string{"id", "input", "answer", "passages", "evaluators"})
	for s := range b.samples(n) {
		write([]string{s.ID, s.Question, s.Answer, s.Context, string(must(json.Marshal(s.asCase()["evaluators"])))})
	}
}

func (b *bench) writeDelimited(w io.Writer, n int, separator rune) {
	table := csv.NewWriter(w)
	table.Comma = separator
	b.rows(n, func(cells []string) { try(table.Write(cells)) })
	table.Flush()
}

func (b *bench) writeWorkbook(w io.Writer, n int) {
	f := excelize.NewFile()
	sheet, number := must(f.NewStreamWriter("Sheet1")), 0
	b.rows(n, func(cells []string) {
		number++
		try(sheet.SetRow(fmt.Sprint("A", number), []any{cells[0], cells[1], cells[2], cells[3], cells[4]}))
	})
	try(sheet.Flush())
	try(f.Write(w))
	try(f.Close())
}
