// This is the user's package in most tests. Its files and each case's metadata
// choose what it does, so that one build serves them all.
package app

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"os"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"testing"

	"example.com/assay/eval"
	"example.com/assay/evaltest"
)

func TestMain(m *testing.M) { os.Exit(evaltest.Main(m)) }

func TestSuite(t *testing.T) { run(t, "cases") }

func TestSecond(t *testing.T) {
	if _, err := os.Stat("second"); err == nil {
		run(t, "second")
	}
}

func TestUnit(t *testing.T) {
	if os.Getenv("APP_UNIT_FAILS") != "" {
		t.Fatal("an ordinary failure")
	}
}

func run(t *testing.T, dataset string) {
	s := evaltest.Suite{
		Name:    os.Getenv("APP_NAME"),
		Dataset: dataset,
		Types:   map[string]evaltest.Type{"fixed": fixed, "agent": never, "dimensions": never, "has_data": hasData},
	}
	if os.Getenv("APP_FIRST_PROMPT") != "" {
		s.Types["llm_judge"] = firstPrompt
	}
	if os.Getenv("APP_SESSION") != "" {
		s.Session = session
	} else if os.Getenv("APP_NO_TARGET") == "" {
		s.Target = target
	}
	if pattern := os.Getenv("APP_NORMALIZE"); pattern != "" {
		s.Normalize = func(text string) string { return regexp.MustCompile(pattern).ReplaceAllString(text, "<time>") }
	}
	if pattern := os.Getenv("APP_REDACT"); pattern != "" {
		s.Redact = func(text string) string { return regexp.MustCompile(pattern).ReplaceAllString(text, "<private>") }
	}
	prepare(t)
	evaltest.Run(t, s)
}

// fixed is a user's own evaluator type, which gives the score that it is told to.
func fixed(decode func(any) error) (eval.Evaluator, error) {
	var o struct {
		Score float64
		NaN   bool
	}
	err := decode(&o)
	if o.NaN {
		o.Score = math.NaN()
	}
	return eval.Evaluator{Run: func(context.Context, eval.Case, eval.Output) (eval.Score, error) {
		return eval.Score{Verdict: eval.Pass, Value: o.Score}, nil
	}}, err
}

// never fails every output. It is registered under names that Assay has for graders of its own.
func never(func(any) error) (eval.Evaluator, error) {
	return eval.Evaluator{Needs: eval.NeedsJudge, Severity: eval.Critical, Run: func(context.Context, eval.Case, eval.Output) (eval.Score, error) {
		return eval.Failed("it was run"), nil
	}}, nil
}

func hasData(func(any) error) (eval.Evaluator, error) {
	return eval.Evaluator{Run: func(_ context.Context, _ eval.Case, out eval.Output) (eval.Score, error) {
		if out.Data == nil {
			return eval.Failed("there is no Data"), nil
		}
		return eval.Passed("Data is %v", out.Data), nil
	}}, nil
}

var tries sync.Map

func target(ctx context.Context, c eval.Case) (eval.Output, error) {
	switch c.Metadata["do"] {
	case "panic":
		panic("the app broke")
	case "goexit":
		runtime.Goexit()
	case "hang":
		select {}
	case "error":
		return eval.Output{}, errors.New("the index is down")
	case "exit":
		os.Exit(3)
	case "fail-second-time":
		if _, again := tries.LoadOrStore(c.ID, true); again {
			return eval.Output{Answer: "wrong"}, nil
		}
	case "recap":
		answer := "heard " + c.Input
		for _, m := range c.History[:min(1, len(c.History))] {
			answer += " after " + m.Role + " " + m.Text
		}
		return eval.Output{Answer: answer}, nil
	case "data": // a structured answer beside the transcript
		return eval.Output{Transcript: c.Output.Transcript, Data: map[string]string{"status": "ok"}}, nil
	case "input-as-data":
		return eval.Output{Answer: "right", Data: c.Input}, nil
	case "own-role":
		return eval.Output{Answer: "Bye", Transcript: eval.Transcript{{Role: "bot", Text: "Have a gift card"}}}, nil
	case "ask", "stream":
		answer, err := ask(ctx, c.Input, c.Metadata["do"] == "stream")
		if pattern := os.Getenv("APP_FILTER"); pattern != "" {
			answer = regexp.MustCompile(pattern).ReplaceAllString(answer, "[redacted]")
		}
		if old, reworded, ok := strings.Cut(os.Getenv("APP_REWORD"), "="); ok {
			answer = strings.ReplaceAll(answer, old, reworded)
		}
		return eval.Output{Answer: answer + os.Getenv("APP_SUFFIX")}, err
	case "send":
		return eval.Output{Answer: send(ctx, c.Input)}, nil
	case "key":
		return eval.Output{Answer: fmt.Sprint("has a key: ", os.Getenv("GEMINI_API_KEY") != "")}, nil
	case "swallow":
		_, _ = ask(ctx, c.Input, false)
	case "fan-out":
		answers, errs := make([]string, 3), make([]error, 3)
		var wg sync.WaitGroup
		for i := range answers {
			wg.Go(func() { answers[i], errs[i] = ask(ctx, fmt.Sprint(c.Input, " ", i), i == 0) })
		}
		wg.Wait()
		return eval.Output{Answer: strings.Join(answers, "|")}, errors.Join(errs...)
	}
	if c.Output == nil {
		return eval.Output{Answer: "right"}, nil
	}
	return *c.Output, nil
}

// session gives each trial a list of its own, to which every input is added. Each
// session leaves a file in the folder closed when it is closed.
func session(_ context.Context, c eval.Case) (eval.Session, error) {
	if c.Metadata["session"] == "unopened" {
		return eval.Session{}, errors.New("the database is down")
	}
	store := map[string][]string{"heard": {}}
	return eval.Session{
		Target: func(ctx context.Context, c eval.Case) (eval.Output, error) {
			store["heard"] = append(store["heard"], c.Input)
			return target(ctx, c)
		},
		State: func(context.Context) (any, error) { return store, nil },
		Close: func() error {
			if c.Metadata["session"] == "unclosed" {
				return errors.New("the database is locked")
			}
			_ = os.MkdirAll("closed", 0o777)
			return os.WriteFile("closed/"+c.Session, []byte(c.ID), 0o666)
		},
	}, nil
}

func ask(ctx context.Context, question string, stream bool) (string, error) {
	body, _ := json.Marshal(map[string]any{
		"model": "app", "stream": stream, "messages": []map[string]string{{"role": "user", "content": question}},
	})
	key := os.Getenv("APP_KEY")
	req, _ := http.NewRequest(http.MethodPost, os.Getenv("APP_URL")+"/chat/completions?key="+key, bytes.NewReader(body))
	req.Header.Set("Authorization", "Bearer "+key)
	resp, err := evaltest.HTTPClient(ctx).Do(req)
	if err != nil {
		return "", err
	}
	defer resp.Body.Close()
	data, _ := io.ReadAll(resp.Body)
	if resp.StatusCode != http.StatusOK {
		return "", fmt.Errorf("%s: %s %s", req.URL, data, resp.Header.Get("Set-Cookie"))
	}
	var answer string
	for line := range strings.Lines(string(data)) {
		var part struct {
			Choices []struct{ Message, Delta struct{ Content string } }
		}
		if json.Unmarshal([]byte(strings.TrimPrefix(line, "data: ")), &part) == nil && len(part.Choices) > 0 {
			answer += part.Choices[0].Message.Content + part.Choices[0].Delta.Content
		}
	}
	return answer, nil
}
