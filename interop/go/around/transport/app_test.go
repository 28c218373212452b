// Package transport calls OpenAI through an http.Transport of its own.
package transport

import (
	"context"
	"net/http"
	"testing"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"

	"example.com/assay/interop/go/apps/suite"
)

func TestMain(m *testing.M) { suite.Main(m) }

func TestApp(t *testing.T) {
	client := openai.NewClient(option.WithHTTPClient(&http.Client{Transport: &http.Transport{Proxy: http.ProxyFromEnvironment}}))
	suite.Run(t, func(ctx context.Context, _, question string) (string, error) {
		messages := []openai.ChatCompletionMessageParamUnion{openai.UserMessage(question)}
		reply, err := client.Chat.Completions.New(ctx, openai.ChatCompletionNewParams{Model: "gpt-5-mini", Messages: messages})
		if err != nil {
			return "", err
		}
		return reply.Choices[0].Message.Content, nil
	})
}
