package strict

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// ParseYAML returns the documents in a YAML file, leaving out empty ones.
func ParseYAML(file string, data []byte) ([]Node, error) {
	return (&yamlConverter{file: file}).parse(data)
}

func (c *yamlConverter) parse(data []byte) ([]Node, error) {
	// First, as inside brackets or quotation marks YAML takes a marker for text.
	if err := findConflict(Pos{File: c.file}, data); err != nil {
		return nil, err
	}
	data, c.mask = maskQuestions(data)
	roots, err := yamlRoots(data)
	if err != nil {
		return nil, yamlError(c.file, data, err)
	}
	c.source, c.anchors = yamlSource{data: data}, map[*yaml.Node]*anchor{}
	docs := make([]Node, len(roots))
	for i, root := range roots {
		if docs[i], err = c.convert(root, 0); err != nil {
			return nil, err
		}
	}
	for i, root := range roots {
		c.markDefinitions(root, &docs[i])
	}
	return slices.DeleteFunc(docs, func(n Node) bool { return n.Kind == Null }), nil
}

func yamlRoots(data []byte) (roots []*yaml.Node, _ error) {
	for dec := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var document yaml.Node
		if err := dec.Decode(&document); errors.Is(err, io.EOF) {
			return roots, nil
		} else if err != nil {
			return nil, err
		}
		roots = append(roots, document.Content[0])
	}
}

type yamlConverter struct {
	file    string
	above   int // how many of the file's lines come before the text
	mask    mask
	source  yamlSource
	anchors map[*yaml.Node]*anchor
	repeats Repeats
}

func (c *yamlConverter) convert(y *yaml.Node, depth int) (n Node, err error) {
	pos := Pos{c.file, y.Line}
	if depth > maxDepth {
		return n, pos.Errorf("%w", ErrTooDeep)
	}
	c.repeats.Written += TextSize(y.Value)
	if y.Kind == yaml.AliasNode {
		return c.alias(y, depth)
	}
	if y.Anchor != "" {
		a := new(anchor)
		c.anchors[y] = a
		defer func() { a.node, a.complete = n, true }()
	}
	n.Line, n.Anchored = int32(c.above+y.Line), y.Anchor != ""
	switch y.Kind {
	case yaml.SequenceNode:
		n.Kind, n.Items = List, make([]Node, len(y.Content))
		for i, item := range y.Content {
			if n.Items[i], err = c.convert(item, depth+1); err != nil {
				return n, err
			}
		}
	case yaml.MappingNode:
		n.Kind = Map
		n.Items, err = c.members(y, depth)
	default:
		if y.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(y.Tag, "!!") {
			return n, pos.Errorf("YAML takes %s for a tag; put the text in quotation marks", y.Tag)
		}
		n.Kind, n.Value = scalarKind(y), c.mask.remove(y.Value)
		n.Commented = y.Style == 0 && looksLikeText(y.LineComment)
	}
	return n, err
}

// members converts a mapping and applies its << merge keys. The mapping's own members win.
func (c *yamlConverter) members(y *yaml.Node, depth int) ([]Node, error) {
	items := make([]Node, 0, len(y.Content)/2)
	seen := map[string]bool{}
	var merged []Node
	before := c.repeats.Repeated
	for pair := range slices.Chunk(y.Content, 2) {
		key, name, pos := pair[0], c.mask.remove(pair[0].Value), Pos{c.file, pair[0].Line}
		c.repeats.Written += TextSize(name)
		item, err := c.convert(pair[1], depth+1)
		switch {
		case err != nil:
			return nil, err
		case depth > 0 && c.repeats.Repeated-before > FreeRepeats: // only the top-level mapping holds many cases, so it is exempt
			return nil, pos.Errorf("aliases expand to more than 250,000 values in one case or setting; share less")
		case key.Kind != yaml.ScalarNode:
			return nil, pos.Errorf("a key must be text; quote a value that starts with { or [")
		case key.Tag == "!!merge":
			merged = append(merged, item.AsList()...)
		case seen[name]:
			return nil, pos.Errorf("the key %q is given twice; remove one, or look for a missing \"- \"", name)
		default:
			seen[name] = true
			item.Key, item.Line = name, int32(c.above+key.Line)
			if c.source.folded(key, pair[1]) {
				if item.Folded = true; item.Anchored {
					c.anchors[pair[1]].node.Folded = true
				}
			}
			item.Commented = item.Commented || item.Kind == Null && looksLikeValue(key.LineComment)
			items = append(items, item)
		}
	}
	for _, m := range merged {
		if m.Kind != Map {
			return nil, Pos{c.file, y.Line}.Errorf("<< needs a mapping, not %s", m.Kind)
		}
		for _, item := range m.Items {
			if !seen[item.Key] {
				seen[item.Key] = true
				items = append(items, item)
			}
		}
	}
	return items, nil
}
