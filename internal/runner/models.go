package runner

import (
	"cmp"
	"fmt"

	"example.com/assay/internal/cost"
	"example.com/assay/internal/dataset"
	"example.com/assay/internal/doc"
	"example.com/assay/internal/target"
	"example.com/assay/judgefake"
	"example.com/assay/llm"
)

// isSet reports whether Go code has given a model.
func isSet(cfg llm.Config) bool { return cfg.Model != "" || cfg.Client != nil || cfg.Embedder != nil }

// chooseJudge returns the judge or the panel that Go gives, or else the header's.
func (s *Suite) chooseJudge(header dataset.Setting[[]dataset.Judge]) (panel []dataset.Judge, pos doc.Pos) {
	if isSet(s.cfg.Judge) {
		panel, pos = []dataset.Judge{{Config: s.cfg.Judge}}, doc.Pos{File: "Suite.Judge"}
	}
	for _, cfg := range s.cfg.Panel {
		panel, pos = append(panel, dataset.Judge{Config: cfg}), doc.Pos{File: "Suite.Panel"}
	}
	if panel == nil && header.Value != nil {
		panel, pos = *header.Value, header.Pos
	}
	if overriding, ok := s.overrideJudge(panel); ok {
		return overriding, doc.Pos{File: "ASSAY_JUDGE"}
	}
	return panel, pos
}

// loadJudge settles on the judge, if needer is a case that calls for one.
func (s *Suite) loadJudge(header dataset.Setting[[]dataset.Judge], needer *dataset.Case) error {
	if needer == nil {
		return nil
	}
	panel, pos := s.chooseJudge(header)
	if len(panel) == 0 && !s.cfg.Partial {
		return needer.Pos.Errorf("case %q needs a judge, and none is named; "+
			`add judge: {model: "openai:gpt-5-mini"} to the dataset's header, or set Suite.Judge or ASSAY_JUDGE`, needer.ID)
	}
	taken := map[string]int{}
	for _, j := range panel {
		if j.Model == judgefake.OfflineModel && j.Client == nil {
			j.Client = judgefake.Offline()
		}
		client, err := llm.New(j.Config)
		samples := cmp.Or(s.cfg.Samples, j.Samples, 1)
		if samples < 0 || samples > maxRepeats {
			err = fmt.Errorf("samples is %d; want 1 to %d", samples, maxRepeats)
		}
		if err := s.loaded("judge", j.Config, pos, err); err != nil {
			return err
		}
		for range samples {
			s.seats = append(s.seats, seat{j.Config, client, taken[j.Model]})
			taken[j.Model]++
		}
	}
	return nil
}

// loadEmbedder is loadJudge for the embedding model.
func (s *Suite) loadEmbedder(header dataset.Setting[llm.Config], needer *dataset.Case) (err error) {
	cfg, pos, found := s.cfg.Embeddings, doc.Pos{File: "Suite.Embeddings"}, isSet(s.cfg.Embeddings)
	if !found && header.Value != nil {
		cfg, pos, found = *header.Value, header.Pos, true
	}
	switch {
	case needer == nil, !found && s.cfg.Partial:
		return nil
	case !found:
		return needer.Pos.Errorf("case %q needs an embedding model, and none is named; "+
			`add embeddings: {model: "openai:text-embedding-3-small"} to the dataset's header, or set Suite.Embeddings`, needer.ID)
	}
	if cfg.Model == judgefake.OfflineModel && cfg.Embedder == nil {
		cfg.Embedder = judgefake.Embedder()
	}
	s.embeddings = cfg
	s.embedder, err = llm.NewEmbedder(cfg)
	return s.loaded("embedding model", cfg, pos, err)
}

// loaded finishes the loading of a model, which gave err.
func (s *Suite) loaded(role string, cfg llm.Config, pos doc.Pos, err error) error {
	if provider(cfg.Model) == provider(judgefake.OfflineModel) {
		s.note("the %s is a stand-in, not a language model", role)
	}
	if _, priced := cost.Prices(s.policy.Prices).Find(cfg.Model); err == nil && !priced && s.policy.Budget.USD != nil && !s.mode.Offline() {
		err = cost.Unpriced(cfg.Model)
	}
	if err != nil {
		return pos.Errorf("%s: %w", role, err)
	}
	return nil
}

// loadTargets readies the targets that headers name, unless Go gives one.
func (s *Suite) loadTargets() error {
	s.targets = map[*target.Spec]target.Target{}
	var errs []error
	for _, c := range s.cases {
		spec := c.Target
		if _, seen := s.targets[spec]; !seen && spec != nil && !spec.IsNone() && s.cfg.Target == nil {
			t, err := target.New(spec, s.secrets)
			s.targets[spec], errs = t, append(errs, err)
		}
	}
	return doc.Join(errs)
}

// target returns the app that answers c, or nil if its own output is graded.
func (s *Suite) target(c *dataset.Case) target.Target {
	if c.Label != "" || c.Target.IsNone() {
		return nil
	}
	if s.cfg.Target != nil {
		return s.cfg.Target
	}
	return s.targets[c.Target]
}
