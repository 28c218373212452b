package runner

import (
	"cmp"
	"fmt"
	"os"
	"strconv"
	"strings"

	"example.com/assay/internal/doc"
	"example.com/assay/internal/fixture"
	"example.com/assay/internal/text"
	"example.com/assay/llm"
)

func getenv(name string) string { return strings.TrimSpace(os.Getenv(name)) }

// Mode returns the mode that ASSAY_MODE and a flag, if any, ask for.
func Mode(flag fixture.Mode) (fixture.Mode, error) {
	mode, err := fixture.ParseMode(getenv("ASSAY_MODE"))
	switch {
	case err != nil:
		return fixture.Replay, fmt.Errorf("ASSAY_MODE: %w", err)
	case flag == fixture.Update && (mode == fixture.Refresh || mode == fixture.DryRun):
		return mode, nil // each says more than -update does
	}
	return cmp.Or(flag, mode), nil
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

// overrideJudge applies ASSAY_JUDGE. Another model of the same provider keeps
// the judge's settings, its address above all; another provider starts afresh.
func (s *Suite) overrideJudge(cfg llm.Config) (_ llm.Config, overridden bool) {
	model := getenv("ASSAY_JUDGE")
	if model == "" {
		return cfg, false
	}
	s.keepStale = true
	if model == cfg.Model {
		return cfg, true
	}
	s.note("ASSAY_JUDGE sets the judge to %s", model)
	if provider(model) != provider(cfg.Model) {
		cfg = llm.Config{}
	}
	cfg.Model, cfg.Client = model, nil
	return cfg, true
}

func provider(model string) string {
	prefix, _, _ := strings.Cut(model, ":")
	return text.Key(prefix)
}
