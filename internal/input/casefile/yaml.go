// Package casefile writes datasets, so that every text loads again as it was given.
package casefile

import (
	"fmt"
	"io"
	"strings"
	"unicode"

	"gopkg.in/yaml.v3"

	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/wording"
)

// WriteYAML writes a line of comment for each of comments, and then root.
func WriteYAML(w io.Writer, comments []string, root strict.Node) error {
	if err := writeComments(w, comments); err != nil {
		return err
	}
	enc := yaml.NewEncoder(w)
	enc.SetIndent(2)
	if err := enc.Encode(toYAML(root)); err != nil {
		return err
	}
	return enc.Close()
}

func writeComments(w io.Writer, comments []string) error {
	for _, comment := range comments {
		if _, err := fmt.Fprintf(w, "# %s\n", wording.Line(comment)); err != nil {
			return err
		}
	}
	return nil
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
	// The library's other styles garble text that starts with white space or has odd line
	// breaks. And a block that ends in a blank line would take in any that follow it.
	flat := strings.ReplaceAll(s, "\n", "")
	if strings.TrimLeftFunc(s, unicode.IsSpace) != s || wording.Line(flat) != flat || s == "<<" || strings.HasSuffix(s, "\n\n") {
		y.Style = yaml.DoubleQuotedStyle
	}
	return y
}
