package nunjucks

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/testkit"
)

var sampleVars, _ = strict.Parse("a.yaml", []byte(`{name: " ada b ", n: 1.50, empty: [], list: [a, b], user: {plan: yearly, seats: 3}, json: '{"a": [1]}'}`))

var rendered = map[string]string{
	"{{ true == 1 }} {{ '1.50' == n }} {{ empty == '' }} {{ missing == 0 }}":          "true true true false",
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

func TestRender(t *testing.T) {
	for source, want := range rendered {
		parsed, err := Parse(source)
		testkit.Must(t, err)
		if got, _, err := parsed.Render(sampleVars, new(Budget)); got != want || err != nil {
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
		strings.Repeat("{% set name = name ~ name %}", 40):                                                                             tooMuch,
		strings.Repeat("{% for a in list %}", 40) + strings.Repeat("{% endfor %}", 40):                                                 tooMuch,
		strings.Repeat("{% for a in list %}", 12) + strings.Repeat("{% if n %}{% endif %}", 1000) + strings.Repeat("{% endfor %}", 12): tooMuch,
		strings.Repeat("{% set name = name ~ name %}", 16) + strings.Repeat("{% set n = name | length %}", 1000):                       tooMuch,
	} {
		parsed, err := Parse(source)
		if err == nil {
			_, _, err = parsed.Render(sampleVars, new(Budget))
		}
		testkit.ErrorContains(t, err, want)
	}
}

func TestBudgetIsShared(t *testing.T) {
	parsed, err := Parse(strings.Repeat("{% set name = name ~ name %}", 19))
	testkit.Must(t, err)
	var budget Budget
	renderings := 0
	for ; err == nil && renderings < 100; renderings++ {
		_, _, err = parsed.Render(sampleVars, &budget)
	}
	if testkit.ErrorContains(t, err, tooMuch); renderings == 1 {
		t.Error("one rendering was too much")
	}
}

func FuzzRender(f *testing.F) {
	testkit.Fuzz(f, func(_ *testing.T, source string) {
		if parsed, err := Parse(source); err == nil {
			_, _, _ = parsed.Render(sampleVars, new(Budget))
		}
	}, slices.Sorted(maps.Keys(rendered))...)
}
