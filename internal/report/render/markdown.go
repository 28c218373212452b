package render

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"

	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/report"
)

// maxMarkdown leaves room within the 65,536 characters of a GitHub comment.
const maxMarkdown = 60_000

// Markdown writes a summary for a pull request. What does not fit is left out,
// the least pressing first, and the page says so.
func Markdown(w io.Writer, r *report.Report) error {
	suites := slices.Clone(r.Suites)
	slices.SortStableFunc(suites, func(a, b *report.Suite) int { return redFirst(a) - redFirst(b) })
	var causes, details, folded []string
	for _, s := range suites {
		if s.Variant.Compared() && !s.Verdict.Red() { // the grid has what there is to say
			continue
		}
		name := inline(title(r, s))
		causes, folded = append(causes, markdownCause(name, s)), append(folded, markdownFigures(name, s))
		changed := answerLists(s)
		for _, l := range changed { // each within a share of the page, so that the failures still fit
			details = append(details, within(maxMarkdown/2/len(changed)/len(suites), markdownList(name, l))...)
		}
		for _, l := range lists(s) {
			if l.minor && !s.Verdict.Red() {
				folded = append(folded, markdownFolded(name, l))
			} else {
				details = append(details, markdownList(name, l)...)
			}
		}
	}
	for _, g := range r.Grids {
		causes = append(causes, markdownGrid(g))
	}
	var b bytes.Buffer
	fmt.Fprintf(&b, "## %s Assay: %s\n\n", mark(r.Verdict), label(r.Verdict, false))
	if len(suites) != 1 {
		fmt.Fprintf(&b, "**Why:** %s\n\n", inline(wording.Clip(r.Reason, 1000)))
	}
	cut := false
	for _, block := range slices.Concat(causes, details, folded) {
		if cut = cut || b.Len()+len(block) > maxMarkdown; !cut {
			b.WriteString(block)
		}
	}
	if cut {
		b.WriteString("The rest does not fit here. It is in `evaluation.json` and the HTML report.\n\n")
	}
	_, err := b.WriteTo(w)
	return err
}

// within returns the first block, and as many more as fit in size bytes.
func within(size int, blocks []string) []string {
	for i, block := range blocks {
		if size -= len(block); size < 0 && i > 0 && i < len(blocks)-1 {
			return append(blocks[:i:i], "The others are in `evaluation.json` and the HTML report.\n\n")
		}
	}
	return blocks
}

func redFirst(s *report.Suite) int {
	if s.Verdict.Red() {
		return 0
	}
	return 1
}

func mark(v report.Verdict) string {
	switch {
	case v.Red():
		return "❌"
	case v == report.Partial:
		return "⏳"
	}
	return "✅"
}

func markdownCause(name string, s *report.Suite) string {
	var b strings.Builder
	fmt.Fprintf(&b, "### %s %s\n\n", mark(s.Verdict), name)
	failed := failedGates(s)
	for _, g := range failed[:min(len(failed), maxRows)] {
		first, _, _ := strings.Cut(g.Reason, "\n")
		fmt.Fprintf(&b, "- **Failed** %s: %s\n", code(wording.Line(g.Name)), inline(wording.Clip(first, 600)))
	}
	if p := problems(s); p != "" {
		fmt.Fprintf(&b, "\n```text\n| %s\n```\n", wording.Block(wording.Clip(p, 4000), ""))
	}
	if len(s.Cases) > 0 {
		facts := overview(s)
		facts.rows = slices.DeleteFunc(append(facts.rows, sinceBaseline(s).rows...), func(row []string) bool { return row[0] == "failed gates" })
		markdownTable(&b, facts)
	}
	return b.String() + "\n"
}

// markdownList returns a block for each entry. Each line of an entry's text starts
// with |, - or +, so that it cannot close the code fence.
func markdownList(suite string, l list) (blocks []string) {
	for _, e := range l.entries {
		language, lines := "text", e.lines("")
		if e.diff != nil {
			language, lines = "diff", lines+strings.Join(e.diff, "\n")+"\n"
		}
		blocks = append(blocks, fmt.Sprintf("**%s** %s (%s)\n\n```%s\n%s```\n\n", e.kind, code(wording.Line(e.ID)), inline(e.Source), language, lines))
	}
	for _, sentence := range l.rest {
		blocks = append(blocks, inline(sentence)+"\n\n")
	}
	blocks[0] = fmt.Sprintf("#### %s in %s\n\n", l.title, suite) + blocks[0]
	return blocks
}

// markdownFolded returns a list as one block, closed until the reader opens it.
func markdownFolded(suite string, l list) string {
	entries := strings.Join(within(maxMarkdown/8, markdownList(suite, l)), "")
	return "<details><summary>" + l.title + "</summary>\n\n" + entries + "</details>\n\n"
}

func markdownFigures(name string, s *report.Suite) string {
	var tables strings.Builder
	for _, t := range figures(s) {
		markdownTable(&tables, t)
	}
	if tables.Len() == 0 {
		return ""
	}
	return "#### Figures of " + name + "\n\n<details><summary>Dimensions, segments and cost</summary>\n" + tables.String() + "\n</details>\n\n"
}

func markdownTable(b *strings.Builder, t table) {
	if t.head == nil {
		t.head = []string{"", ""}
	}
	for i, row := range slices.Insert(t.rows, 0, t.head) {
		b.WriteString("\n|")
		for _, cell := range row {
			fmt.Fprintf(b, " %s |", strings.ReplaceAll(inline(cell), "|", `\|`))
		}
		if i == 0 {
			b.WriteString("\n|" + strings.Repeat("---|", len(row)))
		}
	}
	b.WriteByte('\n')
}

// plainWord matches a word that means nothing to Markdown or to GitHub.
var plainWord = text.LazyRegexp(`^[("]?(?:[+-]?[\pL\pN]+(?:[-_./'’^:][\pL\pN]+)*%?|×\d+|=)?[)"]?[,;:.?]?$`)

// inline escapes s for Markdown. Any word that could be markup, a link or a
// mention becomes a code span.
func inline(s string) string {
	words := strings.Fields(wording.Line(s))
	for i, word := range words {
		if !plainWord().MatchString(word) || strings.Contains(strings.ToLower(word), "www.") {
			words[i] = code(word)
		}
	}
	return strings.Join(words, " ")
}

func code(s string) string {
	fence := "`"
	for strings.Contains(s, fence) {
		fence += "`"
	}
	if fence != "`" {
		s = " " + s + " "
	}
	return fence + s + fence
}
