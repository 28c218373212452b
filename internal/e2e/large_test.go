package e2e

import (
	"fmt"
	"strings"
	"testing"
)

// The outputs in a large dataset wait in a temporary file until they are graded. None may be lost.
func TestLargeFileIsGradedWhole(t *testing.T) {
	t.Parallel()
	numbers := make([]int, 1500)
	for i := range numbers {
		numbers[i] = i
	}
	p := newProject(t, files{"cases/c.jsonl": jsonLines(t, numbers, func(i int) any {
		out := func(trial int) object {
			mark := fmt.Sprintf("<%d.%d>", i, trial)
			return object{
				"answer": strings.Repeat("é", 500) + mark, "passages": []string{mark},
				"transcript": []object{{"role": "tool", "content": mark}, {"role": "assistant", "content": mark}},
			}
		}
		return object{"outputs": []object{out(1), out(2)}, "rubric": object{"mustMention": fmt.Sprintf("<%d.", i)}}
	})})
	p.assay("run", "cases").passes("1500 of 1500")
	shelved := p.reportText()
	if got := strings.Count(shelved, "<1499.2>"); got != 5 { // four times in its output, and once among the case's answers
		t.Errorf("the last trial's mark is in the report %d times, want 5", got)
	}
	if p.with("TMPDIR=/no/such/folder").assay("run", "cases").passes(); p.reportText() != shelved {
		t.Error("the report differs when there is no temporary folder")
	}
}
