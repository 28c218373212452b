package settings_test

import (
	"os"
	"strings"
	"testing"

	"example.com/assay/internal/replay"
	"example.com/assay/internal/report"
	"example.com/assay/internal/settings"
	"example.com/assay/internal/testkit"
)

// sources are the places where a setting can be given.
type sources struct {
	flags  settings.Flags
	env    string // NAME=value pairs, separated by spaces
	code   settings.Code
	header string
	policy string
	cases  string // by default, one scenario
}

func (s sources) resolve(t *testing.T) (*settings.Suite, error) {
	for _, pair := range os.Environ() {
		if name, _, _ := strings.Cut(pair, "="); strings.HasPrefix(name, "ASSAY_") || name == "PASS_RATE" {
			t.Setenv(name, "")
		}
	}
	for pair := range strings.FieldsSeq(s.env) {
		name, value, _ := strings.Cut(pair, "=")
		t.Setenv(name, value)
	}
	if s.cases == "" {
		s.cases = "[{id: a, goal: Book it.}]"
	}
	s.code.Dataset = "support.yaml"
	root := testkit.Files{"support.yaml": s.header + "\ncases: " + s.cases, "policy.yaml": s.policy}.Dir(t)
	return settings.ForSuite(settings.ForRun(s.flags), root, s.code)
}

func (s sources) suite(t *testing.T) *settings.Suite {
	t.Helper()
	suite, err := s.resolve(t)
	testkit.Must(t, err)
	return suite
}

func TestMode(t *testing.T) {
	const conflict = replay.Mode("a conflict")
	for _, test := range []struct{ flag, variable, want replay.Mode }{
		{"", "", replay.Replay},
		{"", "LIVE", replay.Live},
		{replay.Update, "", replay.Update},
		{replay.Update, replay.Update, replay.Update},
		{replay.Update, replay.Refresh, replay.Refresh},
		{replay.Update, replay.DryRun, replay.DryRun},
		{replay.Update, replay.Replay, conflict},
		{replay.Update, replay.Live, conflict},
		{replay.DryRun, replay.Update, replay.DryRun},
		{replay.DryRun, replay.Replay, replay.DryRun},
		{replay.DryRun, replay.Refresh, conflict},
		{replay.Replay, replay.Live, replay.Replay},
	} {
		t.Run(string(test.flag+" over "+test.variable), func(t *testing.T) {
			given := sources{flags: settings.Flags{Mode: test.flag}, env: "ASSAY_MODE=" + string(test.variable)}
			want := test.want
			if _, err := given.resolve(t); want == conflict {
				testkit.ErrorContains(t, err, "asks for another mode")
				want = replay.Replay // which calls nothing
			} else {
				testkit.Must(t, err)
			}
			if got := settings.ForRun(given.flags).Mode; got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		})
	}
}

func TestShard(t *testing.T) {
	if got := (sources{}).suite(t).Shard; got != nil {
		t.Errorf("with none given, got %v", got)
	}
	for flag, want := range map[string]report.Shard{"": {Index: 2, Count: 8}, "3 / 3": {Index: 3, Count: 3}} {
		if got := (sources{flags: settings.Flags{Shard: flag}, env: "ASSAY_SHARD=2/8"}).suite(t).Shard; *got != want {
			t.Errorf("with the flag %q, got %v, want %v", flag, got, want)
		}
	}
}

func TestBadVariables(t *testing.T) {
	for env, want := range map[string]string{
		"ASSAY_MODE=updat":           `ASSAY_MODE: unknown mode "updat"; did you mean "update"?`,
		"ASSAY_SHARD=0/2":            `"0/2" is not like 2/8`,
		"ASSAY_SHARD=3/2":            `"3/2" is not like 2/8`,
		"ASSAY_SHARD=2":              `"2" is not like 2/8`,
		"ASSAY_MUTATE=please":        `ASSAY_MUTATE: "please" is not 1 or 0`,
		"ASSAY_UPDATE_BASELINE=2":    `ASSAY_UPDATE_BASELINE: "2" is not 1 or 0`,
		"ASSAY_EVALUATOR=strict":     `ASSAY_EVALUATOR: "strict" is not one of`,
		"ASSAY_BUDGET=5":             `the budget "5" is not like`,
		"ASSAY_BUDGET=usd=-1":        `the budget "usd=-1" is not like`,
		"ASSAY_BUDGET=calls=1,eur=2": `the budget "calls=1,eur=2" is not like`,
		"PASS_RATE=90":               `PASS_RATE: "90" is not a number above 0 and at most 1`,
		"PASS_RATE=0":                `PASS_RATE: "0" is not`,
		"PASS_RATE=NaN":              `PASS_RATE: "NaN" is not`,
		"ASSAY_JUGDE=openai:a":       `unknown variable ASSAY_JUGDE; did you mean "ASSAY_JUDGE"?`,
		"ASSAY_PASS_RATE=1":          `unknown variable ASSAY_PASS_RATE; did you mean "PASS_RATE"?`,
	} {
		t.Run(env, func(t *testing.T) {
			_, err := sources{env: env}.resolve(t)
			testkit.ErrorContains(t, err, want)
		})
	}
}

func TestVariablesThatAreNotSettings(t *testing.T) {
	_, err := sources{env: "ASSAY_JUDGE_KEY=a ASSAY_SERVICE_HOST=b ASSAY_PORT_80_TCP=c ASSAY_BLANK= ASSAYED=d"}.resolve(t)
	testkit.Must(t, err)
}
