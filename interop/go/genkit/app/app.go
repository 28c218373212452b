// Package app is an agent on Genkit and Gemini, streamed.
package app

import (
	"context"
	"strings"

	"github.com/firebase/genkit/go/ai"
	"github.com/firebase/genkit/go/genkit"
	"github.com/firebase/genkit/go/plugins/googlegenai"

	"example.com/assay/interop/go/genkit/tools"
)

// A Bot answers questions about accounts.
type Bot struct {
	g     *genkit.Genkit
	tools []ai.ToolRef
}

// New starts Genkit.
func New(ctx context.Context) Bot {
	g := genkit.Init(ctx, genkit.WithPlugins(&googlegenai.GoogleAI{}), genkit.WithDefaultModel("googleai/gemini-2.5-flash"))
	return Bot{g, tools.Define(g)}
}

// Answer returns all that the model streamed.
func (b Bot) Answer(ctx context.Context, prompt, question string) (string, error) {
	var answer strings.Builder
	_, err := genkit.Generate(ctx, b.g, ai.WithSystem(prompt), ai.WithPrompt(question), ai.WithTools(b.tools...),
		ai.WithStreaming(func(_ context.Context, chunk *ai.ModelResponseChunk) error {
			answer.WriteString(chunk.Text())
			return nil
		}))
	return answer.String(), err
}
