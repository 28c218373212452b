package e2e

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"testing"
)

func TestEndlessRepliesAreRefused(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("prlimit"); err != nil {
		t.Skip("there is no prlimit")
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		events := bytes.Repeat([]byte("data: {\"choices\":[{\"delta\":{\"content\":\"more\"}}]}\n\n"), 1000)
		for err := error(nil); err == nil; {
			_, err = w.Write(events)
		}
	}))
	t.Cleanup(server.Close)
	for name, target := range map[string]string{
		"a program":         "target: {command: [yes]}\n",
		"one that lingers":  `target: {command: [sh, -c, "trap '' PIPE; yes; sleep 600"]}` + "\n",
		"a service":         "target: {http: " + server.URL + "}\n",
		"a prompt's model":  "target: {model: \"openai:app\", prompt: Go on.}\n",
		"a program's model": programTarget(t, "ask", ""),
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, withHeader(target, many(2, checked))).with("OPENAI_BASE_URL=" + server.URL)
			p.exec("prlimit", "--data=314572800", assayPath(t), "run", "cases", "--update").
				fails("over the limit of 32 MiB").outcomes("c1=invalid", "c2=invalid")
		})
	}
}
