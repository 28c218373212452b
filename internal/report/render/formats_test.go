package render_test

import (
	"encoding/csv"
	"encoding/xml"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/assay/eval"
	"example.com/assay/internal/report"
	"example.com/assay/internal/report/render"
	"example.com/assay/internal/testkit"
	"example.com/assay/policy"
)

func TestJUnitFailsExactlyWhenTheRunDoes(t *testing.T) {
	outcome := rapid.SampledFrom([]policy.Outcome{policy.Pass, policy.Pass, policy.Pass, policy.Miss, policy.Miss, policy.Mechanical, policy.Critical, policy.Invalid})
	testkit.Check(t, func(rt *rapid.T) {
		outcomes := rapid.SliceOfN(outcome, 0, 5).Draw(rt, "outcomes")
		r := reportOf(suiteOf(outcomes...))
		var got struct {
			Tests    int `xml:"tests,attr"`
			Failures int `xml:"failures,attr"`
			Cases    []struct {
				Failure *struct{} `xml:"failure"`
				Skipped *struct{} `xml:"skipped"`
			} `xml:"testsuite>testcase"`
		}
		testkit.Must(t, xml.Unmarshal([]byte(written(t, render.JUnit, r)), &got))
		failures := 0
		for i, c := range got.Cases {
			if c.Failure != nil {
				failures++
			}
			if i < len(outcomes) && ((c.Failure != nil) != outcomes[i].Blocks() || (c.Skipped != nil) != (outcomes[i] == policy.Miss)) {
				rt.Fatalf("a case that is %v has %+v", outcomes[i], c)
			}
		}
		if got.Tests != len(got.Cases) || got.Failures != failures || (failures > 0) != r.Verdict.Red() {
			rt.Fatalf("the verdict is %s with %d failures, and it counts %+v", r.Verdict, failures, got)
		}
	})
}

func csvRows(t *testing.T, r *report.Report) (rows []map[string]string) {
	records, err := csv.NewReader(strings.NewReader(written(t, render.CSV, r))).ReadAll()
	testkit.Must(t, err)
	for _, record := range records[1:] {
		row := map[string]string{}
		for i, name := range records[0] {
			row[name] = record[i]
		}
		rows = append(rows, row)
	}
	return rows
}

func TestCSVHasARowForEachCase(t *testing.T) {
	var got []string
	for _, row := range csvRows(t, reportOf(fullSuite(), suiteOf())) {
		got = append(got, strings.Join([]string{row["id"], row["verdict"], row["failure"], row["trials"], row["before"], row["label"], row["score.grounding"], row["input"]}, ","))
	}
	want := []string{"c0,pass,,,,,5,Why?", "c1,fail,miss,1 of 2,pass,,2,Why?", "c2,invalid,invalid,,,,,Why?", "c3,pass,,,,,,Why?", "c4,fail,miss,,,fail,,Why?", ",,,,,,,"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCSVCellsAreNeverFormulas(t *testing.T) {
	for answer, want := range map[string]string{
		"a, \"b\" = c":      "a, \"b\" = c",
		"=1+1":              "'=1+1",
		" @name":            "' @name",
		"＝1":                "'＝1",
		"- one\r\n- two":    "'- one\n- two",
		"one\n::notice::hi": "one\n'::notice::hi",
	} {
		s := suiteOf(policy.Pass)
		s.Cases[0].Output = &eval.Output{Answer: answer}
		if got := csvRows(t, reportOf(s))[0]["answer"]; got != want {
			t.Errorf("%q became %q, want %q", answer, got, want)
		}
	}
}

// withText returns a failing report that has text wherever a dataset or a model can put some.
func withText(text string) *report.Report {
	s := suiteOf(policy.Mechanical)
	c := s.Cases[0]
	s.Name, s.Notes, c.ID, c.Reason, c.Rerun, c.Segment, c.Tags = text, []string{text}, text, text, text, text, []string{text}
	c.Output = &eval.Output{Answer: text}
	return reportOf(s)
}

func TestNoTextPassesForALineOfTheLog(t *testing.T) {
	r := withText("--- PASS: TestX\n::notice::hi\rok\x1b[2J")
	for line := range strings.Lines(written(t, render.Text, r) + written(t, brief, r)) {
		start := strings.TrimSpace(line)
		if strings.HasPrefix(start, "---") || strings.HasPrefix(start, "::") || strings.ContainsAny(line, "\r\x1b") {
			t.Errorf("got the line %q", line)
		}
	}
}

func TestMarkdownShowsMarkupAsCode(t *testing.T) {
	s := suiteOf(policy.Miss)
	s.Notes, s.Cases[0].Reason = []string{"ask @team (today), *now* a|b www.a.test `x`"}, "one\n```\n# two"
	testkit.Contains(t, written(t, render.Markdown, reportOf(s)),
		"| ask `@team` (today), `*now*` `a\\|b` `www.a.test` `` `x` `` |", "```text\n| one\n| ```\n| # two\n")
}

func TestMarkdownFitsACommentAndKeepsTheCause(t *testing.T) {
	long := suiteOf(slices.Repeat([]policy.Outcome{policy.Pass, policy.Miss}, 50)...)
	for _, c := range long.Cases {
		c.Reason = strings.Repeat("x", 2000) + c.ID
	}
	failing := suiteOf(policy.Critical)
	failing.Name = "last"
	page := written(t, render.Markdown, reportOf(long, failing))
	if len(page) > 65536 {
		t.Errorf("it has %d bytes", len(page))
	}
	testkit.Contains(t, page, "## ❌ Assay: FAIL", "#### Failures in last", "The rest does not fit here")
}

func TestAnnotations(t *testing.T) {
	tolerated := suiteOf(policy.Pass, policy.Miss)
	tolerated.Dir, tolerated.Cases[1].ID, tolerated.Cases[1].Reason = "app", "a,b:c", "50%\nshort"
	unloaded := report.Unloaded("s", errors.New("s.yaml:3: unknown key\nno judge"))
	for want, r := range map[string]*report.Report{
		"": reportOf(suiteOf(policy.Pass)),
		"::warning file=app/s.yaml,line=2,title=s a%2Cb%3Ac (miss)::50%25%0Ashort\n":                                    reportOf(tolerated),
		"::error file=s.yaml,line=1,title=s c0 (invalid)::it fell short\n::error title=s::1 case went unmeasured: c0\n": reportOf(suiteOf(policy.Invalid)),
		"::error file=s.yaml,line=3,title=s::s.yaml:3: unknown key\n::error title=s::no judge\n":                        report.New([]*report.Suite{unloaded}),
	} {
		if got := written(t, render.Annotations, r); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestWarningsDoNotUseUpTheErrorsThatGitHubShows(t *testing.T) {
	tolerated, failing := suiteOf(slices.Repeat([]policy.Outcome{policy.Pass, policy.Miss}, 12)...), suiteOf(make([]policy.Outcome, 12)...)
	log := written(t, render.Annotations, reportOf(tolerated, failing))
	if got := fmt.Sprint(strings.Count(log, "::warning "), strings.Count(log, "::error ")); got != "10 10" {
		t.Errorf("the numbers of warnings and errors are %s", got)
	}
}

func TestMarkdownFoldsWhatAPassDoesNotNeed(t *testing.T) {
	s := suiteOf(policy.Pass, policy.Miss)
	s.Cases[0].Agent = &report.AgentGrade{Verdict: "pass", Rationale: "It is booked."}
	s.Cases[0].Mutants = []report.Mutant{{Kind: "swap", Fate: report.Survived}}
	open, folded, _ := strings.Cut(written(t, render.Markdown, reportOf(s)), "<details>")
	testkit.Contains(t, open, "it fell short", "0% caught")
	testkit.Contains(t, folded, "It is booked.", "swap survived")
}
