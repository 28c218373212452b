package dataset

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/assay/internal/testkit"
	"example.com/assay/policy"
)

// withFolder returns a root whose folder d has one good case, the files, and the links.
func withFolder(t *testing.T, files, links testkit.Files) string {
	t.Helper()
	root := testkit.Files{"d/good.yaml": "- {id: good}"}.Dir(t)
	files.Write(t, root)
	for name, to := range links {
		if err := os.Symlink(to, filepath.Join(root, name)); err != nil {
			t.Skip(err)
		}
	}
	return root
}

func wantIDs(t *testing.T, root, pattern, want string) {
	t.Helper()
	set, err := Load(root, pattern, Options{})
	testkit.Must(t, err)
	var ids []string
	for _, c := range set.Cases {
		ids = append(ids, c.ID)
	}
	if got := strings.Join(ids, " "); got != want {
		t.Errorf("%s has the cases %q, want %q", pattern, got, want)
	}
}

func TestStrayCasesAreRefused(t *testing.T) {
	const (
		cases    = "seems to hold cases"
		front    = "---\nid: a\noutput: x\n---\nBook it.\n"
		atTop    = "front matter is read only between two lines of --- at the very top"
		section  = "is not read as the start of a section"
		renameIt = "seems to be a scenario"
	)
	for _, test := range []struct{ name, content, want string }{
		{"good.yaml.txt", "", cases},
		{"more.jsonl.gz", "\x1f\x8b", cases},
		{"more.yaml.bak", "", cases},
		{"more.csv copy", "", cases},
		{"more.xls", "", cases},
		{"more.parquet", "", cases},
		{"more.jsonc", "// Ours.\n[{\"input\": \"q\"}]", cases},
		{"more.toml", "[[cases]]\nid = 'a'", cases},
		{"more.yalm", "# Ours.\n- id: a\n  query: q", cases},
		{"more", "name: more\ncases:\n  - id: a", cases},
		{"more.txt", `{"id": "a", "input": "q"}`, cases},
		{"more.txt", "\xff\xfei\x00d\x00\t\x00g\x00o\x00a\x00l\x00", cases},
		{"more.md", "# Cases\n\n| Query | Must Mention |\n|---|---|\n| q | x |", cases},
		{"a.markdown", front, renameIt},
		{"a.md.txt", "## Goal\nBook it.", renameIt},
		{"a.txt", front, renameIt},
		{"a.md", "<!-- One\nand two. -->\n" + front, "a.md:4: " + atTop},
		{"a.md", "<<<<<<< HEAD\n" + front + "=======\n>>>>>>> main", "a.md:3: " + atTop},
		{"a.md", "# Booking\r\n\r\n" + strings.ReplaceAll(front, "\n", "\r\n"), "a.md:4: " + atTop},
		{"a.md", "Kim wrote this.\n---\nid: a\nrubric: {mustMention: x}\n---", "a.md:4: " + atTop},
		{"a.md", "+++\ninput = 'q'\n+++", "a.md:2: " + atTop},
		{"a.md", "critical: true\n---\nBook it.", "a.md:1: " + atTop},
		{"a.md", "Goal\n====\nBook it.", `a.md:1: "Goal" ` + section},
		{"a.md", "Book it.\n\n**Criteria**\n- x", "a.md:3: \"**Criteria**\" " + section},
		{"a.md", "\n", "a.md: it is empty"},
		{"a.md", "##Goal\nBook it.", section},
		{"a.md", "**Goal:** Book it.\n\n## Success criteria\n- x", section},
		{"a.md", "## Input\nq\n## Expected\nx", "a scenario needs a Goal or Criteria section"},
		{"policy.yaml", "pass_rate: 1", "this policy would be ignored"},
		{"sub/Policy.yml", "pass_rate: 1", "this policy would be ignored"},
	} {
		root := withFolder(t, testkit.Files{"d/" + test.name: test.content, "suite.yaml": "cases: d"}, nil)
		for _, pattern := range []string{"d", "d/*", "suite.yaml"} {
			t.Run(test.name, func(t *testing.T) {
				_, err := Load(root, pattern, Options{})
				testkit.ErrorContains(t, err, "d/"+test.name, test.want)
			})
		}
	}
}

func TestOtherFilesArePassedOver(t *testing.T) {
	root := withFolder(t, testkit.Files{
		"policy.yaml":         "pass_rate: 1",
		"d/README.md":         "# Cases\n\n**Goal**\n\nAs in:\n```\n---\nrubric: {}\n---\n```",
		"d/notes.md":          "<!-- Licence. -->\n---\ntitle: Notes\n---\nSome prose.\n```\n---\nrubric: {}\n```",
		"d/guide.md":          "# Guide\n\nWrite:\n```yaml\ncases:\n  - input: q\n```",
		"d/judge.md":          "You are a judge.\n\n**Goal:** be fair.\n\n## Input\n\n---\ninput: a\noutput: b\n---",
		"d/prompt.txt":        "## Goal\nInput: {{input}}\nOutput:",
		"d/request.json.tmpl": "{{.Body}}",
		"d/app.py":            "cases = [{'input': 'q'}]",
		"d/run":               "#!/bin/sh\n[ -f a ] && query=1",
		"d/chart.csv.png":     "\x89PNG",
		"d/pyproject.toml":    "[project]\nname = 'a'",
		"d/good.yaml.orig":    "- {id: good, input: q}",
		"d/good.yaml~":        "- {id: good, input: q}",
		"d/_old.yaml.txt":     "- {id: old, input: q}",
		"d/uses.yaml":         "policy: {$file: bar/policy.yaml}\ncases: [{id: uses, input: {$file: rows.csv.txt}, goal: {$file: goal.md}, expected: {$file: x.json}}]",
		"d/bar/policy.yaml":   "pass_rate: 0.5",
		"d/rows.csv.txt":      "id,input",
		"d/goal.md":           "## Goal\nBook it.",
		"d/x.json":            `{"id": 1}`,
	}, testkit.Files{"d/logo.png": "gone.png", "d/policy.yaml": "../policy.yaml"})
	wantIDs(t, root, "d", "good uses")
	wantIDs(t, root, ".", "good uses")
}

func TestScenarioFromAnOldMac(t *testing.T) {
	wantIDs(t, withFolder(t, testkit.Files{"d/a.md": "---\rid: mac\r---\r## Goal\rBook it.\r"}, nil), "d", "mac good")
}

func TestPolicyBesideAFile(t *testing.T) {
	root := withFolder(t, testkit.Files{"d/policy.yaml": "pass_rate: 1", "other/.keep": ""}, nil)
	_, err := Load(root, "d/good.yaml", Options{})
	testkit.ErrorContains(t, err, "d/policy.yaml: this policy would be ignored", `under a header's "policy"`)
	wantIDs(t, filepath.Join(root, "d"), "good.yaml", "good")
	wantIDs(t, filepath.Join(root, "other"), "../d/good.yaml", "good")

	root = withFolder(t, testkit.Files{"d/policy.yaml": "pass_rate: 1", "d/policy.yml": "pass_rate: 1"}, nil)
	_, err = Load(root, "d/good.yaml", Options{})
	testkit.ErrorContains(t, err, "d/policy.yaml: this policy would be ignored", "d/policy.yml: this policy would be ignored")
}

func TestLinks(t *testing.T) {
	more := testkit.Files{"more/a.yaml": "- {id: linked}", "d/sub/a.yaml": "- {id: sub}"}
	wantIDs(t, withFolder(t, more, testkit.Files{"d/x": ".", "d/y": "../d", "d/sub/z": "..", "d/m": "../more", "d/n": "../more"}), "d", "good linked sub")

	for _, test := range []struct{ link, to, pattern, want string }{
		{"d/gone", "../nowhere", "d", "d/gone: it is a link to ../nowhere, which leads nowhere"},
		{"d/v1.2", "../nowhere", "d/*", "d/v1.2: it is a link"},
		{"d/gone", "../nowhere", "d/*/a.yaml", "d/gone: it is a link"},
		{"d/gone", "../nowhere", "d/gone", "d/gone: it is a link"},
		{"d/a.md", "nowhere.md", "d", "d/a.md: it is a link"},
		{"d/loop", "loop", "d", "d/loop: it is a link to loop"},
		{"d/up", "..", "d", "d/up: it is a link to a folder above the dataset"},
		{"d/up", "..", "d/*", "d/up: it is a link to a folder above the dataset"},
		{"d/a.jsonl", os.DevNull, "d", "d/a.jsonl: it is a pipe or a device"},
	} {
		_, err := Load(withFolder(t, more, testkit.Files{test.link: test.to}), test.pattern, Options{})
		testkit.ErrorContains(t, err, test.want)
	}
}

func TestIncludingDropsNoCases(t *testing.T) {
	wantIDs(t, withFolder(t, testkit.Files{
		"d/a.yaml": "- {id: a, input: {$file: b.yaml}}", "d/b.yaml": "- {id: b, input: {$file: a.yaml}}", "d/c.yaml": "- {id: c, input: {$file: c.yaml}}",
	}, nil), "d", "a b c good")

	for name, content := range map[string]string{"b.yaml": "- {id: b, rubric: {mustMention: x}}", "b.csv": "input,must mention\nq,x"} {
		_, err := Load(withFolder(t, testkit.Files{"d/a.yaml": "- {id: a, input: {$file: " + name + "}}", "d/" + name: content}, nil), "d", Options{})
		testkit.ErrorContains(t, err, "d/"+name+": it is included as text, so its own cases would not run")
	}
}

func TestIncludesInsideWholeValues(t *testing.T) {
	set, err := Load(testkit.Files{
		"a.yaml": "policy: {$file: bar.yaml}\ncases: [{id: a, expected: {n: {$file: n.json}, s: [{$file: s.txt}]}}]", "n.json": "[1]", "s.txt": "x\n", "bar.yaml": "pass_rate: 0.5",
	}.Dir(t), "a.yaml", Options{})
	testkit.Must(t, err)
	bar, err := LoadPolicy(t.TempDir(), set, policy.Policy{})
	testkit.Must(t, err)
	if got := set.Cases[0].Expected; got != `{"n":[1],"s":["x"]}` || bar.PassRate != 0.5 {
		t.Errorf("got %s, and a pass rate of %v", got, bar.PassRate)
	}
}

func TestIncludesThatFanOut(t *testing.T) {
	composite := func(of string) string {
		return "{type: composite, evaluators: [" + strings.Repeat("{$file: "+of+"},", 100) + "]}"
	}
	files := testkit.Files{"1.yaml": composite("2.yaml"), "2.yaml": composite("3.yaml"), "3.yaml": composite("4.yaml"), "4.yaml": "type: is_json", "long.txt": strings.Repeat("x", 1<<20)}
	files["aliases.yaml"] = "- &a [" + strings.Repeat("x,", 400) + "]\n- [" + strings.Repeat("*a,", 400) + "]"
	for name, content := range map[string]string{
		"nested":       "- {evaluators: {$file: 1.yaml}}",
		"many cases":   strings.Repeat("- {evaluators: {$file: 2.yaml}}\n", 1000),
		"long text":    "- {expected: [" + strings.Repeat("{$file: long.txt},", 1000) + "]}",
		"with aliases": strings.Repeat("- {expected: [{$file: aliases.yaml}]}\n", 1000),
	} {
		t.Run(name, func(t *testing.T) {
			files["a.yaml"] = content
			_, err := Load(files.Dir(t), "a.yaml", Options{})
			testkit.ErrorContains(t, err, "includes expand to more than 250,000 values")
		})
	}
	files["a.yaml"] = strings.Repeat("- {input: {$file: long.txt}, expected: {$file: long.txt}, evaluators: {$file: 3.yaml}}\n", 1000)
	_, err := Load(files.Dir(t), "a.yaml", Options{})
	testkit.Must(t, err)
}
