// Package openai is a tool loop on openai-go, streamed.
package openai

import (
	"context"

	"github.com/openai/openai-go/v3"

	"example.com/assay/interop/go/accounts"
)

var client = openai.NewClient()

// Answer answers a question about an account.
func Answer(ctx context.Context, prompt, question string) (string, error) {
	params := openai.ChatCompletionNewParams{
		Model:    "gpt-5-mini",
		Messages: []openai.ChatCompletionMessageParamUnion{openai.SystemMessage(prompt), openai.UserMessage(question)},
	}
	for _, name := range accounts.Tools {
		params.Tools = append(params.Tools, openai.ChatCompletionFunctionTool(openai.FunctionDefinitionParam{Name: name, Parameters: accounts.Schema}))
	}
	for {
		var completion openai.ChatCompletionAccumulator
		stream := client.Chat.Completions.NewStreaming(ctx, params)
		for stream.Next() {
			completion.AddChunk(stream.Current())
		}
		if err := stream.Err(); err != nil {
			return "", err
		}
		reply := completion.Choices[0].Message
		if len(reply.ToolCalls) == 0 {
			return reply.Content, nil
		}
		params.Messages = append(params.Messages, reply.ToParam())
		for _, call := range reply.ToolCalls {
			text, _ := accounts.Run(call.Function.Name)
			params.Messages = append(params.Messages, openai.ToolMessage(text, call.ID))
		}
	}
}
