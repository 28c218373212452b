package importer

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/testkit"
)

var sampleVars, _ = strict.Parse("a.yaml", []byte(`{name: " ada b ", n: 1.50, empty: [], list: [a, b], user: {plan: yearly, seats: 3}, json: '{"a": [1]}'}`))

var rendered = map[string]string{
	"{{name}}|{{ n }}|{{list}}|{{missing}}":                                           " ada b |1.5|a,b|",
	"{{ name | trim | title }} {{ name.toUpperCase() | length }}":                     "Ada B 7",
	"{{ user.plan }} {{ user['seats'] + 1 }} {{ list[1] ~ n * 2 }}":                   "yearly 4 b3",
	"{{ list | join(', ') }} {{ user | dump }} {{ (json | load).a }}":                 `a, b {"plan":"yearly","seats":3} 1`,
	"{{ missing | default('x') }} {{ '' | d('y', true) }} {{ 0 or 2 }}":               "x y 2",
	"{% if empty %}full{% endif %}{{ 'y' if empty | length else 'n' }}":               "fulln",
	"{% if n > 2 %}a{% elif not 'c' in list and n == '1.5' %}b{% else %}c{% endif %}": "b",
	"{% for k, v in user %}{{loop.index}}{{k}}={{v}} {% endfor %}":                    "1plan=yearly 2seats=3 ",
	"{% for x in empty %}a{% else %}b{% endfor %}{{ x is defined }}":                  "bfalse",
	"a \n{%- set n = '}}' -%}\n {{n}}{# {{ #}{% raw %}{{n}}{% endraw %}":              "a}}{{n}}",
}

func TestNunjucks(t *testing.T) {
	for source, want := range rendered {
		parsed, err := parseTemplate(source)
		testkit.Must(t, err)
		if got, _, err := parsed.render(sampleVars); got != want || err != nil {
			t.Errorf("%s: got %q and %v, want %q", source, got, err, want)
		}
	}
	for source, want := range map[string]string{
		"{{ name | shout }}":                   "the filter shout",
		"{{ name.constructor('x') }}":          "the method constructor",
		"{% include 'a' %}":                    "the tag {% include %}",
		"{% if n %}":                           "no {% endif %}",
		"{{ a b }}":                            `cannot be read at "b"`,
		"{{ missing ~ 'a' }}":                  "missing, which has no value",
		"{{" + strings.Repeat("(", 200) + "}}": "nested too deeply",
		strings.Repeat("{% set name = name ~ name %}", 40):                             "too much text",
		strings.Repeat("{% for a in list %}", 40) + strings.Repeat("{% endfor %}", 40): "too much text",
	} {
		parsed, err := parseTemplate(source)
		if err == nil {
			_, _, err = parsed.render(sampleVars)
		}
		testkit.ErrorContains(t, err, want)
	}
}

// FuzzImport takes its input as a template, and as a file of any tool.
func FuzzImport(f *testing.F) {
	var samples []string
	for source := range rendered {
		samples = append(samples, source)
	}
	slices.Sort(samples)
	for _, name := range strings.Fields("promptfooconfig.yaml providers.yaml service.yaml agentv.yaml present.eval.yaml shop.evalset.json pydantic.yaml") {
		data, _ := os.ReadFile("testdata/" + name)
		samples = append(samples, string(data))
	}
	testkit.Fuzz(f, func(t *testing.T, input string) {
		if parsed, err := parseTemplate(input); err == nil {
			_, _, _ = parsed.render(sampleVars)
		}
		if strings.Contains(input, "file:///") || strings.Contains(input, "**") {
			return // it would search this machine
		}
		dir := testkit.Files{"in.yaml": input}.Dir(t)
		d, err := Convert(filepath.Join(dir, "in.yaml"), Options{Output: filepath.Join(dir, "out.yaml")})
		if err != nil {
			return
		}
		var b strings.Builder
		testkit.Must(t, d.WriteYAML(&b))
		if _, err := strict.Parse("out.yaml", []byte(b.String())); err != nil || len(d.Losses) > 0 && !strings.Contains(b.String(), "type: todo") {
			t.Errorf("%v, with the losses %q, in\n%s", err, d.Losses, &b)
		}
	}, samples...)
}
