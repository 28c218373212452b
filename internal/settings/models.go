package settings

import (
	"cmp"
	"path/filepath"
	"slices"

	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/input/dataset"
	"example.com/assay/llm"
)

// A Judge is the models that grade, and where they were named.
type Judge struct {
	// Panel is empty if none was named.
	Panel []dataset.Judge
	Pos   strict.Pos
	// FromVariable reports that ASSAY_JUDGE named the judge. Changed reports that this
	// differs from the suite's own.
	FromVariable, Changed bool
}

// A Model is the embedding model or the simulator, and where it was named.
type Model struct {
	// Config is nil if none was named.
	Config *llm.Config
	Pos    strict.Pos
}

func isSet(cfg llm.Config) bool { return cfg.Name() != "" || cfg.Client != nil || cfg.Embedder != nil }

func resolveJudge(variable string, code Code, set *dataset.Set) (j Judge) {
	if isSet(code.Judge) {
		j = Judge{Panel: []dataset.Judge{{Config: code.Judge}}, Pos: strict.Pos{File: "Suite.Judge"}}
	}
	for _, cfg := range code.Panel {
		j = Judge{Panel: append(j.Panel, dataset.Judge{Config: cfg}), Pos: strict.Pos{File: "Suite.Panel"}}
	}
	if j.Panel == nil && set.Judge != nil {
		j = Judge{Panel: slices.Clone(*set.Judge), Pos: set.Where("judge")}
		for i := range j.Panel {
			j.Panel[i].Dir = folderOf(j.Pos)
		}
	}
	if variable != "" {
		j = replaceJudge(j.Panel, variable)
	}
	for i := range j.Panel {
		j.Panel[i].Samples = cmp.Or(code.Samples, j.Panel[i].Samples, 1)
	}
	return j
}

// replaceJudge replaces a whole panel with one model. If the panel has that model,
// its settings are kept. Otherwise a model of the first judge's provider inherits
// that judge's settings, notably its base URL.
func replaceJudge(panel []dataset.Judge, model string) Judge {
	var j dataset.Judge
	if len(panel) > 0 {
		j = panel[max(0, slices.IndexFunc(panel, func(j dataset.Judge) bool { return j.Name() == model }))]
	}
	changed := model != j.Name() || len(panel) > 1
	if model != j.Name() {
		if naming.Provider(model) != naming.Provider(j.Model) || naming.Provider(model) == "command" {
			j.Config = llm.Config{}
		}
		j.Model, j.Client = model, nil
	}
	return Judge{Panel: []dataset.Judge{j}, Pos: strict.Pos{File: "ASSAY_JUDGE"}, FromVariable: true, Changed: changed}
}

func resolveModel(inCode llm.Config, field string, inHeader *llm.Config, pos strict.Pos) Model {
	if isSet(inCode) {
		return Model{&inCode, strict.Pos{File: field}}
	}
	if inHeader != nil {
		inHeader.Dir = folderOf(pos)
	}
	return Model{inHeader, pos}
}

// folderOf returns the folder of a file that names a model, from the suite's root.
func folderOf(pos strict.Pos) string { return filepath.Dir(filepath.FromSlash(pos.File)) }
