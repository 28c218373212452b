package e2e

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"example.com/assay/internal/base/process"
	"example.com/assay/internal/testkit"
	"example.com/assay/judgefake"
)

// tutorial returns the page, with a free port for its stand-in, and a reader in a folder beside the checkout.
func tutorial(t *testing.T) (page, standIn string, r *testkit.Reader) {
	port, dir := strconv.Itoa(must(process.FreePort())), t.TempDir()
	testkit.Must(t, os.Symlink(repoRoot(t), filepath.Join(dir, "assay")))
	home := files{".gitconfig": "[user]\nname = reader\nemail = reader@example.com\n"}.Dir(t)
	// Without -trimpath, each new folder would make Go compile Assay again.
	env := append(slices.Clone(goEnv()), "PATH="+os.Getenv("PATH"), "HOME="+home, "GOFLAGS=-trimpath -buildvcs=false")
	return strings.ReplaceAll(manual(t, "docs/tutorial.md"), "8099", port), "http://127.0.0.1:" + port, &testkit.Reader{Dir: dir, Env: env}
}

func manual(t *testing.T, page string) string {
	return testkit.ReadFile(t, filepath.Join(repoRoot(t), page))
}

func TestTutorial(t *testing.T) {
	t.Parallel()
	page, _, reader := tutorial(t)
	reader.Follow(t, page)

	failure := testkit.Blocks(manual(t, "README.md"), "console")[0]
	_, shown, _ := strings.Cut(failure, "\n")
	if !slices.ContainsFunc(reader.Printed, func(out string) bool { return testkit.Shows(shown, out) }) {
		t.Errorf("no step of the tutorial printed the README's failure:\n%s", failure)
	}
	testkit.Contains(t, page, manual(t, "examples/shop/bot.go"), manual(t, "examples/shop/prompt.txt"))
}

// With a key, both the bot and the judge call OpenAI. A mock that insists on the key takes its place.
func TestTutorialWithAKey(t *testing.T) {
	t.Parallel()
	const key = "sk-the-readers-own-key"
	page, standIn, reader := tutorial(t)
	judge := judgefake.Serve(judgefake.Offline())
	defer judge.Close()
	var calls atomic.Int32
	provider := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if calls.Add(1); err != nil || r.Header.Get("Authorization") != "Bearer "+key {
			http.Error(w, "no key", http.StatusUnauthorized)
			return
		}
		to := standIn
		if r.Body = io.NopCloser(bytes.NewReader(body)); bytes.Contains(body, []byte("response_format")) {
			to = judge.URL
		}
		httputil.NewSingleHostReverseProxy(must(url.Parse(to))).ServeHTTP(w, r)
	}))
	defer provider.Close()

	testkit.Contains(t, page, "`judge: openai:gpt-5-mini`", "fewer than twenty short calls")
	reader.AnyOutput = true
	reader.Follow(t, strings.NewReplacer(
		"judge: fake:offline\n", "judge: openai:gpt-5-mini\n",
		"$ export OPENAI_BASE_URL="+standIn+"/v1", "$ export OPENAI_API_KEY="+key+" OPENAI_BASE_URL="+provider.URL,
	).Replace(page))
	if n := calls.Load(); n == 0 || n >= 20 {
		t.Errorf("it made %d calls", n)
	}
	for _, recording := range testkit.ReadDir(t, filepath.Join(reader.Dir, "golden")) {
		testkit.Lacks(t, recording, key)
	}
	testkit.Lacks(t, strings.Join(reader.Printed, ""), "the judge is a stand-in")
}
