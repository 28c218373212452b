package render

import (
	"bytes"
	"fmt"
	"io"
	"path"
	"strings"

	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/report"
)

// maxAnnotations is how many of each level GitHub shows for a step.
const maxAnnotations = 10

// position matches the file and line at the start of a message.
var position = text.LazyRegexp(`^([^:]+\.\w+):(\d+)\b`)

// Annotations writes the commands that make GitHub Actions mark the lines of the
// failing cases, and of mistakes in a dataset. A tolerated miss is a warning.
func Annotations(w io.Writer, r *report.Report) error {
	var b bytes.Buffer
	count := map[string]int{}
	message := strings.NewReplacer("%", "%25", "\n| ", "%0A")
	property := strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
	for _, s := range r.Suites {
		level := "warning"
		if s.Verdict.Red() {
			level = "error"
		}
		annotate := func(source, title, body string) {
			if count[level]++; count[level] > maxAnnotations {
				return
			}
			place := ""
			if at := position().FindStringSubmatch(source); at != nil {
				place = fmt.Sprintf("file=%s,line=%s,", property.Replace(wording.Line(path.Join(s.Dir, at[1]))), at[2])
			}
			fmt.Fprintf(&b, "::%s %stitle=%s::%s\n", level, place, property.Replace(wording.Line(title)), message.Replace(wording.Block(body, "")))
		}
		for _, problem := range s.Problems {
			for line := range strings.SplitSeq(problem, "\n") {
				annotate(line, s.Name, line)
			}
		}
		for _, e := range failures(s).entries {
			annotate(e.Source, fmt.Sprintf("%s %s (%s)", s.Name, e.ID, e.kind), e.text)
		}
		if s.Verdict.Red() && len(s.Problems) == 0 {
			annotate("", s.Name, s.Reason)
		}
	}
	_, err := b.WriteTo(w)
	return err
}
