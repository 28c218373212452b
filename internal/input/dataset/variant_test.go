package dataset

import (
	"testing"

	"example.com/assay/internal/testkit"
)

func TestAVariantKeepsCredentialsOnlyForTheSameServer(t *testing.T) {
	load := func(header string) (targets []*Target) {
		set, err := Load(testkit.Files{"a.yaml": header + "\ncases: [{input: q}]"}.Dir(t), "a.yaml", Options{})
		testkit.Must(t, err)
		for _, v := range set.VariantList() {
			targets = append(targets, v.Of(set.Cases[0].Target))
		}
		return targets
	}
	models := load(`
target: {model: {model: "openai:a", base_url: "http://one.test", api_key_env: ONE}, system: Be kind.}
variants:
  same: {model: "openai:b", system: ""}
  provider: {model: "gemini:b"}
  server: {model: {model: "openai:b", base_url: "http://two.test"}}`)
	if m := models[0]; m.Model.Model != "openai:b" || m.Model.APIKeyEnv != "ONE" || m.System != "" {
		t.Errorf("on the same server: got %+v and %+v", m, m.Model)
	}
	for _, m := range models[1:] {
		if m.Model.APIKeyEnv != "" || m.Model.BaseURL == "http://one.test" || m.System != "Be kind." {
			t.Errorf("on another server: got %+v and %+v", m, m.Model)
		}
	}
	services := load(`
target: {http: {url: "http://one.test/a", headers: {Authorization: secret}, stream: $.text}}
variants: {path: {http: "http://one.test/b"}, host: {http: "http://two.test/a"}}`)
	if same, other := services[0].HTTP, services[1].HTTP; same.URL != "http://one.test/b" || same.Headers == nil || other.Headers != nil || other.Stream != "$.text" {
		t.Errorf("got %+v and %+v", same, other)
	}
}
