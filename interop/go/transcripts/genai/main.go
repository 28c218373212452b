// Command genai runs a tool loop on Google's Gen AI SDK, and prints its contents.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"

	"google.golang.org/genai"

	"example.com/assay/interop/go/accounts"
)

func main() {
	ctx := context.Background()
	client, err := genai.NewClient(ctx, &genai.ClientConfig{Backend: genai.BackendGeminiAPI})
	if err != nil {
		log.Fatal(err)
	}
	contents := genai.Text(accounts.Question)
	for {
		reply, err := client.Models.GenerateContent(ctx, "scripted", contents, nil)
		if err != nil {
			log.Fatal(err)
		}
		contents = append(contents, reply.Candidates[0].Content)
		if len(reply.FunctionCalls()) == 0 {
			break
		}
		for _, call := range reply.FunctionCalls() {
			text, failed := accounts.Run(call.Name)
			response := map[string]any{"output": text}
			if failed {
				response = map[string]any{"error": text}
			}
			contents = append(contents, genai.NewContentFromFunctionResponse(call.Name, response, genai.RoleUser))
		}
	}
	if err := json.NewEncoder(os.Stdout).Encode(map[string]any{"contents": contents}); err != nil {
		log.Fatal(err)
	}
}
