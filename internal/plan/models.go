package plan

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/assay/internal/drive"
	"example.com/assay/internal/grade"
	"example.com/assay/internal/input/dataset"
	"example.com/assay/internal/replay/cost"
	"example.com/assay/internal/settings"
	"example.com/assay/judgefake"
	"example.com/assay/llm"
)

// loadJudge creates the judge's clients. c is the first case that needs a judge,
// or nil if none does.
func (s *Suite) loadJudge(c *dataset.Case) error {
	if c == nil {
		return nil
	}
	if len(s.Judge.Panel) == 0 && !s.options.CodeToCome {
		return c.Pos.Errorf("case %q needs a judge, and none is named; "+
			`add judge: {model: "openai:gpt-5-mini"} to the dataset's header, or set Suite.Judge or ASSAY_JUDGE`, c.ID)
	}
	if s.KeepStale = s.KeepStale || s.Judge.FromVariable; s.Judge.Changed {
		s.Note("ASSAY_JUDGE sets the judge to %s", s.Judge.Panel[0].Model)
	}
	samples := map[string]int{}
	for _, j := range s.Judge.Panel {
		client, err := newClient(j.Config)
		if j.Samples < 0 || j.Samples > maxRepeats {
			err = fmt.Errorf("samples is %d; want 1 to %d", j.Samples, maxRepeats)
		}
		if err = cmp.Or(err, s.checkModel("judge", j.Model)); err != nil {
			return s.Judge.Pos.Errorf("judge: %w", err)
		}
		for range j.Samples {
			s.Grader.Voters = append(s.Grader.Voters, grade.Voter{Config: j.Config, Client: client, Sample: samples[j.Model]})
			samples[j.Model]++
		}
	}
	return nil
}

func newClient(cfg llm.Config) (llm.Model, error) {
	if cfg.Model == judgefake.OfflineModel && cfg.Client == nil {
		cfg.Client = judgefake.Offline()
	}
	return llm.New(cfg)
}

// loadSimulator creates the client of the model that plays the user, if a case has one.
func (s *Suite) loadSimulator() error {
	i := slices.IndexFunc(s.Cases, func(c *dataset.Case) bool { return c.User != nil })
	cfg := s.Simulator.Config
	switch {
	case i < 0, cfg == nil && s.options.CodeToCome:
		return nil
	case cfg == nil:
		return s.Cases[i].Pos.Errorf("case %q has a user, and no model is named to play it; "+
			`add simulator: {model: "openai:gpt-5-mini"} to the dataset's header, or set Suite.Simulator`, s.Cases[i].ID)
	}
	client, err := newClient(*cfg)
	if err = cmp.Or(err, s.checkModel("simulated user", cfg.Model)); err != nil {
		return s.Simulator.Pos.Errorf("simulator: %w", err)
	}
	s.simulator = &drive.Simulator{Config: *cfg, Client: client}
	return nil
}

// loadEmbedder creates the embedding model's client. c is the first case that
// needs it, or nil if none does.
func (s *Suite) loadEmbedder(c *dataset.Case) error {
	switch {
	case c == nil, s.Embeddings.Config == nil && s.options.CodeToCome:
		return nil
	case s.Embeddings.Config == nil:
		return c.Pos.Errorf("case %q needs an embedding model, and none is named; "+
			`add embeddings: {model: "openai:text-embedding-3-small"} to the dataset's header, or set Suite.Embeddings`, c.ID)
	}
	cfg := *s.Embeddings.Config
	if cfg.Model == judgefake.OfflineModel && cfg.Embedder == nil {
		cfg.Embedder = judgefake.Embedder()
	}
	embedder, err := llm.NewEmbedder(cfg)
	if err = cmp.Or(err, s.checkModel("embedding model", cfg.Model)); err != nil {
		return s.Embeddings.Pos.Errorf("embedding model: %w", err)
	}
	s.Grader.Embeddings, s.Grader.Embedder = cfg, embedder
	return nil
}

// checkModel adds a note if model is a fake. It returns an error if the run could
// call a model that has no price while the budget is in dollars.
func (s *Suite) checkModel(role, model string) error {
	if settings.Provider(model) == settings.Provider(judgefake.OfflineModel) {
		s.Note("the %s is a stand-in, not a language model", role)
	}
	if _, priced := cost.Prices(s.Policy.Prices).Find(model); !priced && s.Policy.Budget.USD != nil && !s.Mode.Offline() {
		return cost.Unpriced(model)
	}
	return nil
}
