package settings

import (
	"errors"
	"fmt"
	"slices"

	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/input/dataset"
	"example.com/assay/internal/report"
)

// A variant says how one version of the app differs from the suite's own.
type variant struct {
	name  string
	pos   strict.Pos
	apply func(*Suite)
}

// resolveVariants lists the variants that are given in Go, or else those of the header.
func (s *Suite) resolveVariants(set *dataset.Set) error {
	s.gatesAll = set.GateAllVariants != nil && *set.GateAllVariants
	for i, v := range s.Code.Variants {
		s.variants = append(s.variants, variant{v.Name, strict.Pos{File: fmt.Sprintf("Suite.Variants[%d]", i)}, func(s *Suite) {
			if v.Target != nil || v.Session != nil {
				s.Code.Target, s.Code.Session = v.Target, v.Session
			}
		}})
	}
	if s.variants == nil && set.Variants != nil {
		if s.Code.HasApp() {
			return set.Where("variants").Errorf("these variants change the header's target, and the suite's own is given in Go; set Suite.Variants, or remove them")
		}
		if len(*set.Variants) == 0 {
			return set.Where("variants").Errorf("it names no variant; write it like {now: {}, short: {prompt: ...}}, or remove it")
		}
		for _, v := range set.VariantList() {
			s.variants = append(s.variants, variant{v.Name, v.Pos, func(s *Suite) { retarget(s.Cases, v) }})
		}
	}
	var errs []error
	named := map[string]string{}
	for _, v := range s.variants {
		key := naming.FileKey(v.name)
		if other, taken := named[key]; text.Blank(v.name) {
			errs = append(errs, v.pos.Errorf("the variant has no name; give it one"))
		} else if taken {
			errs = append(errs, v.pos.Errorf("the variants %q and %q would share recordings; rename one", other, v.name))
		}
		named[key] = v.name
	}
	return errors.Join(errs...)
}

// retarget gives each case that an app answers the variant's form of that app. If the variants'
// header has a target, it spares other kinds of app, as the variant's keys were not written for them.
func retarget(cases []*dataset.Case, v dataset.Variant) {
	var own *dataset.Target
	if i := slices.IndexFunc(cases, func(c *dataset.Case) bool {
		return c.Target != nil && !c.Target.IsNone() && c.Target.Pos.File == v.Pos.File
	}); i >= 0 {
		own = cases[i].Target
	}
	changed := map[*dataset.Target]*dataset.Target{} // cases that shared an app still do
	for _, c := range cases {
		base := c.Target
		if own != nil && base != nil && !sameKind(own, base) {
			continue
		}
		if changed[base] == nil {
			changed[base] = v.Of(base)
		}
		switch target := changed[base]; {
		case base == nil && c.Ready() && target != nil:
			c.OtherTarget = &target.Pos
		case !base.IsNone():
			c.Target = target
		}
	}
}

func sameKind(a, b *dataset.Target) bool {
	return (a.Command == nil) == (b.Command == nil) && (a.HTTP == nil) == (b.HTTP == nil) && (a.Model == nil) == (b.Model == nil)
}

// Variants returns the settings of each variant in order, or nil if there are none.
func (s *Suite) Variants() []*Suite {
	if s.variants == nil {
		return nil
	}
	list := make([]*Suite, len(s.variants))
	for i, v := range s.variants {
		own := *s
		own.Variant, own.Notes, own.Cases = &report.Variant{Of: s.Name, Name: v.name, Index: i, Gated: i > 0 && s.gatesAll}, slices.Clone(s.Notes), nil
		for _, c := range s.Cases {
			if i == 0 || c.Label == "" { // a labelled case tests the judge, which no variant changes
				own.Cases = append(own.Cases, new(*c))
			}
		}
		if v.apply(&own); i > 0 {
			own.UpdateBaseline, own.Policy.Mutate = false, false
			if s.gatesAll { // these rules rest on what only the first has: a baseline, labelled cases and mutants
				own.Policy.FailOnRegression, own.Policy.MinKappa, own.Policy.MinCorrectedRate, own.Policy.MinCaught = "", nil, nil, nil
			}
		}
		list[i] = &own
	}
	return list
}
