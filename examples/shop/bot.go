// Package shop is the tutorial's bot. It knows nothing of Assay.
package shop

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
)

//go:embed prompt.txt
var prompt string

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// Answer puts a customer's question to the model.
func Answer(ctx context.Context, question string) (string, error) {
	body, err := json.Marshal(map[string]any{
		"model":    "gpt-5-mini",
		"messages": []message{{"system", prompt}, {"user", question}},
	})
	if err != nil {
		return "", err
	}
	url := cmp.Or(os.Getenv("OPENAI_BASE_URL"), "https://api.openai.com/v1") + "/chat/completions"
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(body))
	if err != nil {
		return "", err
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("Authorization", "Bearer "+os.Getenv("OPENAI_API_KEY"))
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return "", err
	}
	defer resp.Body.Close()

	var reply struct{ Choices []struct{ Message message } }
	if json.NewDecoder(resp.Body).Decode(&reply) != nil || len(reply.Choices) == 0 {
		return "", fmt.Errorf("the model gave no answer: %s", resp.Status)
	}
	return reply.Choices[0].Message.Content, nil
}
