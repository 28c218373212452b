package strict

import (
	"slices"

	"gopkg.in/yaml.v3"
)

// An anchor is converted once, and its aliases share the result.
type anchor struct {
	node         Node
	complete     bool
	size, height int // 0 until it is used
}

func (c *yamlConverter) alias(y *yaml.Node, depth int) (Node, error) {
	pos := Pos{c.file, y.Line}
	if c.anchors[y.Alias] == nil { // the anchor is on a key
		if _, err := c.convert(y.Alias, depth); err != nil {
			return Node{}, err
		}
	}
	a := c.anchors[y.Alias]
	if !a.complete {
		return Node{}, pos.Errorf("the alias *%s is inside its own anchor", y.Value)
	}
	if a.size == 0 {
		a.size, a.height = a.node.Size(), a.node.height()
	}
	if depth+a.height > maxDepth {
		return Node{}, pos.Errorf("with the alias *%s, %w", y.Value, ErrTooDeep)
	}
	c.repeats.Repeated += a.size
	if err := c.repeats.Check(); err != nil {
		return Node{}, pos.Errorf("aliases %w", err)
	}
	return a.node, nil
}

// markDefinitions sets Defines on top-level keys such as "defaults", which exist only to
// hold anchors. The anchor must be in use, so that a misspelt key is still an error.
func (c *yamlConverter) markDefinitions(y *yaml.Node, n *Node) {
	if y.Kind != yaml.MappingNode {
		return
	}
	used := func(y *yaml.Node) bool { return c.anchors[y] != nil && c.anchors[y].size > 0 }
	member := 0
	for pair := range slices.Chunk(y.Content, 2) {
		if pair[0].Tag != "!!merge" {
			n.Items[member].Defines = used(pair[1]) || slices.ContainsFunc(pair[1].Content, used)
			member++
		}
	}
}
