// Package genai is a tool loop on Google's Gen AI SDK, streamed.
package genai

import (
	"context"
	"strings"

	"google.golang.org/genai"

	"example.com/assay/interop/go/accounts"
)

// Answer answers a question about an account.
func Answer(ctx context.Context, prompt, question string) (string, error) {
	client, err := genai.NewClient(ctx, nil)
	if err != nil {
		return "", err
	}
	var tool genai.Tool
	for _, name := range accounts.Tools {
		tool.FunctionDeclarations = append(tool.FunctionDeclarations, &genai.FunctionDeclaration{Name: name, ParametersJsonSchema: accounts.Schema})
	}
	config := &genai.GenerateContentConfig{SystemInstruction: genai.NewContentFromText(prompt, genai.RoleUser), Tools: []*genai.Tool{&tool}}
	chat, err := client.Chats.Create(ctx, "gemini-2.5-flash", config, nil)
	if err != nil {
		return "", err
	}
	var answer strings.Builder
	for next := []*genai.Part{{Text: question}}; len(next) > 0; {
		stream := chat.SendStream(ctx, next...)
		next = nil
		for chunk, err := range stream {
			if err != nil {
				return "", err
			}
			answer.WriteString(chunk.Text())
			for _, call := range chunk.FunctionCalls() {
				text, _ := accounts.Run(call.Name)
				next = append(next, genai.NewPartFromFunctionResponse(call.Name, map[string]any{"output": text}))
			}
		}
	}
	return answer.String(), nil
}
