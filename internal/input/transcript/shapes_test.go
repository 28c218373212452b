package transcript_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/assay/internal/input/transcript"
	"example.com/assay/internal/testkit"
)

// A sample is a transcript, and how it reads. Each file in testdata holds several, as
// a "# title" line, the items, a "--" line, and then a line for each message or the error.
type sample struct{ title, json, want string }

func samples(t *testing.T, pattern string) (all []sample) {
	paths, err := filepath.Glob(filepath.Join("testdata", pattern))
	testkit.Must(t, err)
	for _, path := range paths {
		for _, text := range strings.Split("\n"+testkit.ReadFile(t, path), "\n# ")[1:] {
			title, rest, _ := strings.Cut(text, "\n")
			items, want, _ := strings.Cut(rest, "\n--\n")
			all = append(all, sample{strings.TrimSuffix(filepath.Base(path), ".txt") + "/" + title, "[" + items + "]", strings.TrimSpace(want)})
		}
	}
	if len(all) == 0 {
		t.Fatalf("no samples match %s", pattern)
	}
	return all
}

func show(messages []transcript.Message) string {
	var lines []string
	for _, m := range messages {
		line := m.Role
		if m.Text != "" {
			line += fmt.Sprintf(" %q", m.Text)
		}
		for _, c := range m.Calls {
			line += fmt.Sprintf(" | %s#%s %s", c.Name, c.ID, c.Args)
		}
		for _, r := range m.Results {
			line += fmt.Sprintf(" | %s#%s %s `%s`", r.Name, r.ID, map[bool]string{false: "returns", true: "fails"}[r.IsError], strings.ReplaceAll(r.Content, "\n", `\n`))
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

func TestShapes(t *testing.T) {
	for _, s := range samples(t, "read/*.txt") {
		t.Run(s.title, func(t *testing.T) {
			messages, err := transcript.Read([]byte(s.json))
			testkit.Must(t, err)
			if diff := cmp.Diff(strings.Split(s.want, "\n"), strings.Split(show(messages), "\n")); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestRefusals(t *testing.T) {
	for _, s := range samples(t, "refused.txt") {
		t.Run(s.title, func(t *testing.T) {
			_, err := transcript.Read([]byte(s.json))
			testkit.ErrorContains(t, err, s.want)
		})
	}
}

func TestOnlyAListIsRead(t *testing.T) {
	for _, data := range []string{``, `{}`, `"a"`, `[] []`, `null 1`} {
		_, err := transcript.Read([]byte(data))
		testkit.ErrorContains(t, err, "want a list of messages")
	}
	for data, wantNil := range map[string]bool{`null`: true, `[]`: false} {
		if messages, err := transcript.Read([]byte(data)); err != nil || len(messages) > 0 || (messages == nil) != wantNil {
			t.Errorf("%s gives %#v, %v", data, messages, err)
		}
	}
}
