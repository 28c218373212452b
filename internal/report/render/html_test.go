package render_test

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"example.com/assay/internal/report"
	"example.com/assay/internal/report/render"
	"example.com/assay/internal/testkit"
	"example.com/assay/policy"
)

// between returns what lies between the first from and the next to.
func between(s, from, to string) string {
	_, rest, _ := strings.Cut(s, from)
	inside, _, _ := strings.Cut(rest, to)
	return inside
}

func TestHTMLKeepsTextOutOfItsMarkup(t *testing.T) {
	const text = `</script><blink title="é">`
	page := written(t, render.HTML, withText(text))
	testkit.Lacks(t, page, "<blink")

	line := between(page, `class="cases">`, "</script>")
	var stored report.Detail
	if err := json.Unmarshal([]byte(line), &stored); err != nil || stored.Output.Answer != text {
		t.Errorf("the case is stored as %s: %v", line, err)
	}
}

func TestHTMLAllowsOnlyItsOwnScripts(t *testing.T) {
	page := written(t, render.HTML, reportOf(fullSuite()))
	var want []string
	for _, opening := range []string{"<script>", `<script type="module">`} {
		digest := sha256.Sum256([]byte(between(page, opening, "</script>")))
		want = append(want, "'sha256-"+base64.StdEncoding.EncodeToString(digest[:])+"'")
	}
	if got := between(page, "script-src ", `"`); got != strings.Join(want, " ") {
		t.Errorf("the page allows the scripts %s, want %s", got, want)
	}
}

func TestHTMLHoldsCostAndLatencyToTheFirstRun(t *testing.T) {
	var runs []report.Suite
	for i, figures := range [][2]float64{{200, 0.04}, {300, 0.01}, {200.1, 0}} {
		s := suiteOf(policy.Pass)
		s.Variant = &report.Variant{Of: "s", Name: fmt.Sprint("v", i), Index: i}
		s.Cases[0].LatencyMS, s.Cases[0].CostUSD = &figures[0], &figures[1]
		runs = append(runs, s)
	}
	runs[2].Cases[0].CostUSD = nil
	testkit.Contains(t, written(t, render.HTML, reportOf(runs...)), "; mean latency 50% higher; cost 75% lower</li>", "; the same mean latency</li>")
}

func TestHTMLListsUnderARuleOnlyTheCasesThatFailedIt(t *testing.T) {
	s := suiteOf(policy.Pass, policy.Miss, policy.Miss, policy.UnexpectedPass, policy.Pass, policy.Pass)
	s.Policy.FailOnRegression, s.Policy.MinCaught, s.Baseline = policy.AnyRegression, new(1.0), new(report.Comparison)
	s.Cases[0].Mutants = []report.Mutant{{Kind: "blank", Fate: report.Survived}}
	s.Cases[2].Before, s.Cases[3].KnownFailure = &report.Entry{Outcome: policy.Pass}, "a bug"
	var got []string
	causes := between(written(t, render.HTML, reportOf(s)), "Why it failed", "</section>")
	for _, match := range regexp.MustCompile(`>(\w+)</(?:code|a)>`).FindAllStringSubmatch(causes, -1) {
		got = append(got, match[1])
	}
	if want := "known_failure c3 regression c2 min_caught c0"; strings.Join(got, " ") != want {
		t.Errorf("the rules and their cases are %v, want %s", got, want)
	}
}

// The modules are joined into one, where an import or a name declared twice would stop them all.
func TestHTMLScriptsJoin(t *testing.T) {
	script := between(written(t, render.HTML, reportOf(fullSuite())), `<script type="module">`, "</script>")
	testkit.Lacks(t, script, "\nimport ")
	declared := map[string]bool{}
	for _, match := range regexp.MustCompile(`(?m)^(?:export )?(?:const|let|(?:async )?function\*?) (\w+)`).FindAllStringSubmatch(script, -1) {
		if declared[match[1]] {
			t.Errorf("two modules declare %s", match[1])
		}
		declared[match[1]] = true
	}
	if !declared["drawCase"] {
		t.Errorf("the script lacks a module: %v", declared)
	}
}
