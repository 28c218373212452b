// Package anthropic is a tool loop on anthropic-sdk-go, streamed.
package anthropic

import (
	"context"

	"github.com/anthropics/anthropic-sdk-go/v2"

	"example.com/assay/interop/go/accounts"
)

var client = anthropic.NewClient()

// Answer answers a question about an account.
func Answer(ctx context.Context, prompt, question string) (string, error) {
	params := anthropic.MessageNewParams{
		Model: "claude-haiku-4-5", MaxTokens: 500, System: []anthropic.TextBlockParam{{Text: prompt}},
		Messages: []anthropic.MessageParam{anthropic.NewUserMessage(anthropic.NewTextBlock(question))},
	}
	for _, name := range accounts.Tools {
		params.Tools = append(params.Tools, anthropic.ToolUnionParamOfTool(anthropic.ToolInputSchemaParam{Properties: accounts.Properties}, name))
	}
	for {
		reply, err := ask(ctx, params)
		if err != nil {
			return "", err
		}
		var results []anthropic.ContentBlockParamUnion
		for _, block := range reply.Content {
			if block.Type == "tool_use" {
				text, failed := accounts.Run(block.Name)
				results = append(results, anthropic.NewToolResultBlock(block.ID, text, failed))
			}
		}
		if len(results) == 0 {
			return reply.Content[0].Text, nil
		}
		params.Messages = append(params.Messages, reply.ToParam(), anthropic.NewUserMessage(results...))
	}
}

func ask(ctx context.Context, params anthropic.MessageNewParams) (reply anthropic.Message, err error) {
	stream := client.Messages.NewStreaming(ctx, params)
	defer stream.Close()
	for stream.Next() {
		if err := reply.Accumulate(stream.Current()); err != nil {
			return reply, err
		}
	}
	return reply, stream.Err()
}
