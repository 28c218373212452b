package render

import (
	"bufio"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html"
	"io"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/report"
)

var (
	//go:embed page/report.css
	style string
	//go:embed page/cases.html
	browser string
	//go:embed page/*.js
	scripts embed.FS
)

// script joins the page's scripts, each after those that it uses.
func script() string {
	var all []byte
	for name := range strings.FieldsSeq("dom talk state attachments case list") {
		data, _ := scripts.ReadFile("page/" + name + ".js") // they are built in
		all = append(all, data...)
	}
	return text.LF(string(all))
}

// HTML writes one self-contained page. The summary is static, and a script renders
// the cases on demand.
func HTML(w io.Writer, r *report.Report) error {
	p, script := page{bufio.NewWriterSize(w, 64<<10)}, script()
	digest := sha256.Sum256([]byte(script))
	p.f(`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-%s'">
<title>%s: %s</title>
<style>%s</style>
`, base64.StdEncoding.EncodeToString(digest[:]), label(r.Verdict, false), wording.Clip(r.Reason, 200), markup(style))
	p.f(`<header class="banner %s"><div><p class="brand">Assay</p><h1>%s</h1><p class="cause">%s</p>`, string(r.Verdict), label(r.Verdict, false), r.Reason)
	p.f(`<a class="skip" href="#cases">Skip to the cases</a></div></header><main>`)
	for _, red := range []bool{true, false} {
		for _, s := range r.Suites {
			if s.Verdict.Red() == red {
				p.suite(title(r, s), s)
			}
		}
	}
	p.f("%s</main>\n", markup(browser))
	if err := p.data(r); err != nil {
		return err
	}
	p.f("<script>%s</script>\n</html>\n", markup(script))
	return p.Flush()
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

func (p page) link(suite, id string) {
	p.f(`<a href="#%s">%s</a>`, url.Values{"suite": {suite}, "case": {id}}.Encode(), id)
}

// data writes an index of the cases, and then each case's JSON on its own line, so
// that the script can parse a case only when it is needed. Their images follow.
func (p page) data(r *report.Report) error {
	type row struct {
		Suite  int      `json:"suite"`
		ID     string   `json:"id"`
		Rank   int      `json:"rank"`
		Marks  []string `json:"marks"`
		Groups []string `json:"groups"`
	}
	var index struct {
		Suites []string `json:"suites"`
		Rows   []row    `json:"rows"`
	}
	for i, s := range r.Suites {
		index.Suites = append(index.Suites, title(r, s))
		lists := listed(s)
		for _, c := range s.Cases {
			index.Rows = append(index.Rows, row{i, c.ID, int(c.Outcome()), marks(c, lists[c.ID]), groupsOf(c)})
		}
	}
	data, err := json.Marshal(index, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	p.f(`<script type="application/x-ndjson" id="data">`)
	p.json(data)
	images := gallery{}
	for _, s := range r.Suites {
		for _, c := range s.Cases {
			if data, err = c.JSON(data); err != nil {
				return err
			}
			_ = p.WriteByte('\n')
			p.json(data)
			images.add(s, c, data)
		}
	}
	p.f("</script>\n")
	p.images(images)
	return nil
}

// json writes data with escapes, so that it cannot close the script element or act
// as a command in a log. The escaped characters occur only inside JSON strings, so
// the value is unchanged.
func (p page) json(data []byte) {
	copied := 0
	for i := 0; i < len(data); i++ {
		if c := data[i]; c != '<' && c != '#' && c < 0x7f {
			continue
		}
		r, size := utf8.DecodeRune(data[i:])
		if r < 0x7f || wording.Unsafe(r) {
			_, _ = p.Write(data[copied:i])
			fmt.Fprintf(p, `\u%04x`, r)
			copied = i + size
		}
		i += size - 1
	}
	_, _ = p.Write(data[copied:])
}

// listed returns, by case id, which of the lists broke, fixed, added and flaky
// each case is in.
func listed(s *report.Suite) map[string][]string {
	names := map[string][]string{}
	add := func(name string, ids []string) {
		for _, id := range ids {
			names[id] = append(names[id], name)
		}
	}
	if b := s.Baseline; b != nil {
		add("broke", b.Broke)
		add("fixed", b.Fixed)
		add("added", b.Added)
	}
	add("flaky", s.Flaky)
	return names
}

// marks returns the labels that the page can filter a case by, starting with its outcome.
func marks(c *report.Case, lists []string) []string {
	all := append([]string{c.Outcome().String()}, lists...)
	if c.Label != "" {
		all = append(all, "labelled")
	}
	if slices.ContainsFunc(c.Mutants, uncaught) {
		all = append(all, "uncaught mutant")
	}
	return all
}

func groupsOf(c *report.Case) (list []string) {
	add := func(kind string, names ...string) {
		for _, name := range names {
			if name != "" {
				list = append(list, groupKey(kind, name))
			}
		}
	}
	add("segment", c.Segment)
	add("category", string(c.Category))
	add("tag", c.Tags...)
	return list
}

func groupKey(kind, name string) string { return kind + ": " + strings.ToLower(name) }
