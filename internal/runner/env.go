package runner

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"example.com/assay/internal/dataset"
	"example.com/assay/internal/doc"
	"example.com/assay/internal/fixture"
	"example.com/assay/internal/text"
	"example.com/assay/llm"
)

func getenv(name string) string { return strings.TrimSpace(os.Getenv(name)) }

// variables are the names that Assay reads. Those on the second line are for its own tests.
var variables = strings.Fields(`
	ASSAY_MODE ASSAY_JUDGE ASSAY_EVALUATOR ASSAY_BUDGET ASSAY_MUTATE ASSAY_UPDATE_BASELINE ASSAY_SHARD ASSAY_REPORT ASSAY_OUT PASS_RATE
	ASSAY_REALDATA ASSAY_NODE_MODULES ASSAY_LLAMA_SERVER ASSAY_LLAMA_MODEL ASSAY_TOOLS`)

// notSettings matches a user's credentials, and what Kubernetes sets for a service named assay.
var notSettings = regexp.MustCompile(`_(KEY|TOKEN|SECRET|PASSWORD)$|_SERVICE_(HOST|PORT)|_PORT($|_\d)`)

// checkEnv reports the variables that are named as ours and would be ignored.
func checkEnv(environ []string) error {
	var errs []error
	for _, pair := range environ {
		name, value, _ := strings.Cut(pair, "=")
		if runtime.GOOS == "windows" {
			name = strings.ToUpper(name)
		}
		ours := strings.HasPrefix(strings.ToUpper(name), "ASSAY_")
		if ours && strings.TrimSpace(value) != "" && !slices.Contains(variables, name) && !notSettings.MatchString(name) {
			errs = append(errs, fmt.Errorf("unknown variable %s; %s", text.Line(name), suggestVariable(name)))
		}
	}
	return errors.Join(errs...)
}

func suggestVariable(name string) string {
	public := variables[:slices.Index(variables, "PASS_RATE")+1]
	if bare := name[len("ASSAY_"):]; slices.Contains(public, bare) {
		name = bare
	}
	return text.Suggest(name, public)
}

// Mode returns the mode that ASSAY_MODE and a flag, if any, ask for. They may not contradict each other.
func Mode(flag fixture.Mode) (fixture.Mode, error) {
	value := getenv("ASSAY_MODE")
	mode, err := fixture.ParseMode(value)
	switch {
	case err != nil:
		return fixture.Replay, fmt.Errorf("ASSAY_MODE: %w", err)
	case flag == "", flag == fixture.Update && (mode == fixture.Refresh || mode == fixture.DryRun):
		return mode, nil // each says more than -update does
	case value == "", flag == mode, flag == fixture.Replay, flag == fixture.DryRun && (mode == fixture.Update || mode == fixture.Replay):
		return flag, nil
	}
	return fixture.Replay, fmt.Errorf("ASSAY_MODE is %s, and the flag -%s asks for another mode; remove one", mode, flag)
}

// overrideBudget applies a flag or ASSAY_BUDGET, such as calls=200,usd=5.
func (s *Suite) overrideBudget() error {
	value := cmp.Or(s.cfg.Budget, getenv("ASSAY_BUDGET"))
	if value == "" {
		return nil
	}
	parts := doc.Node{Kind: doc.Map}
	for part := range strings.SplitSeq(value, ",") {
		key, amount, _ := strings.Cut(part, "=")
		parts.Items = append(parts.Items, doc.Node{Kind: doc.Text, Key: key, Value: amount})
	}
	if !doc.NewDecoder("").Decode(&parts, &s.policy.Budget) || s.policy.Validate() != nil {
		return fmt.Errorf("the budget %q is not like calls=200,tokens=500000,usd=5", value)
	}
	return nil
}

// overrideSwitches applies ASSAY_MUTATE and ASSAY_UPDATE_BASELINE, and their flags.
func (s *Suite) overrideSwitches() error {
	mutate, mutateErr := envSwitch("ASSAY_MUTATE")
	accept, acceptErr := envSwitch("ASSAY_UPDATE_BASELINE")
	s.policy.Mutate = s.policy.Mutate || s.policy.MinCaught != nil || s.cfg.Mutate || mutate
	s.cfg.UpdateBaseline = s.cfg.UpdateBaseline || accept
	return errors.Join(mutateErr, acceptErr)
}

func envSwitch(name string) (bool, error) {
	on, err := strconv.ParseBool(cmp.Or(getenv(name), "0"))
	if err != nil {
		return false, fmt.Errorf("%s: %q is not 1 or 0", name, getenv(name))
	}
	return on, nil
}

// overridePassRate applies PASS_RATE.
func (s *Suite) overridePassRate() error {
	value := getenv("PASS_RATE")
	if value == "" {
		return nil
	}
	p := s.policy
	var err error
	if p.PassRate, err = strconv.ParseFloat(value, 64); err != nil || p.Validate() != nil {
		return fmt.Errorf("PASS_RATE: %q is not a number above 0 and at most 1; write 90%% as 0.9", value)
	}
	s.note("PASS_RATE sets the bar to %s, in place of the policy's %s", text.Number(p.PassRate), text.Number(s.policy.PassRate))
	s.policy = p
	return nil
}

// overrideJudge applies ASSAY_JUDGE, which takes the place of a whole panel.
// Another model of the same provider keeps the first judge's settings, its
// address above all; another provider starts afresh.
func (s *Suite) overrideJudge(panel []dataset.Judge) (_ []dataset.Judge, overridden bool) {
	model := getenv("ASSAY_JUDGE")
	if model == "" {
		return panel, false
	}
	s.keepStale = true
	var j dataset.Judge
	if len(panel) > 0 {
		j = panel[max(0, slices.IndexFunc(panel, func(j dataset.Judge) bool { return j.Model == model }))]
	}
	if model != j.Model || len(panel) > 1 {
		s.note("ASSAY_JUDGE sets the judge to %s", model)
	}
	if provider(model) != provider(j.Model) {
		j.Config = llm.Config{}
	}
	if model != j.Model {
		j.Model, j.Client = model, nil
	}
	return []dataset.Judge{j}, true
}

func provider(model string) string {
	prefix, _, _ := strings.Cut(model, ":")
	return text.Key(prefix)
}
