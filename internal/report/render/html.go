package render

import (
	"bufio"
	"fmt"
	"html"
	"io"
	"net/url"

	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/report"
)

// HTML writes one self-contained page. The summary is static, and a script draws
// the cases on demand. docs/page.md says how the page's files fit together.
func HTML(w io.Writer, r *report.Report) error {
	p := page{bufio.NewWriterSize(w, 64<<10)}
	early, main := script("early.js"), script("main.js")
	p.f(`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src %s %s">
<title>%s: %s</title>
<style>%s</style>
<script>%s</script>
`, allowed(early), allowed(main), label(r.Verdict, false), wording.Clip(r.Reason, 200), asset("base.css", "summary.css", "cases.css", "grid.css", "review.css"), early)
	sections := p.sections(r)
	grids := comparisons(r, sections)
	p.f(`<nav id="views" aria-label="Views"><div><b>Assay</b><a href="#">Results</a>`)
	if grids != nil {
		p.f(`<a href="#view=variants">Side by side</a>`)
	}
	p.f(`<a href="#view=review">Review</a></div></nav><main>`)
	if p.results(r, sections, grids); grids != nil {
		p.f("%s", asset("grid.html"))
	}
	p.f("%s</main>\n", asset("review.html"))
	if err := p.data(sections, grids); err != nil {
		return err
	}
	p.f("<script type=\"module\">%s</script>\n</html>\n", main)
	return p.Flush()
}

func (p page) results(r *report.Report, sections []section, grids []comparison) {
	p.f(`<div id="results"><header class="banner %s"><div><h1>%s</h1><p class="cause text">%s</p>`, string(r.Verdict), label(r.Verdict, false), r.Reason)
	p.f(`<a class="skip" href="#cases">Skip to the cases</a></div></header><div class="column">`)
	for _, g := range grids {
		g.summary()
	}
	for _, red := range []bool{true, false} {
		for _, s := range sections {
			if s.Verdict.Red() == red {
				s.summary()
			}
		}
	}
	p.f("%s</div></div>\n", asset("cases.html"))
}

// A page writes HTML. It avoids html/template, which every user's tests would then
// have to build and link.
type page struct{ *bufio.Writer }

// markup is trusted HTML, which [page.f] does not escape.
type markup string

// f is Fprintf, with every plain string escaped.
func (p page) f(format string, args ...any) {
	for i, arg := range args {
		if s, ok := arg.(string); ok {
			args[i] = html.EscapeString(wording.Line(s))
		}
	}
	fmt.Fprintf(p, format, args...)
}

// A section is the part of a page that is about one suite.
type section struct {
	page
	*report.Suite
	// title is unique in the page, so links can name the suite by it.
	title string
}

// sections tells apart the runs of one suite: by the report that each came from, if they are compared, or else by number.
func (p page) sections(r *report.Report) []section {
	from := map[*report.Suite]string{}
	for _, g := range r.Grids {
		for _, column := range g.Columns {
			if v := column.Run.Variant; v == nil || v.Name != column.Name {
				from[column.Run] = ", " + column.Name
			}
		}
	}
	list, runs := make([]section, len(r.Suites)), map[string]int{}
	for i, s := range r.Suites {
		list[i] = section{p, s, title(r, s) + from[s]}
		runs[list[i].title]++
	}
	seen := map[string]int{}
	for i, s := range list {
		if runs[s.title] > 1 {
			seen[s.title]++
			list[i].title = fmt.Sprintf("%s, run %d of %d", s.title, seen[s.title], runs[s.title])
		}
	}
	return list
}

// link writes a link to one of the suite's cases.
func (s section) link(id string) {
	s.f(`<a class="text" href="#%s">%s</a>`, url.Values{"in": {s.title}, "case": {id}}.Encode(), id)
}

// listing returns the address of the list of the suite's cases, narrowed by pairs of a filter and its value.
func (s section) listing(filters ...string) string {
	address := url.Values{"suite": {s.title}}
	for i := 0; i < len(filters); i += 2 {
		address.Set(filters[i], filters[i+1])
	}
	return "#" + address.Encode()
}
