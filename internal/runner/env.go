package runner

import (
	"fmt"
	"os"
	"strconv"
	"strings"

	"example.com/assay/internal/fixture"
	"example.com/assay/internal/text"
	"example.com/assay/llm"
)

func getenv(name string) string { return strings.TrimSpace(os.Getenv(name)) }

// Mode returns the mode that ASSAY_MODE and the -update flag ask for.
func Mode(update bool) (fixture.Mode, error) {
	mode, err := fixture.ParseMode(getenv("ASSAY_MODE"))
	if err != nil {
		return fixture.Replay, fmt.Errorf("ASSAY_MODE: %w", err)
	}
	if update && !mode.Records() {
		mode = fixture.Update
	}
	return mode, nil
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
