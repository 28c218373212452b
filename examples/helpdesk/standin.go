package helpdesk

import (
	"context"
	"slices"
	"strings"

	"example.com/assay/llm"
)

// StandIn takes the place of the bot's language model, so that the example can
// be recorded with no key. It answers with the sentence of the articles that
// shares the most words with the question.
func StandIn(_ context.Context, req llm.Request) (llm.Reply, error) {
	given, question, _ := strings.Cut(req.Messages[len(req.Messages)-1].Content, "Question: ")
	asked := terms(question)
	answer, most := unknown, 1 // one shared word could be a coincidence, so require two
	for line := range strings.Lines(given) {
		id, text, _ := strings.Cut(strings.TrimSpace(line), " ")
		for sentence := range strings.SplitAfterSeq(text, ". ") {
			shared := slices.DeleteFunc(terms(sentence), func(term string) bool { return !slices.Contains(asked, term) })
			if len(shared) > most {
				answer, most = strings.TrimSpace(sentence)+" "+id, len(shared)
			}
		}
	}
	return llm.Reply{Text: answer}, nil
}
