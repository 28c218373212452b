package settings_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/assay/eval"
	"example.com/assay/internal/settings"
	"example.com/assay/internal/testkit"
	"example.com/assay/llm"
	"example.com/assay/policy"
)

// Each setting is given in every place that can hold it. The places are then
// taken away from the strongest down, and the strongest that is left must win.
func TestPrecedence(t *testing.T) {
	for name, test := range map[string]struct {
		given sources
		get   func(*settings.Suite) any
		// want is the value with all places, then without the flag, the variable, Go, the header and policy.yaml.
		want string
	}{
		"budget": {
			sources{
				flags: settings.Flags{Budget: "calls=1"}, env: "ASSAY_BUDGET=calls=2", code: settings.Code{Policy: policy.Policy{Budget: policy.Budget{Calls: new(3)}}},
				header: "policy: {budget: {calls: 4}}", policy: "budget: {calls: 5}",
			},
			func(s *settings.Suite) any {
				if s.Policy.Budget.Calls == nil {
					return "none"
				}
				return *s.Policy.Budget.Calls
			},
			"1 2 3 4 5 none",
		},
		"pass rate": {
			sources{env: "PASS_RATE=0.2", code: settings.Code{Policy: policy.Policy{PassRate: 0.3}}, header: "policy: {pass_rate: 0.4}", policy: "pass_rate: 0.5"},
			func(s *settings.Suite) any { return s.Policy.PassRate },
			"0.2 0.2 0.3 0.4 0.5 0.9",
		},
		"judge": {
			sources{env: "ASSAY_JUDGE=openai:a", code: settings.Code{Judge: llm.Config{Model: "openai:b"}}, header: "judge: openai:c"},
			func(s *settings.Suite) any { return s.Judge.Pos },
			"ASSAY_JUDGE ASSAY_JUDGE Suite.Judge support.yaml:1",
		},
		"embeddings": {
			sources{code: settings.Code{Embeddings: llm.Config{Model: "openai:b"}}, header: "embeddings: openai:c"},
			func(s *settings.Suite) any { return s.Embeddings.Pos },
			"Suite.Embeddings Suite.Embeddings Suite.Embeddings support.yaml:1",
		},
		"grading": {
			sources{flags: settings.Flags{Evaluator: "agent"}, env: "ASSAY_EVALUATOR=rule", header: "evaluator: hybrid"},
			func(s *settings.Suite) any { return s.Cases[0].Grading.Mode },
			"agent rule hybrid hybrid",
		},
		"trials": {
			sources{code: settings.Code{Trials: eval.Trials{Count: 3}}, header: "trials: 4"},
			func(s *settings.Suite) any { return s.TrialsOf(s.Cases[0]).Count },
			"3 3 3 4 0 0",
		},
		"name": {
			sources{code: settings.Code{Name: "go"}, header: "name: header"},
			func(s *settings.Suite) any { return s.Name },
			"go go go header support support",
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := test.given
			var got []string
			for _, takeAway := range []func(){
				func() {},
				func() { s.flags = settings.Flags{} },
				func() { s.env = "" },
				func() { s.code = settings.Code{} },
				func() { s.header = "" },
				func() { s.policy = "" },
			} {
				takeAway()
				got = append(got, fmt.Sprint(test.get(s.suite(t))))
			}
			if got := strings.TrimSpace(strings.Join(got, " ")); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestABudgetIsOverriddenPartByPart(t *testing.T) {
	b := sources{env: "ASSAY_BUDGET=usd=2.5,tokens=7", policy: "budget: {calls: 5, usd: 9}"}.suite(t).Policy.Budget
	if *b.Calls != 5 || *b.Tokens != 7 || *b.USD != 2.5 {
		t.Errorf("got %d calls, %d tokens and $%v", *b.Calls, *b.Tokens, *b.USD)
	}
}

func TestMutateIsOnIfAnyPlaceAsks(t *testing.T) {
	for _, s := range []sources{{flags: settings.Flags{Mutate: true}, env: "ASSAY_MUTATE=0"}, {env: "ASSAY_MUTATE=1"}, {policy: "mutate: true"}, {policy: "min_caught: 0.5"}} {
		if !s.suite(t).Policy.Mutate {
			t.Errorf("it is off with %+v", s)
		}
	}
	if (sources{}).suite(t).Policy.Mutate {
		t.Error("it is on by default")
	}
}

func TestOverridesThatMoveTheBarAreNoted(t *testing.T) {
	s := sources{env: "PASS_RATE=0.5 ASSAY_EVALUATOR=agent", cases: "[{id: a, goal: x}, {id: b, goal: y}, {id: plain, input: z}]"}.suite(t)
	want := []string{"PASS_RATE sets the bar to 0.5, in place of the policy's 0.9", "every scenario is graded in the agent mode, whatever its dataset says"}
	if !slices.Equal(s.Notes, want) || !s.Regraded || s.Cases[2].Grading.Mode != "" {
		t.Errorf("Regraded is %v, the plain case's mode is %q, and the notes are %q", s.Regraded, s.Cases[2].Grading.Mode, s.Notes)
	}
	if s := (sources{env: "ASSAY_EVALUATOR=rule"}).suite(t); s.Regraded || s.Notes != nil {
		t.Errorf("with no mode changed, Regraded is %v and the notes are %q", s.Regraded, s.Notes)
	}
}

func TestPanel(t *testing.T) {
	const (
		one = "judge: {model: 'openai:a', base_url: 'http://a.test', samples: 3}"
		two = "judge: [{model: 'openai:a', base_url: 'http://a.test'}, {model: 'openai:b', base_url: 'http://b.test'}]"
	)
	inGo := settings.Code{Judge: llm.Config{Model: "openai:x"}, Panel: []llm.Config{{Model: "gemini:y"}}}
	for name, test := range map[string]struct {
		given   sources
		want    string
		changed bool
	}{
		"Go's judge joins Go's panel":       {sources{header: one, code: inGo}, "openai:x×1 gemini:y×1", false},
		"Go's samples":                      {sources{header: one, code: settings.Code{Samples: 5}}, "openai:a×5 http://a.test", false},
		"the variable names the same":       {sources{header: one, env: "ASSAY_JUDGE=openai:a"}, "openai:a×3 http://a.test", false},
		"one provider keeps its address":    {sources{header: one, env: "ASSAY_JUDGE=openai:z"}, "openai:z×3 http://a.test", true},
		"another provider does not":         {sources{header: one, env: "ASSAY_JUDGE=gemini:z"}, "gemini:z×3", true},
		"the variable picks from the panel": {sources{header: two, env: "ASSAY_JUDGE=openai:b"}, "openai:b×1 http://b.test", true},
	} {
		t.Run(name, func(t *testing.T) {
			judge := test.given.suite(t).Judge
			var got []string
			for _, j := range judge.Panel {
				got = append(got, strings.TrimSpace(fmt.Sprintf("%s×%d %s", j.Model, j.Samples, j.BaseURL)))
			}
			if got := strings.Join(got, " "); got != test.want || judge.Changed != test.changed {
				t.Errorf("got %q with Changed %v, want %q with %v", got, judge.Changed, test.want, test.changed)
			}
		})
	}
}

func TestACaseTakesTheSuitesCountButNotItsQuorum(t *testing.T) {
	s := sources{header: "trials: {count: 5, pass: any}", cases: "[{id: a}, {id: b, trials: 3}, {id: c, trials: {pass: 2}}]"}.suite(t)
	for i, want := range []eval.Trials{{Count: 5, Pass: eval.Any}, {Count: 3}, {Count: 5, Pass: 2}} {
		if got := s.TrialsOf(s.Cases[i]); got != want {
			t.Errorf("%s: got %+v, want %+v", s.Cases[i].ID, got, want)
		}
	}
}

func TestGoCasesReplaceOrFollowTheDatasets(t *testing.T) {
	s := sources{
		header: "trials: 2", cases: "[{id: a, input: file}, {id: b, input: file}]",
		code: settings.Code{Cases: []eval.Case{{ID: "c", Input: "go"}, {ID: "a", Input: "go"}}},
	}.suite(t)
	var got []string
	for _, c := range s.Cases {
		got = append(got, fmt.Sprintf("%d %s %s %s, trials %d", c.Index, c.ID, c.Input, c.Pos, s.TrialsOf(c).Count))
	}
	if want := []string{"0 a go Suite.Cases[1], trials 2", "1 b file support.yaml:2, trials 2", "2 c go Suite.Cases[0], trials 0"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestMasksApplyTheHeaderAndThenGo(t *testing.T) {
	m := sources{
		env: "ACME_API_KEY=test-key-ABCD", header: `redact: ['\d+']` + "\nnormalize: [today]",
		code: settings.Code{Redact: strings.ToUpper},
	}.suite(t).Masks.ForCase()
	if got := m.Text("card 42, test-key-ABCD"); got != "CARD [REDACTED], [REDACTED]" || !m.OwnMasks {
		t.Errorf("got %q, with OwnMasks %v", got, m.OwnMasks)
	}
	if got := m.Normalized("due today"); got != "due [volatile]" {
		t.Errorf("got %q", got)
	}
}

func TestMistakesInEveryPlaceComeTogether(t *testing.T) {
	_, err := sources{env: "ASSAY_MODE=x", policy: "pass_rate: 2", cases: "[{id: a, inptu: x}]"}.resolve(t)
	testkit.ErrorContains(t, err, "ASSAY_MODE", "policy.yaml:1: pass_rate", `support.yaml:2: unknown key "inptu"`)
}

func TestASuiteNeedsCases(t *testing.T) {
	_, err := settings.ForSuite(settings.Run{}, t.TempDir(), settings.Code{})
	testkit.ErrorContains(t, err, "the suite has no cases")
}
