// Package orders is a small tool-calling agent for an imaginary shop. The
// repository's own eval suite gates its runs.
//
// It keeps its conversation as the OpenAI chat API gives it, which an
// eval.Transcript reads as it is.
package orders

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
)

const (
	instructions = "You help a shop's customers with their orders. Look an order up before you act on it. " +
		"Cancel only an order that has not shipped, and refund only one that was delivered."
	maxSteps = 6
)

// A Message is an item of an OpenAI chat.
type Message struct {
	Role       string     `json:"role"`
	Content    string     `json:"content,omitempty"`
	ToolCalls  []ToolCall `json:"tool_calls,omitempty"`
	ToolCallID string     `json:"tool_call_id,omitempty"`
}

// A ToolCall is the model's request to run a tool.
type ToolCall struct {
	ID       string `json:"id"`
	Type     string `json:"type"`
	Function struct {
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	} `json:"function"`
}

// An Agent serves one customer.
type Agent struct {
	client  *http.Client
	baseURL string
	shop    shop
}

// New returns an agent that calls the OpenAI-compatible server at baseURL, with
// a shop of its own.
func New(client *http.Client, baseURL string) *Agent { return &Agent{client, baseURL, newShop()} }

// Run takes a conversation that ends with the customer's turn, and returns it
// with the agent's calls, their results and its answer.
func (a *Agent) Run(ctx context.Context, chat []Message) ([]Message, error) {
	for range maxSteps {
		reply, err := a.complete(ctx, chat)
		if err != nil {
			return nil, err
		}
		if chat = append(chat, reply); len(reply.ToolCalls) == 0 {
			return chat, nil
		}
		for _, call := range reply.ToolCalls {
			chat = append(chat, Message{Role: "tool", ToolCallID: call.ID, Content: a.shop.run(call.Function.Name, call.Function.Arguments)})
		}
	}
	return nil, errors.New("the model is still calling tools")
}

func (a *Agent) complete(ctx context.Context, chat []Message) (Message, error) {
	var body bytes.Buffer
	messages := append([]Message{{Role: "system", Content: instructions}}, chat...)
	if err := json.NewEncoder(&body).Encode(map[string]any{"model": "stand-in", "tools": tools(), "messages": messages}); err != nil {
		return Message{}, err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, a.baseURL+"/chat/completions", &body)
	if err != nil {
		return Message{}, err
	}
	req.Header.Set("Content-Type", "application/json")
	resp, err := a.client.Do(req)
	if err != nil {
		return Message{}, err
	}
	defer resp.Body.Close()
	var completion struct{ Choices []struct{ Message Message } }
	if json.NewDecoder(resp.Body).Decode(&completion) != nil || len(completion.Choices) == 0 {
		return Message{}, fmt.Errorf("the model gave no reply: %s", resp.Status)
	}
	return completion.Choices[0].Message, nil
}
