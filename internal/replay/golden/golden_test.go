package golden

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/assay/internal/base/text"
	"example.com/assay/internal/testkit"
)

type object = map[string]any

func compactJSON(v any) []byte {
	data, _ := json.Marshal(v)
	return data
}

// record writes a case with a call for each request, whose reply names it.
func record(t testing.TB, d *Folder, id string, requests ...any) {
	t.Helper()
	f := d.New(id)
	for i, request := range requests {
		c := &Call{By: "app", Key: Key(compactJSON(request)), Reply: Reply{Status: 200, Body: fmt.Append(nil, id, " ", i)}}
		f.SetRequest(c, compactJSON(request))
		f.Calls = append(f.Calls, c)
	}
	testkit.Must(t, f.Write())
}

// wantWhole fails unless each of a case's requests reads back as the one that its key was made from.
func wantWhole(t testing.TB, root, id string) {
	t.Helper()
	f, err := Open(root, "s").Read(id, false)
	testkit.Must(t, err)
	if len(f.Calls) == 0 {
		t.Errorf("%s has no calls", id)
	}
	for _, c := range f.Calls {
		if got := f.Request(c).JSON(); Key(got) != c.Key {
			t.Errorf("%s: a request reads back as %.300s", id, got)
		}
	}
}

func sharedTexts(t testing.TB, root string) []string {
	return slices.Sorted(maps.Values(testkit.ReadDir(t, filepath.Join(root, "golden/s/shared"))))
}

func paragraph(topic string, lines int) (list []string) {
	for i := range lines {
		list = append(list, fmt.Sprintf("Sentence %d is about %s, at some length, so that it is worth sharing.", i, topic), "")
	}
	return list
}

func anyJSON(depth int) *rapid.Generator[any] {
	long := strings.Repeat("é long text ", 30)
	leaves := []*rapid.Generator[any]{rapid.SampledFrom([]any{nil, true, 1, "", "a", long, long + "and more", long + "or less", long[:250]})}
	if depth > 0 {
		leaves = append(leaves,
			rapid.SliceOfN(anyJSON(depth-1), 0, 4).AsAny(),
			rapid.MapOfN(rapid.SampledFrom([]string{"a", "b", "then"}), anyJSON(depth-1), 0, 3).AsAny())
	}
	return rapid.OneOf(leaves...)
}

func TestADeltaGivesTheRequestBack(t *testing.T) {
	testkit.Check(t, func(rt *rapid.T) {
		base, want := parseTree(compactJSON(anyJSON(3).Draw(rt, "base"))), parseTree(compactJSON(anyJSON(3).Draw(rt, "request")))
		d := delta(&base, &want)
		if got := apply(&base, parseTree(d.JSON())); !equal(&got, &want) {
			rt.Fatalf("%s gives %s", d.JSON(), got.JSON())
		}
	})
}

func TestSharingLosesNothing(t *testing.T) {
	testkit.Check(t, func(rt *rapid.T) {
		root := t.TempDir()
		d, parts := Open(root, "s"), rapid.SliceOfN(anyJSON(2), 3, 3).Draw(rt, "parts")
		request := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(parts), 1, 5), func(list []any) any { return object{"list": list, "first": list[0]} })
		written := map[string]bool{}
		for range 2 {
			for _, id := range rapid.SliceOfN(rapid.SampledFrom(strings.Fields("a b c d e f g h")), 1, 8).Draw(rt, "ids") {
				record(t, d, id, rapid.SliceOfN(request, 1, 3).Draw(rt, id)...)
				written[id] = true
			}
			testkit.Must(t, d.Share(true))
		}
		for id := range written {
			wantWhole(t, root, id)
		}
	})
}

func TestAGrowingHistoryIsStoredOnce(t *testing.T) {
	for name, grow := range map[string]func(steps []string) any{
		"messages":   func(steps []string) any { return object{"messages": steps} },
		"one string": func(steps []string) any { return object{"prompt": strings.Join(steps, " ")} },
		"after a count": func(steps []string) any {
			return object{"messages": append([]string{fmt.Sprint("step ", len(steps))}, steps...)}
		},
	} {
		var (
			steps    []string
			requests []any
		)
		for i := range 100 {
			steps = append(steps, strings.Repeat(fmt.Sprintf("result %03d. ", i), 30))
			requests = append(requests, grow(steps))
		}
		root := t.TempDir()
		record(t, Open(root, "s"), "a", requests...)
		wantWhole(t, root, "a")
		if stored := testkit.ReadFile(t, filepath.Join(root, "golden/s/a.golden.json")); strings.Count(stored, steps[0]) != 1 || len(stored) > 100*1000 {
			t.Errorf("%s: the first step is there %d times, in %d bytes", name, strings.Count(stored, steps[0]), len(stored))
		}
	}
}

func TestAPromptIsSharedAroundItsPassages(t *testing.T) {
	root := t.TempDir()
	d := Open(root, "s")
	ask := func(id, prompt string) {
		record(t, d, id, object{"system": slices.Concat(paragraph(prompt, 40), paragraph(id, 10)), "user": id})
	}
	for _, id := range []string{"a", "b", "c"} {
		ask(id, "refunds")
	}
	testkit.Must(t, d.Share(true))
	first := testkit.ReadDir(t, root)
	if texts := sharedTexts(t, root); len(texts) != 1 || strings.Count(texts[0], "refunds") != 40 {
		t.Fatalf("the shared texts are %q", texts)
	}
	testkit.Lacks(t, first["golden/s/a.golden.json"], "refunds")
	testkit.Contains(t, first["golden/s/a.golden.json"], "Sentence 9 is about a")

	// One more case takes the same text, and touches no other file.
	ask("d", "refunds")
	testkit.Must(t, d.Share(true))
	now := testkit.ReadDir(t, root)
	testkit.Lacks(t, now["golden/s/d.golden.json"], "refunds")
	if delete(now, "golden/s/d.golden.json"); !maps.Equal(first, now) {
		t.Errorf("the other files changed: %v", slices.Sorted(maps.Keys(now)))
	}

	// The old text goes when its last user does, but not while other shards may be at work.
	for _, id := range []string{"a", "b", "c", "d"} {
		ask(id, "returns")
	}
	for _, step := range []struct {
		sweep bool
		want  int
	}{{false, 2}, {true, 1}} {
		testkit.Must(t, d.Share(step.sweep))
		if texts := sharedTexts(t, root); len(texts) != step.want {
			t.Errorf("with sweep %v there are %d shared texts", step.sweep, len(texts))
		}
	}
	wantWhole(t, root, "d")
}

func TestALostSharedTextCostsNoReply(t *testing.T) {
	root := t.TempDir()
	d := Open(root, "s")
	for _, id := range []string{"a", "b", "c"} {
		record(t, d, id, object{"system": paragraph("refunds", 40), "user": id})
	}
	testkit.Must(t, d.Share(true))
	testkit.Must(t, os.RemoveAll(filepath.Join(root, "golden/s/shared")))
	f, err := Open(root, "s").Read("a", false)
	testkit.Must(t, err)
	if c := f.Calls[0]; c.Reply.Err != nil || string(c.Reply.Body) != "a 0" || member(member(f.Request(c), "system"), sharedKey) == nil {
		t.Errorf("got %+v, with the request %s", c.Reply, f.Request(c).JSON())
	}
}

// throughParts returns what a reply reads back as, and how it is stored.
func throughParts(t interface{ Fatal(...any) }, contentType, text string) (got, stored string) {
	data := compactJSON(Reply{Status: 200, ContentType: contentType, Body: []byte(text)}.store().Parts)
	if string(data) == "null" {
		return text, text
	}
	joined, err := join(data)
	if err != nil {
		t.Fatal(err)
	}
	return string(joined), string(data)
}

func TestAnyTextIsRebuiltExactly(t *testing.T) {
	value := rapid.SampledFrom([]string{`"a"`, `"é\n"`, `"\u00e9"`, `"\ud83d"`, `"\"\\"`, `""`, "7", "-0.25", "null", `"`, `\`, "\n"})
	event := rapid.Custom(func(rt *rapid.T) string {
		return fmt.Sprintf(rapid.SampledFrom([]string{"data: {\"a\":%s,\"n\":%s}\n\n", "{\"a\": %s, \"tools\": %s}\n", "%s%s\r\n\r\n"}).Draw(rt, "form"),
			value.Draw(rt, "a"), value.Draw(rt, "n"))
	})
	number := rapid.SampledFrom([]string{"0.5,", "-0.012345679,", "0.1234567890123,", "1e-05,", " 2,", ",", "-", "\n"})
	list := rapid.Custom(func(rt *rapid.T) string {
		return "[" + strings.Repeat(number.Draw(rt, "most"), 400) + strings.Join(rapid.SliceOf(number).Draw(rt, "rest"), "")
	})
	testkit.Check(t, func(rt *rapid.T) {
		text := strings.Join(rapid.SliceOf(rapid.OneOf(event, event, event, list, rapid.String())).Draw(rt, "text"), "")
		for _, contentType := range []string{"text/event-stream", "application/json"} {
			if got, stored := throughParts(rt, contentType, text); got != text {
				rt.Fatalf("as %s, %s gives %q", contentType, stored, got)
			}
		}
	})
}

func TestAStreamIsSmallAndReadable(t *testing.T) {
	var stream, said strings.Builder
	for i := range 150 {
		word := fmt.Sprintf("word%d ", i)
		said.WriteString(word)
		fmt.Fprintf(&stream, "event: delta\ndata: {\"id\":\"chatcmpl-0123456789abcdefghij\",\"object\":\"chat.completion.chunk\",\"sequence_number\":%d,"+
			"\"choices\":[{\"index\":0,\"delta\":{\"content\":%q},\"finish_reason\":null}]}\n\n", i, word)
	}
	got, stored := throughParts(t, "text/event-stream", stream.String())
	if testkit.Contains(t, stored, said.String()); got != stream.String() || len(stored) > stream.Len()/10 {
		t.Errorf("%d bytes are stored in %d", stream.Len(), len(stored))
	}
}

func TestVectorsAreSmall(t *testing.T) {
	for name, test := range map[string]struct {
		print func(float64) string
		most  int
	}{
		"32 bits":           {func(f float64) string { return strconv.FormatFloat(f, 'g', -1, 32) }, 8600},
		"32 bits, widened":  {func(f float64) string { return strconv.FormatFloat(float64(float32(f)), 'g', -1, 64) }, 8800},
		"one to a line":     {func(f float64) string { return "\n    " + strconv.FormatFloat(f, 'g', -1, 32) }, 8600},
		"to twelve figures": {func(f float64) string { return fmt.Sprintf("%.12f", f) }, 16000},
	} {
		r, printed := rand.New(rand.NewPCG(1, 1)), make([]string, 1536)
		for i := range printed {
			printed[i] = test.print(r.NormFloat64() / math.Sqrt(1536))
		}
		text := `{"data":[{"embedding":[` + strings.Join(printed, ",") + `]}]}`
		if got, stored := throughParts(t, "application/json", text); got != text || len(stored) > test.most {
			t.Errorf("%s: %d bytes are stored in %d; the same again: %v", name, len(text), len(stored), got == text)
		}
	}
}

func TestRealBodiesAreRebuiltExactly(t *testing.T) {
	var before, after int
	for _, r := range testkit.RealRows[struct{ Kind, Body, Source string }](t, "http-bodies/bodies.jsonl") {
		got, stored := throughParts(t, "", r.Body)
		if got != r.Body {
			t.Errorf("%s reads back as %q", r.Source, got)
		}
		if strings.HasSuffix(r.Kind, "_sse") {
			before, after = before+len(compactJSON(r.Body)), after+len(stored)
		}
	}
	t.Logf("streams of %d bytes are stored in %d", before, after)
}

func TestDamagedPartsAreNoReply(t *testing.T) {
	for _, parts := range []string{
		`[{"events": ["a", "b"], "values": [{"text": "edited", "cuts": "1 2"}]}]`,
		`[{"events": ["a", "b"], "values": [{"text": "x", "cuts": "1 2"}]}]`,
		`[{"events": ["a"], "values": []}]`,
		`[{"float32": "AAAA", "printed_as": 32}]`,
		`[{"deflated": "AAAA"}]`,
		`[{"$shared": "0123456789abcdef"}]`,
		`[{"$shared": "../../secret"}]`,
		`[{}]`, `[7]`,
	} {
		if r := Open(t.TempDir(), "s").openReply(storedReply{Parts: []byte(parts)}); r.Err == nil {
			t.Errorf("%s gives %q", parts, r.Body)
		}
	}
}

func TestMendingKeepsOnlyGenuinePairs(t *testing.T) {
	call := func(key, sealed, reply string) string {
		return fmt.Sprintf(`{"by": "app", "key": "%s-%s", "request": {}, "reply": {"text": %q}}`, key, text.Digest([]byte(sealed), 3), reply)
	}
	former := func(request, reply string) string {
		return fmt.Sprintf(`{"by": "app", "request": %q, "reply": {"text": %q}}`, request, reply)
	}
	for name, test := range map[string]struct {
		version            int
		ours, theirs, want string
	}{
		"two requests":             {2, call("1", "a", "a"), call("2", "b", "b"), "a b"},
		"two replies":              {2, call("1", "a", "a"), call("1", "b", "b"), "a"},
		"the other side's reply":   {2, call("1", "a", "a"), call("2", "b", "a"), "a"},
		"a side that is not JSON":  {2, "{", call("2", "b", "b"), "b"},
		"two requests in format 1": {1, former("1", "a"), former("2", "b"), "a b"},
		"two replies in format 1":  {1, former("1", "a"), former("1", "b"), ""},
	} {
		content := fmt.Sprintf("{\"version\": %d, \"case\": \"a\", \"calls\": [\n<<<<<<< ours\n%s\n||||||| base\nanything\n=======\n%s\n>>>>>>> theirs\n]}", test.version, test.ours, test.theirs)
		d := Open(testkit.Files{"golden/s/a.golden.json": strings.ReplaceAll(content, "\n", "\r\n")}.Dir(t), "s")
		_, err := d.Read("a", false)
		testkit.ErrorContains(t, err, "golden/s/a.golden.json:2: git has left conflict markers")
		f, err := d.Read("a", true)
		testkit.Must(t, err)
		var replies []string
		for _, c := range f.Calls {
			replies = append(replies, string(c.Reply.Body))
		}
		if got := strings.Join(replies, " "); got != test.want || !f.Mended {
			t.Errorf("%s: it kept %q, want %q", name, got, test.want)
		}
	}
}
