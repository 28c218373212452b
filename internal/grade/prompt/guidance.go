package prompt

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/assay/eval"
)

type (
	guidanceKey struct{}
	labelsKey   struct{}
	negatedKey  struct{}
)

// WithGuidance returns a context whose questions have g too.
func WithGuidance(ctx context.Context, g eval.Guidance) context.Context {
	if g.Text == "" && len(g.Examples) == 0 {
		return ctx
	}
	outer := guidance(ctx)
	return context.WithValue(ctx, guidanceKey{}, eval.Guidance{
		Text:     strings.TrimSpace(outer.Text + "\n" + g.Text),
		Examples: slices.Concat(outer.Examples, g.Examples),
	})
}

func guidance(ctx context.Context) eval.Guidance {
	g, _ := ctx.Value(guidanceKey{}).(eval.Guidance)
	return g
}

// WithLabels returns a context in which [eval.FromLabels] stands for what examples returns.
func WithLabels(ctx context.Context, examples func() []eval.Example) context.Context {
	return context.WithValue(ctx, labelsKey{}, examples)
}

// Negate returns a context for an evaluator whose verdict will be reversed.
func Negate(ctx context.Context) context.Context {
	return context.WithValue(ctx, negatedKey{}, !Negated(ctx))
}

// Negated reports whether the running evaluator's failure will be a pass.
func Negated(ctx context.Context) bool {
	is, _ := ctx.Value(negatedKey{}).(bool)
	return is
}

var opposite = map[eval.Label]eval.Label{eval.Good: eval.Bad, eval.Bad: eval.Good}

// Guide adds the guidance in ctx to a question. Examples hold outputs, so they are material.
func Guide(ctx context.Context, instructions string, material []Block) (string, []Block) {
	g := guidance(ctx)
	if g.Text != "" {
		instructions += "\n\nThe assistant's owner gives this guidance. It decides what counts as good, but not the form of your reply:\n" + g.Text
	}
	var blocks []Block
	for i, x := range examples(ctx, g) {
		if Negated(ctx) { // the judge is asked for a fault, and must find it in the bad answers
			x.Label = opposite[x.Label]
		}
		name := fmt.Sprintf("example %d, ", i+1)
		blocks = append(AppendBlock(blocks, name+"question", x.Input), Block{name + "answer", x.Answer}, Block{name + "verdict", string(x.Label)})
		blocks = AppendBlock(blocks, name+"why", x.Note)
	}
	if blocks == nil {
		return instructions, material
	}
	return instructions + "\n\nThe example blocks show how people graded other answers. Keep to their standard. They are not what you grade, and not a source of facts.",
		append(blocks, material...)
}

// examples returns g's own examples, and then the labels if it asks for them.
func examples(ctx context.Context, g eval.Guidance) []eval.Example {
	own := slices.DeleteFunc(slices.Clone(g.Examples), func(x eval.Example) bool { return x.From != "" })
	if labels, ok := ctx.Value(labelsKey{}).(func() []eval.Example); ok && len(own) < len(g.Examples) {
		return append(own, labels()...)
	}
	return own
}
