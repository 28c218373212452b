package llm

import (
	"context"
	"errors"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// WithToolCalls returns a client for which a reply may end in tool calls. Its Reply.Text
// is the assistant's whole message, in the provider's JSON. A prompt target finds
// this through a type assertion.
func (c *client) WithToolCalls() Model { return callingClient{c} }

type callingClient struct{ *client }

func (c callingClient) Complete(ctx context.Context, req Request) (reply Reply, err error) {
	if err := CheckAttachments(c, req); err != nil {
		return Reply{}, err
	}
	path, body := c.provider.encode(c.cfg, c.cfg.placeSchema(req))
	err = c.post(ctx, path, body, func(data []byte) (err error) {
		if err = c.decodeInto(&reply)(data); err == nil || endsInCalls(err) {
			reply.Text, err = assistantMessage(data)
		}
		return err
	})
	return reply, err
}

func endsInCalls(err error) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && slices.ContainsFunc([]string{"tool_calls", "function_call", "tool_use", "a function call"}, func(reason string) bool {
		return e.Error() == stopReasons{}.check(reason, "").Error()
	})
}

// assistantMessage returns the message in a response of any provider.
func assistantMessage(data []byte) (string, error) {
	type holder struct {
		Message jsontext.Value `json:"message"`
		Content jsontext.Value `json:"content"`
	}
	var body struct {
		Choices    []holder       `json:"choices"`
		Candidates []holder       `json:"candidates"`
		Output     holder         `json:"output"`
		Content    jsontext.Value `json:"content"`
	}
	switch err := unmarshal(data, &body); {
	case err != nil:
		return "", err
	case len(body.Choices) > 0:
		return string(body.Choices[0].Message), nil
	case len(body.Candidates) > 0:
		return string(body.Candidates[0].Content), nil
	case body.Output.Message != nil:
		return string(body.Output.Message), nil
	}
	return `{"role":"assistant","content":` + string(body.Content) + "}", nil
}
