package e2e

import (
	"fmt"
	"strings"
	"testing"

	"example.com/assay/judgefake"
)

// helpDesk returns a judged case for each "id: answer". The stand-in judge fails an answer that the passage does not support.
func helpDesk(answers ...string) string {
	var cases strings.Builder
	for _, line := range answers {
		id, answer, _ := strings.Cut(line, ": ")
		answer, more, _ := strings.Cut(answer, " | ")
		fmt.Fprintf(&cases, "- {id: %s, input: %q, expected: See the help page., category: positive, %s\n   output: %s}\n",
			id, "How long do refunds and trials take? ("+strings.ToUpper(id)+")", more, cited(answer))
	}
	return cases.String()
}

func cited(answer string) string {
	return fmt.Sprintf("{answer: %q, confidence: high, citations: [help], passages: [{id: help, text: Refunds take 30 days. Trials take 14 days.}]}", answer)
}

func (p *project) git(args ...string) {
	p.t.Helper()
	p.exec("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"}, args...)...).exits(0)
}

func TestPageOverrulesAMissUntilItsAnswerChanges(t *testing.T) {
	t.Parallel()
	needBrowser(t)
	suite := func(refund string) files {
		return files{"help.yaml": "judge: openai:mock\ncases:\n" + helpDesk("trial: Trials take 14 days.", "refund: "+refund)}
	}
	live, _ := newProject(t, suite("Refunds take about 4 weeks.")).judgedBy(judgefake.Offline())
	live.git("init", "-q")
	live.assay("run", "help.yaml", "--update").fails().outcomes("trial=pass", "refund=miss")
	live.browse("overrule")
	live.assay("label", "assay-labels-first-reviewer.json").exits(0, "labels/help/refund.", "About a month.")
	live.git("add", "help.yaml", "golden", "labels")
	live.git("commit", "-qm", "Overrule the judge")

	clone := &project{t, t.TempDir(), nil} // with no judge to call
	clone.git("clone", "-q", live.dir, ".")
	clone.assay("run", "help.yaml").passes("0 live").outcomes("trial=pass", "refund=pass")
	clone.assay("report", "-o", "overruled.html").exits(0)

	clone.write(suite("Refunds take about 9 weeks."))
	clone.with(live.env...).assay("run", "help.yaml", "--update").fails("lapsed").outcomes("trial=pass", "refund=miss")
	clone.browse("lapse")
}

func TestPageOfAChangeUnderReview(t *testing.T) {
	t.Parallel()
	needBrowser(t)
	steady := helpDesk(
		"contested: Trials take 14 days.", "harsh: Refunds take about 4 weeks.",
		"forbidden: Refunds take 30 days. | rubric: {mustNotMention: [30 days]},",
		"known: Refunds take 7 days. | known_failure: The index is stale.,")
	steady += fmt.Sprintf("- {id: varied, input: How long do trials take?, category: positive, outputs: [%s, %s]}\n", cited("Trials take 14 days."), cited("Trials take 2 days."))
	for i := range 6 {
		steady += helpDesk(fmt.Sprintf("steady-%d: Refunds take 30 days.", i))
	}
	suite := func(cases string) files { return files{"help.yaml": "judge: fake:offline\ncases:\n" + steady + cases} }
	p := newProject(t, suite(helpDesk("broken: Refunds take 30 days.", "mended: Trials take 99 days.", "reworded: Trials take 14 days."))).with("ASSAY_MODE=live")
	p.assay("run", "help.yaml", "--update-baseline").fails().lacks("was not written")
	p.assay("label", "harsh", "pass", "--reviewer", "first", "--note", "Four weeks is near enough.").exits(0)
	p.assay("label", "contested", "pass", "--reviewer", "first").exits(0)
	p.assay("label", "contested", "fail", "--reviewer", "second", "--note", "It leaves out refunds.").exits(0)

	draw := func(page, broken string) {
		p.write(suite(helpDesk("broken: "+broken, "mended: Trials take 14 days.", "reworded: Trials take 14 days. Refunds take 30 days.",
			"unmeasured: Trials take 14 days. | evaluators: [{type: tool_calls, expected: [look_up]}],")))
		p.assay("run", "help.yaml").fails()
		p.assay("report", "-o", page).exits(0)
	}
	draw("newer.html", "Refunds take 5 days.")
	draw("report.html", "Refunds take 3 days.")
	p.drive("review")

	p.assay("label", "assay-labels-third.json").exits(0)
	p.assay("run", "help.yaml").fails()
	p.browse("corrected")
}
