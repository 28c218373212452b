package main

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/assay/internal/settings"
	"example.com/assay/internal/testkit"
)

func TestOnlyAStarIsWild(t *testing.T) {
	word := rapid.StringOfN(rapid.RuneFrom([]rune("aab**?[é")), 0, 5, -1)
	testkit.Check(t, func(rt *rapid.T) {
		pattern := word.Draw(rt, "pattern")
		re := regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + "$")
		// Few random ids match, so one is made from the pattern too.
		for _, id := range []string{word.Draw(rt, "id"), strings.ReplaceAll(pattern, "*", word.Draw(rt, "filling"))} {
			if got := matches(pattern, id); got != re.MatchString(id) {
				rt.Fatalf("got %v for %q", got, id)
			}
		}
	})
}

func TestFindRoot(t *testing.T) {
	top := testkit.Files{
		"policy.yaml": "", "repo/.git/HEAD": "",
		"repo/app/Policy.YML": "", "repo/app/datasets/deep/a.yaml": "", "repo/app/inner/golden/x": "",
		"repo/bare/datasets/a.yaml": "", "repo/bare/cases/a.yaml": "",
	}.Dir(t)
	in := func(path string) string { return filepath.Join(top, "repo", path) }
	for _, test := range []struct{ dataset, cwd, want string }{
		{"app/datasets/deep/a.yaml", ".", "app"},
		{"app/datasets/deep/a.yaml", "app/datasets/deep", "app"},
		{"app/datasets/*/a.yaml", "bare", "app"},
		{"app/inner/a.yaml", "app", "app/inner"},
		{"bare/datasets/a.yaml", ".", "."}, // the policy above the repository is not its own
		{"bare/datasets/a.yaml", "app", "bare"},
		{"bare/cases/a.yaml", "app", "bare/cases"},
	} {
		if got := findRoot(in(test.dataset), in(test.cwd)); got != in(test.want) {
			t.Errorf("%s from %s: got %s, want %s", test.dataset, test.cwd, got, in(test.want))
		}
	}
}

func TestRerunCommandKeepsTheFlagsThatPickRecordings(t *testing.T) {
	f := runFlags{name: "Support", Flags: settings.Flags{Evaluator: "agent", Mutate: true, Shard: "1/2"}, filter: filter{tags: []string{"smoke"}}}
	for got, want := range map[string]string{
		new(runFlags).command("a.yaml", nil)("", false): "assay run a.yaml",
		f.command("my cases", nil)("it's", true):        `assay run 'my cases' --name Support --evaluator agent --case 'it'\''s' --mutate --update`,
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
