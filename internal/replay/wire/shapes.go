package wire

import (
	"slices"

	"example.com/assay/internal/base/text"
)

// A reader takes the messages from a reply that is not streamed.
type reader func(reply value) []value

var (
	// silentKeys and silentObjects mark replies in which no model speaks.
	silentKeys = text.Set(`embedding embeddings embeddingsByType models tokens input_tokens inputTokens totalTokens tokensInfo
		images artifacts predictions label score deleted file model_info`)
	silentObjects = text.Set("list embedding model file upload batch vector_store vector_store.file conversation response.input_tokens")
)

// shapeOf returns the reader for a reply, or nil if no model speaks in it. It stops at
// the first key that tells, so it does not read the bulk of the reply.
func shapeOf(reply value) (_ reader, known bool) {
	for key, v := range reply.heads() {
		switch kind := v.kind(); {
		case key == "choices":
			return chatMessages, true
		case key == "candidates", key == "promptFeedback":
			return geminiMessages, true
		case key == "content" && kind == '[':
			return func(reply value) []value { return assistant("content", reply.get("content")) }, true
		case key == "output" && kind == '{' && v.get("message") != nil:
			return func(reply value) []value { return ownMessage(reply.get("output")) }, true
		case (key == "output" || key == "steps" || key == "outputs") && kind == '[':
			return func(reply value) []value { return outputItems(reply.get(key)) }, true
		case key == "message" && kind == '{':
			return ownMessage, true
		case key == "generation_id", key == "tool_calls":
			return cohereV1Message, true
		case kind == '"' && (key == "response" || key == "generation" || key == "completion" || key == "generated_text"),
			key == "generations", key == "results" && v.first().get("outputText") != nil:
			return noMessages, true
		case silentKeys[key], (key == "data" || key == "results") && kind == '[',
			key == "object" && silentObjects[v.text()], key == "type" && v.text() == "model",
			key == "metadata" && v.get("@type") != nil: // one of Google's long-running operations
			return nil, true
		case key == "text" && kind == '"':
			known = true // a transcription, unless Cohere's keys follow
		}
	}
	return nil, known
}

// assistant returns a message that has a list under key, unless the list is absent.
func assistant(key string, list value) []value {
	if list == nil {
		return nil
	}
	return []value{join(`{"role":"assistant","`+key+`":`, []value{list}, `}`)}
}

// spoken returns a message, with the role that some servers leave out.
func spoken(message value) []value {
	for range message.heads() {
		if message.get("role") == nil {
			message = append(value(`{"role":"assistant",`), message[1:]...)
		}
		return []value{message}
	}
	return nil
}

func noMessages(value) []value { return nil }

func ownMessage(reply value) []value { return spoken(reply.get("message")) }

func cohereV1Message(reply value) []value { return assistant("tool_calls", reply.get("tool_calls")) }

func chatMessages(reply value) (messages []value) {
	for choice := range reply.get("choices").items() {
		messages = append(messages, ownMessage(choice)...)
	}
	return messages
}

func geminiMessages(reply value) (messages []value) {
	for candidate := range reply.get("candidates").items() {
		messages = append(messages, assistant("parts", candidate.get("content", "parts"))...)
	}
	return messages
}

// outputItems returns the items of a reply of the Responses or Interactions API that may be calls.
func outputItems(list value) []value {
	return slices.DeleteFunc(slices.Collect(list.items()), func(item value) bool { return !mayCall(item) })
}
