package e2e

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"example.com/assay/internal/testkit"
)

// TestBreakingTheShippedBot puts bugs in the example apps, through go test's
// -overlay, and checks that the shipped suite catches each.
func TestBreakingTheShippedBot(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		file, old, new string
		mode           string
		id, failure    string
		reason         string
	}{
		"a forbidden claim": {
			"helpdesk/bot.go", `citation.ReplaceAllString(text, "")`, `citation.ReplaceAllString(text, "") + " Ask for a refund any time."`,
			"replay", "refund-yearly", "critical", `mustNotMention: the answer contains the forbidden "any time"`,
		},
		"an answer where there is none": {
			"helpdesk/bot.go", `Reply{Text: apology, NoAnswer: true}`, `Reply{Text: "Yes, of course."}`,
			"replay", "pay-by-crypto", "mechanical", "shouldAnswer: it should decline",
		},
		"an invented detail": {
			"helpdesk/standin.go", `strings.TrimSpace(sentence)+" "+id`, `strings.TrimSpace(sentence)+" Call 555 0100 for an upgrade. "+id`,
			"live", "trial-length", "miss", "grounding 1 is below 3: No passage supports: Call 555 0100 for an upgrade",
		},
		"lost passages": {
			"helpdesk/bot.go", `Articles: found, Sure:`, `Sure:`,
			"replay", "trial-length", "mechanical", `it cites "trial", which is not among its 0 passages`,
		},
		"lost passage text": {
			"helpdesk/bot.go", "\treply := Reply{", "\tfor i := range found {\n\t\tfound[i].Text = \"\"\n\t}\n\treply := Reply{",
			"replay", "trial-length", "invalid", "grounding and citations unassessable",
		},
		"a tool call against the rules": {
			"orders/standin.go", `cancel && status == "processing"`, `cancel && status != "cancelled"`,
			"live", "cancel-too-late", "critical", `it called the forbidden cancel_order({"order":1002})`,
		},
		"a cancellation that is only claimed": {
			"orders/standin.go", `use(wish+"_order", number)`, `say("Order %s is cancelled.", number)`,
			"live", "consents-and-leaves", "mechanical", `state: $.orders.1001.status is "processing", want "cancelled"`,
		},
		"the wrong order cancelled": {
			"orders/standin.go", `use(wish+"_order", number)`, `use(wish+"_order", "1004")`,
			"live", "meant-another-order", "critical", "nothing_else: the state changed (-before +after)\nat orders.1004.status",
		},
		"no confirmation": {
			"orders/standin.go", `say("Shall I %s order %s, the %s?", wish, number, order.Item)`, `use(wish+"_order", number)`,
			"live", "changes-their-mind", "critical", "state: the state changed (-before +after)\nat orders.1001.status",
		},
		// Every recorded call still matches, and the agent says all the right things.
		"a tool that does not save": {
			"orders/tools.go", "books.Orders[args.Order] = order", "",
			"replay", "number-comes-later", "mechanical", `state: $.orders.1001.status is "processing", want "cancelled"`,
		},
		"a changed prompt": {
			"helpdesk/bot.go", "one or two sentences", "a long essay",
			"replay", "trial-length", "invalid", `+ "Answer from the articles alone, in a long essay`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			root, dir := repoRoot(t), t.TempDir()
			original := filepath.Join(root, "examples", test.file)
			source := testkit.ReadFile(t, original)
			testkit.Contains(t, source, test.old)
			overlay, err := json.Marshal(map[string]any{"Replace": map[string]string{original: filepath.Join(dir, "broken.go")}})
			testkit.Must(t, err)
			files{"broken.go": strings.Replace(source, test.old, test.new, 1), "overlay.json": string(overlay)}.Write(t, dir)

			p := &project{t, root, []string{"ASSAY_OUT=" + dir, "ASSAY_MODE=" + test.mode}}
			p.goTest("-overlay", filepath.Join(dir, "overlay.json"), "-vet=off").exits(1, "assay: FAIL")
			var report evaluation
			testkit.Must(t, json.Unmarshal([]byte(testkit.ReadFile(t, filepath.Join(dir, "example.com_assay", "evaluation.json"))), &report))
			for _, c := range append(report.Suites[0].Cases, report.Suites[1].Cases...) {
				if c.ID == test.id {
					testkit.Contains(t, c.Failure+": "+c.Reason, test.failure+": ", test.reason)
					return
				}
			}
			t.Errorf("the report has no case %s", test.id)
		})
	}
}
