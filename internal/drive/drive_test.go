package drive

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"example.com/assay/eval"
	"example.com/assay/internal/drive/apps"
	"example.com/assay/internal/grade/phrase"
	"example.com/assay/internal/replay"
	"example.com/assay/internal/replay/cost"
	"example.com/assay/internal/replay/mask"
	"example.com/assay/internal/replay/throttle"
	"example.com/assay/internal/testkit"
	"example.com/assay/judgefake"
	"example.com/assay/llm"
	"example.com/assay/policy"
)

// offlineTape replays, and has no recordings.
func offlineTape(t *testing.T) *replay.Tape {
	store := replay.Store{
		Place: replay.Place{Root: t.TempDir(), Suite: "s"}, Mode: replay.Replay,
		Live: throttle.NewGate(policy.Default(), new(cost.Meter)), Masks: mask.Rules{Secrets: new(mask.Secrets)},
	}
	return store.Tape("a")
}

func answering(out eval.Output, err error) apps.App {
	return apps.Func(func(context.Context, eval.Case) (eval.Output, error) { return out, err })
}

// conversationOf returns a case with a turn for each ready output. The user says A, B and so on.
func conversationOf(outputs ...eval.Output) *eval.Case {
	c := new(eval.Case)
	for i := range outputs {
		c.Turns = append(c.Turns, eval.Turn{Input: string(rune('A' + i)), Output: &outputs[i]})
	}
	return c
}

func TestCheck(t *testing.T) {
	turns, app := []eval.Turn{{Input: "a", Output: new(eval.Output)}, {Input: "b"}}, answering(eval.Output{}, nil)
	for name, test := range map[string]struct {
		c         eval.Case
		app       apps.App
		appToCome bool
		want      string
	}{
		"an output":            {c: eval.Case{Output: new(eval.Output)}},
		"outputs":              {c: eval.Case{Outputs: []eval.Output{{}}}},
		"an app to come":       {appToCome: true},
		"turns and an app":     {c: eval.Case{Turns: turns}, app: app},
		"no output and no app": {want: "there is nothing to grade"},
		"a bare turn":          {c: eval.Case{Turns: turns}, want: "a turn has nothing to grade"},
		"turns and an input":   {c: eval.Case{Turns: turns, Input: "c"}, app: app, want: "it has turns, and an input"},
		"turns and outputs":    {c: eval.Case{Turns: turns, Outputs: []eval.Output{{}}}, app: app, want: "it has outputs"},
	} {
		t.Run(name, func(t *testing.T) {
			if err := For(&test.c, test.app, nil).Check(&test.c, test.appToCome); test.want == "" {
				testkit.Must(t, err)
			} else {
				testkit.ErrorContains(t, err, test.want)
			}
		})
	}
}

func TestAnOutputIsCompleted(t *testing.T) {
	refusal, err := phrase.Compile("cannot help", true)
	testkit.Must(t, err)
	said := eval.Transcript{{Role: "assistant", Text: "First."}, {Role: "assistant", Text: "Last."}, {Role: "user", Text: "Thanks."}}
	for name, test := range map[string]struct {
		out      eval.Output
		answer   string
		declined bool
	}{
		"the answer comes first":      {eval.Output{Answer: "Own.", Data: 1, Transcript: said}, "Own.", false},
		"then the data":               {eval.Output{Data: []int{1}, Transcript: said}, "[1]", false},
		"then the transcript":         {eval.Output{Transcript: said}, "Last.", false},
		"no confidence declines":      {eval.Output{Confidence: "NONE"}, "", true},
		"a pattern declines":          {eval.Output{Answer: "I CANNOT help."}, "I CANNOT help.", true},
		"but not inside of reasoning": {eval.Output{Answer: "<think>I cannot help?</think>Yes."}, "<think>I cannot help?</think>Yes.", false},
	} {
		c := &eval.Case{Output: &test.out}
		got, err := For(c, nil, []*phrase.Pattern{refusal}).Run(t.Context(), c, nil)
		if out := got.Output; err != nil || out.Answer != test.answer || out.Declined != test.declined {
			t.Errorf("%s: got %q, declined %v, %v", name, out.Answer, out.Declined, err)
		}
	}
}

func TestBadOutputsAreErrors(t *testing.T) {
	for want, app := range map[string]apps.App{
		"the target failed: no database":      answering(eval.Output{Answer: "Fine."}, errors.New("no database")),
		`confidence: "sure" is not one of`:    answering(eval.Output{Confidence: "sure"}, nil),
		"latency or cost is -1":               answering(eval.Output{LatencyMS: new(-1.0)}, nil),
		"latency or cost is NaN":              answering(eval.Output{CostUSD: new(math.NaN())}, nil),
		`transcript has the role "Assistant"`: answering(eval.Output{Transcript: eval.Transcript{{Role: "Assistant"}}}, nil),
		"the output's Data":                   answering(eval.Output{Data: make(chan int)}, nil),
	} {
		t.Run(want, func(t *testing.T) {
			c := new(eval.Case)
			_, err := For(c, app, nil).Run(t.Context(), c, offlineTape(t))
			testkit.ErrorContains(t, err, want)
		})
	}
}

func TestAnAppCannotHideAMissingRecording(t *testing.T) {
	c, tape := new(eval.Case), offlineTape(t)
	fallsBack := apps.Func(func(ctx context.Context, _ eval.Case) (eval.Output, error) {
		_, _ = tape.Model(cost.App, llm.Config{Model: "fake:app"}, judgefake.Reply("Live."), 0).Complete(ctx, llm.Request{})
		return eval.Output{Answer: "Try again later."}, nil
	})
	_, err := For(c, fallsBack, nil).Run(t.Context(), c, tape)
	testkit.ErrorContains(t, err, "record")
}

func TestLatencyIsMeasuredUnlessTheAppGivesIt(t *testing.T) {
	c := new(eval.Case)
	for _, given := range []*float64{nil, new(1234.0)} {
		got, err := For(c, answering(eval.Output{LatencyMS: given}, nil), nil).Run(t.Context(), c, offlineTape(t))
		if out := got.Output; err != nil || out.LatencyMS == nil || given != nil && *out.LatencyMS != *given || out.CostUSD != nil {
			t.Errorf("got %+v, %v", out, err)
		}
	}
}

func TestTurnsJoinIntoOneOutput(t *testing.T) {
	lookUp, faq := []eval.ToolCall{{Name: "look_up"}}, eval.Passage{ID: "faq"}
	c := conversationOf(
		eval.Output{Answer: "One.", Declined: true, ToolCalls: lookUp, Passages: []eval.Passage{faq}, Citations: []string{"faq"}, LatencyMS: new(1.0), CostUSD: new(1.0)},
		eval.Output{Answer: "Two.", Confidence: eval.High, Passages: []eval.Passage{{ID: "terms"}, faq}, Citations: []string{"faq"}, LatencyMS: new(2.0)},
	)
	c.History = eval.Transcript{{Role: "system", Text: "Be brief."}}
	got, err := For(c, nil, nil).Run(t.Context(), c, nil)
	testkit.Must(t, err)
	want := eval.Output{
		Answer: "One.\n\nTwo.", Confidence: eval.High, ToolCalls: lookUp,
		Passages: []eval.Passage{faq, {ID: "terms"}}, Citations: []string{"faq"},
		LatencyMS: new(3.0), CostUSD: nil, // unknown, as that of one turn is
		Transcript: eval.Transcript{
			c.History[0],
			{Role: "user", Text: "A"}, {Role: "assistant", Text: "One.", Calls: lookUp},
			{Role: "user", Text: "B"}, {Role: "assistant", Text: "Two."},
		},
	}
	if diff := cmp.Diff(want, got.Output) + cmp.Diff(want.Transcript[:3], got.Steps[1].Case.History); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestAnAppMayReturnTheWholeConversationEachTurn(t *testing.T) {
	c := &eval.Case{Turns: []eval.Turn{{Input: "A"}, {Input: "B"}}}
	app := apps.Func(func(_ context.Context, c eval.Case) (eval.Output, error) {
		return eval.Output{Transcript: slices.Concat(c.History, eval.Transcript{{Role: "user", Text: c.Input}, {Role: "assistant", Text: "Re " + c.Input}})}, nil
	})
	got, err := For(c, app, nil).Run(t.Context(), c, offlineTape(t))
	if err != nil || len(got.Output.Transcript) != 4 || got.Last().Answer != "Re B" {
		t.Errorf("got %+v, %v", got.Output, err)
	}
}

func TestATurnHasItsOwnChecksAndNotTheCases(t *testing.T) {
	own := eval.Rubric{MustMention: []string{"turn"}}
	c := &eval.Case{ID: "a", Category: eval.Positive, Expected: "whole", Rubric: eval.Rubric{MustMention: []string{"whole"}}, Turns: []eval.Turn{{Input: "A", Rubric: own}}}
	want := []Step{{Name: "turn 1", Case: eval.Case{ID: "a", Input: "A", Rubric: own}}}
	if diff := cmp.Diff(want, For(c, nil, nil).Steps(c)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestAFailedTurnIsNamed(t *testing.T) {
	c := conversationOf(eval.Output{}, eval.Output{Confidence: "sure"}, eval.Output{})
	_, err := For(c, nil, nil).Run(t.Context(), c, nil)
	testkit.ErrorContains(t, err, "turn 2: the output's confidence")
}

// Added as floats, 0.1 and 0.2 would break a limit of 0.3.
func TestCostsAddUpAsDecimals(t *testing.T) {
	testkit.Check(t, func(rt *rapid.T) {
		var outputs []eval.Output
		total := 0
		for _, cents := range rapid.SliceOfN(rapid.IntRange(0, 999), 1, 6).Draw(rt, "cents") {
			outputs, total = append(outputs, eval.Output{CostUSD: new(float64(cents) / 100)}), total+cents
		}
		c := conversationOf(outputs...)
		got, err := For(c, nil, nil).Run(t.Context(), c, nil)
		testkit.Must(t, err)
		if *got.Output.CostUSD != float64(total)/100 {
			rt.Fatalf("got $%v for %d cents", *got.Output.CostUSD, total)
		}
	})
}

func TestRerunReplacesOnlyTheLastAnswer(t *testing.T) {
	for want, c := range map[string]*eval.Case{
		"New.":                 {Output: &eval.Output{Answer: "One."}},
		"One.\n\nTwo.\n\nNew.": conversationOf(eval.Output{Answer: "One."}, eval.Output{Answer: "Two."}, eval.Output{Answer: "Three."}),
	} {
		before, err := For(c, nil, nil).Run(t.Context(), c, nil)
		testkit.Must(t, err)
		got, err := For(c, answering(eval.Output{}, errors.New("the app was called")), nil).Rerun(t.Context(), c, &before, eval.Output{Answer: "New."})
		if err != nil || got.Output.Answer != want || before.Last().Answer == "New." {
			t.Errorf("got %q, %v; want %q", got.Output.Answer, err, want)
		}
	}
}

func TestATurnsAnswerJoinsTheTalkOnce(t *testing.T) {
	call := eval.Message{Role: "assistant", Calls: []eval.ToolCall{{Name: "look"}}}
	for want, transcript := range map[int]eval.Transcript{
		3: {call},
		4: {call, {Role: "assistant", Text: "It is"}, {Role: "assistant", Text: "here.\n"}},
	} {
		c := eval.Case{Turns: []eval.Turn{{Input: "Where?", Output: &eval.Output{Answer: "It is here.", Transcript: transcript}}}}
		got, err := For(&c, nil, nil).Run(t.Context(), &c, offlineTape(t))
		if err != nil || len(got.Output.Transcript) != want {
			t.Errorf("got %+v, %v; want %d messages", got.Output.Transcript, err, want)
		}
	}
}

func TestAStateThatCouldHideAChangeIsRefused(t *testing.T) {
	type order struct {
		ID     int
		Placed time.Time
		status string
	}
	type store struct {
		sync.Mutex
		Orders map[string]any
		cache  int `json:"-"`
	}
	live := map[string]int{"open": 1}
	for want, out := range map[string]eval.Output{
		"order.status": {State: &store{Orders: map[string]any{"1": []order{{status: "open"}}}}},
		"one value":    {State: live, InitialState: live},
		"":             {State: &store{cache: 1, Orders: map[string]any{"at": time.Time{}}}, InitialState: live},
	} {
		c := eval.Case{Output: &out}
		if _, err := For(&c, nil, nil).Run(t.Context(), &c, offlineTape(t)); want == "" {
			testkit.Must(t, err)
		} else {
			testkit.ErrorContains(t, err, want)
		}
	}
}
