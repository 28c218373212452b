package plan

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/drive"
	"example.com/assay/internal/grade"
	"example.com/assay/internal/input/dataset"
	"example.com/assay/internal/replay/cost"
	"example.com/assay/judgefake"
	"example.com/assay/llm"
)

// AssertSuite is the name of the suite that holds the one case of an evaltest.Assert.
const AssertSuite = "+assert"

// whereToName says where a model can be named, beside a variable.
func (s *Suite) whereToName(field string) string {
	if s.Name == AssertSuite {
		return "policy.yaml in the package's folder"
	}
	return "the dataset's header, policy.yaml or " + field
}

// loadJudge creates the judge's clients. c is the first case that needs a judge,
// or nil if none does.
func (s *Suite) loadJudge(c *dataset.Case) error {
	if c == nil {
		return nil
	}
	if len(s.Judge.Panel) == 0 && !s.options.CodeToCome {
		return c.Pos.Errorf("case %q needs a judge, and none is named; "+
			`add judge: {model: "openai:gpt-5-mini"} to %s, or set ASSAY_JUDGE`, c.ID, s.whereToName("Suite.Judge"))
	}
	if s.KeepStale = s.KeepStale || s.Judge.FromVariable; s.Judge.Changed {
		s.Note("ASSAY_JUDGE sets the judge to %s", s.Judge.Panel[0].Name())
	}
	samples := map[string]int{}
	for _, j := range s.Judge.Panel {
		client, err := s.loadModel("judge", &j.Config)
		if j.Samples < 0 || j.Samples > maxRepeats {
			err = fmt.Errorf("samples is %d; want 1 to %d", j.Samples, maxRepeats)
		}
		if err != nil {
			return s.Judge.Pos.Errorf("judge: %w", err)
		}
		for range j.Samples {
			s.Grader.Voters = append(s.Grader.Voters, grade.Voter{Config: j.Config, Client: client, Sample: samples[j.Model]})
			samples[j.Model]++
		}
	}
	return nil
}

// loadModel creates the client of a judge or a simulator, and gives cfg its name.
func (s *Suite) loadModel(role string, cfg *llm.Config) (llm.Model, error) {
	if cfg.Model = cfg.Name(); !filepath.IsAbs(cfg.Dir) {
		cfg.Dir = filepath.Join(s.Root, cfg.Dir)
	}
	// Not an error, as a gateway may drop it, and a replay sends nothing.
	if cfg.Temperature != nil && *cfg.Temperature != 1 && cfg.Client == nil && cfg.Command == nil && fixedTemperature().MatchString(cfg.Model) {
		s.Note("%s takes no temperature, so Anthropic will reject its calls; remove temperature from the %s's settings", cfg.Model, role)
	}
	client, err := NewModel(*cfg)
	return client, cmp.Or(err, s.checkModel(role, cfg.Model))
}

// fixedTemperature matches the names of Claude models after 4.6.
var fixedTemperature = text.LazyRegexp(`claude-[a-z]+-(4[-.][7-9]|[5-9])\b`)

// NewModel returns the model that a judge's settings describe: a provider's client, a
// command or the stand-in. It has no recording, timeout or retries; a tape adds those.
func NewModel(cfg llm.Config) (llm.Model, error) {
	if cfg.Model == judgefake.OfflineModel && cfg.Client == nil && cfg.Command == nil {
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
	client, err := s.loadModel("simulated user", cfg)
	if err != nil {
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
			`add embeddings: {model: "openai:text-embedding-3-small"} to %s`, c.ID, s.whereToName("Suite.Embeddings"))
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
	if naming.Provider(model) == naming.Provider(judgefake.OfflineModel) {
		s.Note("the %s is a stand-in, not a language model", role)
	}
	if _, priced := cost.Prices(s.Policy.Prices).Find(model); !priced && s.Policy.Budget.USD != nil && !s.Mode.Offline() {
		return cost.Unpriced(model)
	}
	return nil
}
