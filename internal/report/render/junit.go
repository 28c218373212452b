package render

import (
	"encoding/xml"
	"io"
	"strings"

	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/report"
	"example.com/assay/policy"
)

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Skipped  int `xml:"skipped,attr"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Properties *junitProperties `xml:"properties"`
	Cases      []junitCase      `xml:"testcase"`
}

type junitCase struct {
	Class      string           `xml:"classname,attr"`
	Name       string           `xml:"name,attr"`
	Properties *junitProperties `xml:"properties"`
	Failure    *junitMessage    `xml:"failure"`
	Skipped    *junitMessage    `xml:"skipped"`
}

type junitProperties struct {
	List []Property `xml:"property"`
}

// A Property is a fact about a case, for JUnit.
type Property struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

type junitMessage struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

// Properties returns the class of the case's failure, if any, and its ratings.
func Properties(c *report.Case) (list []Property) {
	if o := c.Outcome(); o != policy.Pass {
		list = append(list, Property{"outcome", o.String()})
	}
	for _, name := range text.SortedKeys(c.Scores) {
		list = append(list, Property{"score." + name, wording.Number(c.Scores[name])})
	}
	return list
}

// JUnit writes the report as gotestsum would for the same run: a miss or a known
// failure is skipped, and each of the policy's rules is a test.
func JUnit(w io.Writer, r *report.Report) error {
	var root struct {
		XMLName xml.Name `xml:"testsuites"`
		junitCounts
		Suites []junitSuite `xml:"testsuite"`
	}
	for _, s := range r.Suites {
		root.Suites = append(root.Suites, junit(s))
	}
	if len(r.Suites) == 0 { // a run that did not end
		root.Suites = []junitSuite{junit(&report.Suite{Name: "assay", Gates: []policy.Gate{{Name: "complete", Reason: r.Reason}}})}
	}
	for _, s := range root.Suites {
		root.junitCounts = junitCounts{root.Tests + s.Tests, root.Failures + s.Failures, root.Skipped + s.Skipped}
	}
	if _, err := io.WriteString(w, xml.Header); err != nil {
		return err
	}
	enc := xml.NewEncoder(w)
	enc.Indent("", "  ")
	if err := enc.Encode(root); err != nil {
		return err
	}
	_, err := io.WriteString(w, "\n")
	return err
}

func junit(s *report.Suite) junitSuite {
	name := wording.Line(s.Name)
	j := junitSuite{Name: name, Properties: &junitProperties{[]Property{{"verdict", string(s.Verdict)}}}}
	for _, note := range s.Notes {
		j.Properties.List = append(j.Properties.List, Property{"note", wording.Line(note)})
	}
	message := func(kind, reason, details string) *junitMessage {
		first, _, _ := strings.Cut(reason, "\n")
		return &junitMessage{wording.Line(first), kind, details}
	}
	for _, c := range s.Cases {
		jc := junitCase{Class: name, Name: wording.Line(c.ID)}
		if list := Properties(c); list != nil {
			jc.Properties = &junitProperties{list}
		}
		if o := c.Outcome(); s.Variant.Blocks(o) {
			jc.Failure, j.Failures = message(o.String(), c.Reason, wording.Line(c.Source)+"\n"+Explain(c)), j.Failures+1
		} else if o != policy.Pass {
			jc.Skipped, j.Skipped = message("", c.Reason, wording.Line(c.Source)+"\n"+Explain(c)), j.Skipped+1
		}
		j.Cases = append(j.Cases, jc)
	}
	for _, g := range s.Gates {
		jc := junitCase{Class: name, Name: "TestEvalGate/" + name + "/" + wording.Line(g.Name)}
		if !g.OK {
			jc.Failure, j.Failures = message(g.Name, g.Reason, "| "+wording.Block(g.Reason, "")), j.Failures+1
		}
		j.Cases = append(j.Cases, jc)
	}
	j.Tests = len(j.Cases)
	return j
}
