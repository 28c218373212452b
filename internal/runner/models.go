package runner

import (
	"example.com/assay/internal/cost"
	"example.com/assay/internal/dataset"
	"example.com/assay/internal/doc"
	"example.com/assay/internal/target"
	"example.com/assay/judgefake"
	"example.com/assay/llm"
)

// A model is a client and the configuration that keys its recordings.
type model struct {
	cfg    llm.Config
	client llm.Model // nil if the suite has no use for one
}

// choose returns the configuration given in Go, under the name field, or else the header's.
func choose(given llm.Config, field string, header dataset.Setting[llm.Config]) (_ llm.Config, _ doc.Pos, found bool) {
	if given.Model != "" || given.Client != nil || given.Embedder != nil {
		return given, doc.Pos{File: field}, true
	}
	if header.Value != nil {
		return *header.Value, header.Pos, true
	}
	return given, doc.Pos{}, false
}

// loadJudge settles on the judge, if needer is a case that calls for one.
func (s *Suite) loadJudge(header dataset.Setting[llm.Config], needer *dataset.Case) error {
	cfg, pos, found := choose(s.cfg.Judge, "Suite.Judge", header)
	if needer == nil {
		return nil
	}
	cfg, overridden := s.overrideJudge(cfg)
	switch {
	case overridden:
		pos = doc.Pos{File: "ASSAY_JUDGE"}
	case !found && s.cfg.Partial:
		return nil
	case !found:
		return needer.Pos.Errorf("case %q needs a judge, and none is named; "+
			`add judge: {model: "openai:gpt-5-mini"} to the dataset's header, or set Suite.Judge or ASSAY_JUDGE`, needer.ID)
	}
	if cfg.Model == judgefake.OfflineModel && cfg.Client == nil {
		cfg.Client = judgefake.Offline()
	}
	client, err := llm.New(cfg)
	s.judge = model{cfg, client}
	return s.loaded("judge", cfg, pos, err)
}

// loadEmbedder is loadJudge for the embedding model.
func (s *Suite) loadEmbedder(header dataset.Setting[llm.Config], needer *dataset.Case) (err error) {
	cfg, pos, found := choose(s.cfg.Embeddings, "Suite.Embeddings", header)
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
	for i := range s.cases {
		spec := s.cases[i].Target
		if _, seen := s.targets[spec]; !seen && spec != nil && s.cfg.Target == nil {
			t, err := target.New(spec, s.secrets)
			s.targets[spec], errs = t, append(errs, err)
		}
	}
	return doc.Join(errs)
}

// target returns the app that answers c, or nil if its own output is graded.
func (s *Suite) target(c *dataset.Case) target.Target {
	if s.cfg.Target != nil {
		return s.cfg.Target
	}
	return s.targets[c.Target]
}
