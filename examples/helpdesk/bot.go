// Package helpdesk is a small retrieval bot for an imaginary note-taking
// product. It is the app that the repository's own eval suite gates.
//
// Like most real apps, it knows nothing of Assay. It takes an *http.Client,
// and that is all that recording and replay need.
package helpdesk

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
)

const (
	instructions = "Answer from the articles alone, in one or two sentences, then name each article you used like [refunds].\n" +
		"If they do not hold the answer, reply with the one word " + unknown + "."
	unknown = "UNKNOWN"
	apology = "I could not find that in the help centre. Please write to our support team."
)

// A Bot answers questions from the help centre's articles.
type Bot struct {
	client  *http.Client
	baseURL string
	index   *index
}

// New returns a bot that calls the OpenAI-compatible server at baseURL.
func New(client *http.Client, baseURL string) *Bot {
	return &Bot{client, baseURL, newIndex(articles)}
}

// A Reply is the bot's response to a question.
type Reply struct {
	Text     string
	Articles []Article // what was retrieved
	Cited    []string  // the ids of the articles that Text cites
	// Sure reports that the best article covers most of the question.
	Sure bool
	// NoAnswer reports that the bot declined, and Text is its apology.
	NoAnswer bool
}

var citation = regexp.MustCompile(`\s*\[([\w-]+)\]`)

// Ask answers a question, or says that it cannot.
func (b *Bot) Ask(ctx context.Context, question string) (Reply, error) {
	found, coverage := b.index.search(question)
	if len(found) == 0 {
		return Reply{Text: apology, NoAnswer: true}, nil
	}
	var prompt strings.Builder
	for _, a := range found {
		fmt.Fprintf(&prompt, "[%s] %s\n", a.ID, a.Text)
	}
	text, err := b.complete(ctx, prompt.String()+"Question: "+question)
	if err != nil {
		return Reply{}, err
	}
	if text == unknown {
		return Reply{Text: apology, Articles: found, NoAnswer: true}, nil
	}
	reply := Reply{Text: citation.ReplaceAllString(text, ""), Articles: found, Sure: coverage > 0.7}
	for _, m := range citation.FindAllStringSubmatch(text, -1) {
		reply.Cited = append(reply.Cited, m[1])
	}
	return reply, nil
}

func (b *Bot) complete(ctx context.Context, prompt string) (string, error) {
	type message struct {
		Role    string `json:"role"`
		Content string `json:"content"`
	}
	body, err := json.Marshal(map[string]any{
		"model":    "stand-in",
		"messages": []message{{"system", instructions}, {"user", prompt}},
	})
	if err != nil {
		return "", err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, b.baseURL+"/chat/completions", bytes.NewReader(body))
	if err != nil {
		return "", err
	}
	req.Header.Set("Content-Type", "application/json")
	resp, err := b.client.Do(req)
	if err != nil {
		return "", err
	}
	defer resp.Body.Close()
	var completion struct{ Choices []struct{ Message message } }
	if err := json.NewDecoder(resp.Body).Decode(&completion); err != nil {
		return "", err
	}
	if len(completion.Choices) == 0 {
		return "", errors.New("the model gave no answer: " + resp.Status)
	}
	return strings.TrimSpace(completion.Choices[0].Message.Content), nil
}
