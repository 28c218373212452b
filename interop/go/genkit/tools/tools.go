// Package tools gives Genkit the shared tools.
package tools

import (
	"github.com/firebase/genkit/go/ai"
	"github.com/firebase/genkit/go/genkit"

	"example.com/assay/interop/go/accounts"
)

// Define registers the tools. They give a failure as text, since an error would end the run.
func Define(g *genkit.Genkit) (tools []ai.ToolRef) {
	for _, name := range accounts.Tools {
		tools = append(tools, genkit.DefineTool(g, name, "Acts on an account.", func(*ai.ToolContext, accounts.Account) (string, error) {
			text, _ := accounts.Run(name)
			return text, nil
		}))
	}
	return tools
}
