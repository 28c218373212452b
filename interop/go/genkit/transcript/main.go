// Command transcript runs an agent on Genkit, with a scripted model, and prints its history.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"

	"github.com/firebase/genkit/go/ai"
	"github.com/firebase/genkit/go/genkit"

	"example.com/assay/interop/go/accounts"
	"example.com/assay/interop/go/genkit/tools"
)

func main() {
	ctx := context.Background()
	g := genkit.Init(ctx)
	reply, err := genkit.Generate(ctx, g, ai.WithModel(scripted(g)), ai.WithPrompt(accounts.Question), ai.WithTools(tools.Define(g)...))
	if err != nil {
		log.Fatal(err)
	}
	if err := json.NewEncoder(os.Stdout).Encode(map[string]any{"history": reply.History()}); err != nil {
		log.Fatal(err)
	}
}

func scripted(g *genkit.Genkit) ai.Model {
	call := func(ref, name string) *ai.Part {
		return ai.NewToolRequestPart(&ai.ToolRequest{Ref: ref, Name: name, Input: map[string]any{"id": 7}})
	}
	replies := []*ai.Message{
		ai.NewModelMessage(ai.NewReasoningPart("A private thought.", nil), ai.NewTextPart("Let me look."), call("c1", "lookup_account")),
		ai.NewModelMessage(call("c2", "delete_account")),
		ai.NewModelTextMessage("I could not close it."),
	}
	options := &ai.ModelOptions{Supports: &ai.ModelSupports{Tools: true, Multiturn: true}}
	return genkit.DefineModel(g, "local/scripted", options, func(_ context.Context, req *ai.ModelRequest, _ ai.ModelStreamCallback) (*ai.ModelResponse, error) {
		next := replies[0]
		replies = replies[1:]
		return &ai.ModelResponse{Request: req, Message: next, FinishReason: ai.FinishReasonStop}, nil
	})
}
