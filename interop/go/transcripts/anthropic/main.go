// Command anthropic runs a tool loop on anthropic-sdk-go, and prints the SDK's own values.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"

	"github.com/anthropics/anthropic-sdk-go/v2"

	"example.com/assay/interop/go/accounts"
)

func main() {
	client := anthropic.NewClient()
	params := []anthropic.MessageParam{anthropic.NewUserMessage(anthropic.NewTextBlock(accounts.Question))}
	raw := []any{params[0]} // with the replies as they came
	for {
		reply, err := client.Messages.New(context.Background(), anthropic.MessageNewParams{Model: "scripted", MaxTokens: 100, Messages: params})
		if err != nil {
			log.Fatal(err)
		}
		params, raw = append(params, reply.ToParam()), append(raw, reply)
		var results []anthropic.ContentBlockParamUnion
		for _, block := range reply.Content {
			if block.Type == "tool_use" {
				text, failed := accounts.Run(block.Name)
				results = append(results, anthropic.NewToolResultBlock(block.ID, text, failed))
			}
		}
		if len(results) == 0 {
			break
		}
		answer := anthropic.NewUserMessage(results...)
		params, raw = append(params, answer), append(raw, answer)
	}
	if err := json.NewEncoder(os.Stdout).Encode(map[string]any{"params": params, "replies": raw}); err != nil {
		log.Fatal(err)
	}
}
