package render

import (
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"

	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/report"
)

// maxCell is below Excel's limit on the length of a cell.
const maxCell = 30_000

// CSV writes a row for each case, and one for a suite that has none.
func CSV(out io.Writer, r *report.Report) error {
	head := strings.Fields("suite suite_verdict id verdict failure reason source category segment tags critical label trials before latency_ms cost_usd input answer ended")
	var dimensions []string
	for _, s := range r.Suites {
		for _, d := range s.Dimensions {
			if !slices.Contains(dimensions, d.Name) {
				dimensions, head = append(dimensions, d.Name), append(head, cell("score."+d.Name))
			}
		}
	}
	// These come last, and only if needed, so that the others keep their places.
	reviewed := slices.ContainsFunc(r.Suites, func(s *report.Suite) bool { return s.Baseline != nil || s.Reviews != nil || s.KnownFailures != nil })
	if reviewed {
		head = append(head, "answer_changed", "overruled", "known_failure")
	}
	w := csv.NewWriter(out)
	_ = w.Write(head) // w keeps its first error
	caseless := func(name string, v report.Verdict, reason string) {
		_ = w.Write(append([]string{cell(name), string(v), "", "", "", cell(reason)}, make([]string, len(head)-6)...))
	}
	if len(r.Suites) == 0 {
		caseless("", r.Verdict, r.Reason)
	}
	for _, s := range r.Suites {
		if len(s.Cases) == 0 {
			caseless(s.Name, s.Verdict, s.Reason)
		}
		for _, c := range s.Cases {
			row, err := csvRow(s, c, dimensions)
			if err != nil {
				return err
			}
			if reviewed {
				row = append(row, reviewCells(c)...)
			}
			_ = w.Write(row)
		}
	}
	w.Flush()
	return w.Error()
}

func csvRow(s *report.Suite, c *report.Case, dimensions []string) ([]string, error) {
	var detail struct {
		Input  string `json:"input"`
		Output struct {
			Answer string `json:"answer"`
		} `json:"output"`
	}
	data, err := c.JSON(nil)
	if err == nil {
		err = json.Unmarshal(data, &detail, lenient)
	}
	var failure, trials, was string
	if c.Failure != nil {
		failure = c.Failure.String()
	}
	if c.Trials != nil {
		trials = outOf(c.TrialsPassed(), len(c.Trials))
	}
	if c.Before != nil {
		was = c.Before.Outcome.String()
	}
	row := []string{
		cell(s.Name), string(s.Verdict), cell(c.ID), c.Verdict.String(), failure, cell(c.Reason), cell(c.Source),
		string(c.Category), cell(c.Segment), cell(strings.Join(c.Tags, "\n")), strconv.FormatBool(c.Critical), string(c.Label),
		trials, was, amount(c.LatencyMS), amount(c.CostUSD), cell(detail.Input), cell(detail.Output.Answer), cell(string(c.Ended)),
	}
	for _, name := range dimensions {
		if rating, ok := c.Scores[name]; ok {
			row = append(row, wording.Number(rating))
		} else {
			row = append(row, "")
		}
	}
	return row, err
}

func reviewCells(c *report.Case) []string {
	cells := []string{"", "", cell(c.KnownFailure)}
	if changed, known := c.AnswerChanged(); known {
		cells[0] = strconv.FormatBool(changed)
	}
	if c.Review != nil {
		cells[1] = string(c.Review.Overruled)
	}
	return cells
}

func amount(f *float64) string {
	if f == nil {
		return ""
	}
	return wording.Number(*f)
}

// cell escapes s for a CSV cell. It puts an apostrophe before each line that a
// spreadsheet would take for a formula, or a CI runner for a command.
func cell(s string) string {
	lines := strings.Split(text.LF(wording.Clip(s, maxCell)), "\n")
	for i, line := range lines {
		line = wording.Line(line)
		start := text.Trim(line)
		first, _ := utf8.DecodeRuneInString(start)
		bullet := i > 0 && strings.HasPrefix(start, "- ")
		if strings.ContainsRune("=+-@＝＋－＠", first) && !bullet || strings.HasPrefix(start, "::") {
			line = "'" + line
		}
		lines[i] = line
	}
	return strings.Join(lines, "\n")
}
