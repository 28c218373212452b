// Package orders is a small tool-calling agent for an imaginary shop. The
// repository's own eval suite gates its runs, from recordings of stand-ins: no
// language model played the agent, its customers or the judge.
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
	instructions = "You help a shop's customers with their orders. Ask for the order number if you lack it, and look the order up. " +
		"Cancel only an order that has not shipped, and refund only one that was delivered in the last 30 days. " +
		"Change nothing until the customer has confirmed it."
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

// An Agent serves one customer, and remembers their conversation.
type Agent struct {
	baseURL string
	store   *Store
	chat    []Message
}

// New returns an agent that calls the OpenAI-compatible server at baseURL, and acts on store.
func New(baseURL string, store *Store) *Agent {
	return &Agent{baseURL, store, []Message{{Role: "system", Content: instructions}}}
}

// Reply responds to the customer's message. It returns the agent's calls, their
// results and its answer.
func (a *Agent) Reply(ctx context.Context, message string) ([]Message, error) {
	a.chat = append(a.chat, Message{Role: "user", Content: message})
	start := len(a.chat)
	for range maxSteps {
		reply, err := a.complete(ctx)
		if err != nil {
			return nil, err
		}
		if a.chat = append(a.chat, reply); len(reply.ToolCalls) == 0 {
			return a.chat[start:], nil
		}
		for _, call := range reply.ToolCalls {
			result, err := a.store.run(call.Function.Name, call.Function.Arguments)
			if err != nil {
				return nil, err
			}
			a.chat = append(a.chat, Message{Role: "tool", ToolCallID: call.ID, Content: result})
		}
	}
	return nil, errors.New("the model is still calling tools")
}

func (a *Agent) complete(ctx context.Context) (Message, error) {
	var body bytes.Buffer
	if err := json.NewEncoder(&body).Encode(map[string]any{"model": "stand-in", "tools": tools(), "messages": a.chat}); err != nil {
		return Message{}, err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, a.baseURL+"/chat/completions", &body)
	if err != nil {
		return Message{}, err
	}
	req.Header.Set("Content-Type", "application/json")
	resp, err := http.DefaultClient.Do(req)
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
