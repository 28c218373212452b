package wire

import (
	"iter"
	"slices"
	"strings"
)

// A protocol is one API's way to stream a reply.
type protocol struct {
	// ended reports whether the events run to the end of the reply.
	ended func([]event) bool
	// messages assembles the events' tool calls into messages. It is nil if no model speaks.
	messages func([]event) []value
	// lines marks a protocol whose events are bare JSON, so that its first event can pass for a whole reply.
	lines bool
}

var (
	chatStream        = &protocol{ended: chatEnded, messages: chatDeltas}
	responsesStream   = &protocol{ended: endsWith("response.completed", "response.incomplete"), messages: responsesItems}
	anthropicStream   = &protocol{ended: endsWith("message_stop"), messages: anthropicBlocks}
	geminiStream      = &protocol{ended: geminiEnded, messages: each(geminiMessages)}
	interactionStream = &protocol{ended: endsWith("interaction.completed", "interaction.complete", "interaction.requires_action"), messages: interactionSteps}
	converseStream    = &protocol{ended: converseEnded, messages: converseBlocks}
	invokeStream      = &protocol{ended: invokeEnded, messages: each(noMessages)}
	ollamaStream      = &protocol{ended: ollamaEnded, messages: each(ownMessage), lines: true}
	cohereStream      = &protocol{ended: endsWith("message-end"), messages: cohereCalls}
	cohereV1Stream    = &protocol{ended: endsWith("stream-end"), messages: cohereV1Calls, lines: true}
	mediaStream       = &protocol{ended: endsWith("speech.audio.done", "transcript.text.done", "image_generation.completed", "image_edit.completed")}
)

// protocolOf returns the protocol of the first event that shows one, or nil.
func protocolOf(events iter.Seq[event]) *protocol {
	for e := range events {
		if p := e.protocol(); p != nil {
			return p
		}
	}
	return nil
}

func (e event) protocol() *protocol {
	if name, _ := converseEvent(e); name != "" {
		return converseStream
	}
	var hasModel, hasDone bool
	for key, v := range e.data.heads() {
		switch key {
		case "choices":
			return chatStream
		case "candidates", "promptFeedback":
			return geminiStream
		case "generation", "outputText", "outputs":
			if e.name == invokeChunk {
				return invokeStream
			}
		case "type", "event_type":
			if p := typedProtocol(v.text()); p != nil {
				return p
			}
		case "model", "created_at":
			hasModel = true
		case "done":
			hasDone = true
		}
	}
	if hasModel && hasDone {
		return ollamaStream
	}
	return nil
}

func typedProtocol(typ string) *protocol {
	switch family, _, dotted := strings.Cut(typ, "."); {
	case typ == "message_start", typ == "content_block_start", typ == "content_block_delta":
		return anthropicStream
	case typ == "message-start", typ == "content-delta", typ == "tool-call-start":
		return cohereStream
	case typ == "stream-start", typ == "text-generation":
		return cohereV1Stream
	case !dotted:
	case family == "response":
		return responsesStream
	case family == "interaction", family == "step":
		return interactionStream
	case family == "speech", family == "transcript", family == "image_generation", family == "image_edit":
		return mediaStream
	}
	return nil
}

// anyFromEnd searches backwards, as what ends a stream is at or near its end.
func anyFromEnd(events []event, ends func(event) bool) bool {
	for _, e := range slices.Backward(events) {
		if ends(e) {
			return true
		}
	}
	return false
}

func endsWith(types ...string) func([]event) bool {
	return func(events []event) bool {
		return anyFromEnd(events, func(e event) bool { return slices.Contains(types, e.typ()) })
	}
}

func chatEnded(events []event) bool {
	return anyFromEnd(events, func(e event) bool { return string(e.data) == "[DONE]" }) || allFinished(events, "choices", "finish_reason", "stop_reason")
}

func geminiEnded(events []event) bool {
	return allFinished(events, "candidates", "finishReason") ||
		anyFromEnd(events, func(e event) bool { return e.data.get("promptFeedback", "blockReason") != nil })
}

// allFinished reports whether each of a reply's alternatives has given a reason for its end.
func allFinished(events []event, list string, reasons ...string) bool {
	finished := map[string]bool{}
	for _, e := range events {
		for item := range e.data.get(list).items() {
			index, ends := "0", false
			for key, v := range item.members() {
				if key == "index" {
					index = string(v)
				}
				ends = ends || slices.Contains(reasons, key) && v.text() != ""
			}
			finished[index] = finished[index] || ends
		}
	}
	for _, ok := range finished {
		if !ok {
			return false
		}
	}
	return len(finished) > 0
}

func ollamaEnded(events []event) bool {
	return string(events[len(events)-1].data.get("done")) == "true"
}

func converseEnded(events []event) bool {
	return anyFromEnd(events, func(e event) bool {
		name, _ := converseEvent(e)
		return name == "messageStop"
	})
}

// invokeEnded is for the models on Bedrock that stream in a form of their own.
func invokeEnded(events []event) bool {
	last := events[len(events)-1].data
	return last.get("amazon-bedrock-invocationMetrics") != nil || last.get("stop_reason") != nil ||
		last.get("completionReason") != nil || last.get("outputs").first().get("stop_reason") != nil
}

// converseEvent returns the name and data of an event of Bedrock's Converse API, or "".
// Amazon's own models send the same events through the invoke API, each under its name as a key.
func converseEvent(e event) (name string, data value) {
	isConverse := func(name string) bool {
		return name == "messageStart" || name == "messageStop" || strings.HasPrefix(name, "contentBlock")
	}
	if isConverse(e.name) {
		return e.name, e.data
	}
	if e.name == invokeChunk {
		for key, v := range e.data.members() {
			if isConverse(key) {
				return key, v
			}
		}
	}
	return "", nil
}
