package apps_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"example.com/assay/internal/drive/apps"
	"example.com/assay/internal/input/dataset"
	"example.com/assay/internal/replay"
	"example.com/assay/internal/replay/mask"
	"example.com/assay/internal/testkit"
)

// TestMain lets this binary be the program under test, so that no other has to be installed.
func TestMain(m *testing.M) {
	switch os.Getenv("BE_THE_APP") {
	case "":
		m.Run()
	case "echo":
		input, _ := io.ReadAll(os.Stdin)
		fmt.Printf("%s %s", os.Getenv("GREETING"), input)
	case "crash":
		fmt.Println("Half an answer.")
		fmt.Fprintln(os.Stderr, "no database")
		os.Exit(3)
	case "call":
		base := os.Getenv("OPENAI_BASE_URL")
		fmt.Printf("%s\n%s", base, postChat(base))
	}
}

// postChat makes a model call, and returns the status and the reply.
func postChat(base string) string {
	resp, err := http.Post(base+"/chat/completions", "application/json", strings.NewReader(`{"model": "a"}`))
	if err != nil {
		return err.Error()
	}
	defer resp.Body.Close()
	body, _ := io.ReadAll(resp.Body)
	return fmt.Sprintf("%d %s", resp.StatusCode, body)
}

func programThat(t *testing.T, does string) *dataset.Target {
	self, err := os.Executable()
	testkit.Must(t, err)
	// Under the race detector, a program otherwise sleeps for a second as it exits.
	return &dataset.Target{Command: []string{self}, Env: map[string]string{"BE_THE_APP": does, "GORACE": "atexit_sleep_ms=0"}}
}

func TestProgramGetsTheCaseAndItsVariables(t *testing.T) {
	t.Setenv("SHOP_NAME", "Acme-Stores")
	t.Setenv("SHOP_TOKEN", "test-token-0001")
	spec, secrets := programThat(t, "echo"), new(mask.Secrets)
	spec.Env["GREETING"] = "${SHOP_NAME}/${SHOP_TOKEN}/${SHOP_UNSET_KEY}"
	app, err := apps.New(spec, secrets)
	testkit.Must(t, err)
	defer app.Close()
	out, err := askOnce(t, app, tapeIn("", replay.Live))
	if got, want := secrets.Scrub(out.Answer), "Acme-Stores/[redacted]/ "+refundAsJSON; err != nil || got != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}

func TestProgramThatFailsGivesNoAnswer(t *testing.T) {
	_, err := askRefund(t, programThat(t, "crash"))
	testkit.ErrorContains(t, err, "exit status 3", "no database")
}

func TestProgramsCallsAreRecordedAndReplayed(t *testing.T) {
	var calls atomic.Int32
	spec, root := programThat(t, "call"), t.TempDir()
	spec.Env["OPENAI_BASE_URL"] = serving(t, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `{"call":%d,"path":%q}`, calls.Add(1), r.URL.Path)
	}) + "/v1"
	app := appOf(t, spec)
	const recorded = `200 {"call":1,"path":"/v1/chat/completions"}`
	for _, step := range []struct {
		mode replay.Mode
		want string
	}{
		{replay.Replay, `400 {"error":{"message":"assay: the app's request is not recorded`},
		{replay.Update, recorded},
		{replay.Replay, recorded},
	} {
		tape := tapeIn(root, step.mode)
		out, err := askOnce(t, app, tape)
		testkit.Must(t, err)
		base, reply, _ := strings.Cut(out.Answer, "\n")
		testkit.Contains(t, reply, step.want)
		testkit.Contains(t, postChat(base), "403", "belongs to no case that is running")
		_, err = tape.Close(false)
		testkit.Must(t, err)
		app.Close() // and the next step shows that it can run again
	}
}
