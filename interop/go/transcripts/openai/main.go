// Command openai runs tool loops on openai-go, and prints the SDK's own values.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/responses"

	"example.com/assay/interop/go/accounts"
)

func main() {
	ctx, client := context.Background(), openai.NewClient()
	transcripts := map[string]any{}
	transcripts["chat-params"], transcripts["chat-replies"] = chat(ctx, client)
	transcripts["responses-params"], transcripts["responses-output"] = respond(ctx, client)
	if err := json.NewEncoder(os.Stdout).Encode(transcripts); err != nil {
		log.Fatal(err)
	}
}

// chat returns the run twice: as the next request would hold it, and with the replies as they came.
func chat(ctx context.Context, client openai.Client) (params []openai.ChatCompletionMessageParamUnion, raw []any) {
	params = append(params, openai.UserMessage(accounts.Question))
	raw = append(raw, params[0])
	for {
		reply, err := client.Chat.Completions.New(ctx, openai.ChatCompletionNewParams{Model: "scripted", Messages: params})
		if err != nil {
			log.Fatal(err)
		}
		message := reply.Choices[0].Message
		params, raw = append(params, message.ToParam()), append(raw, message)
		if len(message.ToolCalls) == 0 {
			return params, raw
		}
		for _, call := range message.ToolCalls {
			text, _ := accounts.Run(call.Function.Name)
			result := openai.ToolMessage(text, call.ID)
			params, raw = append(params, result), append(raw, result)
		}
	}
}

// respond is as chat, on the Responses API.
func respond(ctx context.Context, client openai.Client) (params responses.ResponseInputParam, raw []any) {
	params = append(params, responses.ResponseInputItemParamOfMessage(accounts.Question, responses.EasyInputMessageRoleUser))
	raw = append(raw, params[0])
	for called := true; called; {
		reply, err := client.Responses.New(ctx, responses.ResponseNewParams{Model: "scripted", Input: responses.ResponseNewParamsInputUnion{OfInputItemList: params}})
		if err != nil {
			log.Fatal(err)
		}
		called = false
		for _, item := range reply.Output {
			params, raw = append(params, toParam(item)), append(raw, item)
			if item.Type == "function_call" {
				text, _ := accounts.Run(item.Name)
				result := responses.ResponseInputItemUnionParam{OfFunctionCallOutput: &responses.ResponseInputItemFunctionCallOutputParam{
					CallID: openai.String(item.CallID),
					Output: responses.ResponseInputItemFunctionCallOutputOutputUnionParam{OfString: openai.String(text)},
				}}
				params, raw, called = append(params, result), append(raw, result), true
			}
		}
	}
	return params, raw
}

func toParam(item responses.ResponseOutputItemUnion) (param responses.ResponseInputItemUnionParam) {
	switch item := item.AsAny().(type) {
	case responses.ResponseOutputMessage:
		param.OfOutputMessage = new(item.ToParam())
	case responses.ResponseReasoningItem:
		param.OfReasoning = new(item.ToParam())
	case responses.ResponseFunctionToolCall:
		param.OfFunctionCall = new(item.ToParam())
	case responses.ResponseFunctionWebSearch:
		param.OfWebSearchCall = new(item.ToParam())
	default:
		log.Fatalf("unexpected output %T", item)
	}
	return param
}
