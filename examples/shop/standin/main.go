// Standin takes the place of the shop bot's model, for a reader of the tutorial who has
// no key. It is no language model: it quotes the prompt, by the rules in [reply].
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode"
)

func main() {
	port := flag.String("port", "8099", "the port to listen on")
	flag.Parse()
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", *port))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("a stand-in, not a language model, is at http://%s/v1\n", listener.Addr())
	server := http.Server{Handler: http.HandlerFunc(complete), ReadHeaderTimeout: time.Minute}
	log.Fatal(server.Serve(listener))
}

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// complete speaks as much of OpenAI's chat protocol as the bot needs.
func complete(w http.ResponseWriter, r *http.Request) {
	var req struct {
		Messages []message
		Format   any `json:"response_format"` // a judge's request has one
	}
	if json.NewDecoder(r.Body).Decode(&req) != nil || len(req.Messages) != 2 || req.Format != nil {
		http.Error(w, "this stand-in only answers the bot; for a judge, write judge: fake:offline in the dataset", http.StatusBadRequest)
		return
	}
	answer := message{"assistant", reply(req.Messages[0].Content, req.Messages[1].Content)}
	w.Header().Set("Content-Type", "application/json")
	if err := json.NewEncoder(w).Encode(map[string]any{"choices": []any{map[string]any{"message": answer, "finish_reason": "stop"}}}); err != nil {
		log.Print(err)
	}
}

// reply quotes the prompt's first fact that shares a word with the question. Told to use
// "few words", it says yes where it can. Otherwise it then keeps only the fact's first
// sentence, unless the prompt speaks of a "condition".
func reply(prompt, question string) string {
	asked := words(question)
	for line := range strings.Lines(prompt) {
		fact, listed := strings.CutPrefix(strings.TrimSpace(line), "- ")
		if !listed || !slices.ContainsFunc(words(fact), func(w string) bool { return slices.Contains(asked, w) }) {
			continue
		}
		switch terse := strings.Contains(prompt, "few words"); {
		case terse && strings.HasPrefix(question, "Do "):
			return "Yes."
		case terse && !strings.Contains(prompt, "condition"):
			return strings.TrimSpace(strings.SplitAfter(fact, ". ")[0])
		}
		return fact
	}
	return "I don't know."
}

// words returns the words of s that are long enough to carry meaning.
func words(s string) []string {
	all := strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.DeleteFunc(all, func(w string) bool { return len(w) < 4 })
}
