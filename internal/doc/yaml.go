package doc

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"
)

// maxAliased bounds how many values a file's aliases may stand for. A long text
// counts as one more for every bytesPerValue.
const (
	maxAliased    = 50_000_000
	bytesPerValue = 64
)

// ParseYAML returns the documents in a YAML file, leaving out empty ones.
func ParseYAML(file string, data []byte) ([]Node, error) {
	c := yamlConverter{file: file, anchors: map[*yaml.Node]*anchor{}}
	data, c.masked = maskQuestions(data)
	roots, err := yamlRoots(data)
	if err != nil {
		return nil, yamlError(file, data, err)
	}
	var docs []Node
	for _, root := range roots {
		n, err := c.convert(root.Content[0], 0)
		if err != nil {
			return nil, err
		}
		if n.Kind == Map {
			c.markDefinitions(root.Content[0], &n)
		}
		if n.Kind != Null {
			docs = append(docs, n)
		}
	}
	return docs, nil
}

// markDefinitions finds the keys such as "defaults", which are only there for
// their anchors. A misspelt key that the file uses in no other way stays an error.
func (c *yamlConverter) markDefinitions(y *yaml.Node, n *Node) {
	used := func(y *yaml.Node) bool { return c.anchors[y] != nil && c.anchors[y].used }
	for pair := range slices.Chunk(y.Content, 2) {
		if used(pair[1]) || slices.ContainsFunc(pair[1].Content, used) {
			n.At(pair[0].Value).Defines = true
		}
	}
}

func yamlRoots(data []byte) (roots []*yaml.Node, err error) {
	for dec := yaml.NewDecoder(bytes.NewReader(data)); ; {
		root := new(yaml.Node)
		if err := dec.Decode(root); errors.Is(err, io.EOF) {
			return roots, nil
		} else if err != nil {
			return nil, err
		}
		roots = append(roots, root)
	}
}

type yamlConverter struct {
	file    string
	anchors map[*yaml.Node]*anchor
	size    int // values so far, with aliases expanded
	aliased int
	masked  bool
}

// An anchor is converted once, and its aliases share the result.
type anchor struct {
	node Node
	size int // 0 until it is complete
	used bool
}

func (c *yamlConverter) convert(y *yaml.Node, depth int) (n Node, err error) {
	pos := Pos{c.file, y.Line}
	if depth > maxDepth {
		return n, pos.Errorf("it nests more than %d levels deep", maxDepth)
	}
	if y.Kind == yaml.AliasNode {
		return c.alias(y, depth)
	}
	if y.Anchor != "" {
		a, before := new(anchor), c.size
		c.anchors[y] = a
		defer func() { a.node, a.size = n, c.size-before }()
	}
	c.size += 1 + len(y.Value)/bytesPerValue
	c.unmask(y)
	n.Line = int32(y.Line)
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
		n.Kind, n.Value = scalarKind(y), y.Value
		n.Commented = y.Style == 0 && looksLikeText(y.LineComment)
	}
	return n, err
}

func (c *yamlConverter) alias(y *yaml.Node, depth int) (Node, error) {
	pos := Pos{c.file, y.Line}
	a := c.anchors[y.Alias]
	switch {
	case a == nil: // the anchor is on a key
		return c.convert(y.Alias, depth+1)
	case a.size == 0:
		return Node{}, pos.Errorf("the alias *%s is inside its own anchor", y.Value)
	}
	c.size, a.used = c.size+a.size, true
	if c.aliased += a.size; c.aliased > maxAliased {
		return Node{}, pos.Errorf("aliases expand to more than %d values; share less, or split the file", maxAliased)
	}
	return a.node, nil
}

// members converts a mapping, applying merge keys: its own members win.
func (c *yamlConverter) members(y *yaml.Node, depth int) ([]Node, error) {
	items := make([]Node, 0, len(y.Content)/2)
	seen := map[string]bool{}
	var merged []Node
	for pair := range slices.Chunk(y.Content, 2) {
		key, pos := pair[0], Pos{c.file, pair[0].Line}
		c.unmask(key)
		item, err := c.convert(pair[1], depth+1)
		switch {
		case err != nil:
			return nil, err
		case key.Kind != yaml.ScalarNode:
			return nil, pos.Errorf("a key must be text; quote a value that starts with { or [")
		case key.Tag == "!!merge" && item.Kind == List:
			merged = append(merged, item.Items...)
		case key.Tag == "!!merge":
			merged = append(merged, item)
		case seen[key.Value]:
			return nil, pos.Errorf("the key %q is given twice; remove one, or look for a missing \"- \"", key.Value)
		default:
			seen[key.Value] = true
			item.Key, item.Line = key.Value, int32(key.Line)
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

// decimal leaves out what YAML alone takes for a number: 007, 0x1F, 1_000, .nan.
var decimal = regexp.MustCompile(`^[-+]?((0|[1-9][0-9]*)(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?$`)

func scalarKind(y *yaml.Node) Kind {
	switch y.ShortTag() {
	case "!!null":
		return Null
	case "!!bool":
		if _, err := strconv.ParseBool(y.Value); err == nil && len(y.Value) > 1 {
			return Bool
		}
	case "!!int", "!!float":
		if decimal.MatchString(y.Value) {
			return Number
		}
	}
	return Text
}

// jsonNumber respells the decimals that JSON lacks: +1, .5 and 2.
func jsonNumber(s string) string {
	s, negative := strings.CutPrefix(strings.TrimPrefix(s, "+"), "-")
	if whole, rest, ok := strings.Cut(s, "."); ok && whole == "" {
		s = "0" + s
	} else if ok && (rest == "" || rest[0] == 'e' || rest[0] == 'E') {
		s = whole + rest
	}
	if negative {
		return "-" + s
	}
	return s
}

// looksLikeText reports whether a comment is more likely the end of "order #42".
func looksLikeText(comment string) bool {
	return len(comment) > 1 && comment[1] >= '0' && comment[1] <= '9'
}
