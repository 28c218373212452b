package importer

import (
	"fmt"
	"io"
	"strings"
	"unicode"

	"gopkg.in/yaml.v3"

	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/wording"
)

// WriteYAML writes the dataset, preceded by a comment for each suite-level loss.
func (d *Dataset) WriteYAML(w io.Writer) error {
	for _, loss := range d.suiteLosses {
		if _, err := fmt.Fprintf(w, "# Not carried over: %s\n", wording.Line(loss)); err != nil {
			return err
		}
	}
	enc := yaml.NewEncoder(w)
	enc.SetIndent(2)
	if err := enc.Encode(toYAML(with(strict.Node{Items: d.header}, "cases", d.cases))); err != nil {
		return err
	}
	return enc.Close()
}

func toYAML(n strict.Node) *yaml.Node {
	switch n.Kind {
	case strict.Text:
		return yamlText(n.Value)
	case strict.List, strict.Map:
		y := &yaml.Node{Kind: yaml.SequenceNode}
		if n.Kind == strict.Map {
			y.Kind = yaml.MappingNode
		}
		for _, item := range n.Items {
			if n.Kind == strict.Map {
				y.Content = append(y.Content, yamlText(item.Key))
			}
			y.Content = append(y.Content, toYAML(item))
		}
		return y
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Value: string(n.JSON())}
}

func yamlText(s string) *yaml.Node {
	y := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: s}
	// The library's other styles garble text that starts with white space or has odd line breaks.
	if flat := strings.ReplaceAll(s, "\n", ""); strings.TrimLeftFunc(s, unicode.IsSpace) != s || wording.Line(flat) != flat || s == "<<" {
		y.Style = yaml.DoubleQuotedStyle
	}
	return y
}
