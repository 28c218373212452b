package settings

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/input/dataset"
)

func (s *Suite) resolvePolicy(set *dataset.Set) (err error) {
	s.Policy, err = dataset.LoadPolicy(s.Root, set, s.Code.Policy)
	s.Policy.Mutate = s.Policy.Mutate || s.Policy.MinCaught != nil || s.mutate
	return errors.Join(err, s.applyPassRate(), s.applyBudget())
}

func (s *Suite) applyPassRate() (err error) {
	if s.passRate == "" {
		return nil
	}
	p := s.Policy
	if p.PassRate, err = strconv.ParseFloat(s.passRate, 64); err != nil || p.Validate() != nil {
		return fmt.Errorf("PASS_RATE: %q is not a number above 0 and at most 1; write 90%% as 0.9", s.passRate)
	}
	s.Note("PASS_RATE sets the bar to %s, in place of the policy's %s", wording.Number(p.PassRate), wording.Number(s.Policy.PassRate))
	s.Policy = p
	return nil
}

// applyBudget applies the budget from the flag or ASSAY_BUDGET, such as calls=200,usd=5.
func (s *Suite) applyBudget() error {
	if s.budget == "" {
		return nil
	}
	parts := strict.Node{Kind: strict.Map}
	for part := range strings.SplitSeq(s.budget, ",") {
		key, amount, _ := strings.Cut(part, "=")
		parts.Items = append(parts.Items, strict.Node{Kind: strict.Text, Key: key, Value: amount})
	}
	if !strict.NewDecoder("").Decode(&parts, &s.Policy.Budget) || s.Policy.Validate() != nil {
		return fmt.Errorf("the budget %q is not like calls=200,tokens=500000,usd=5", s.budget)
	}
	return nil
}
