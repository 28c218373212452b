package interop

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"example.com/assay/internal/testkit"
	"example.com/assay/interop/mock"
)

// offline keeps the libraries from any telemetry, lookup or download. The Agents SDKs still upload traces, to the mock.
var offline = []string{
	"DO_NOT_TRACK=1", "OTEL_SDK_DISABLED=true", "LANGSMITH_TRACING=false", "AWS_EC2_METADATA_DISABLED=true", "HF_HUB_OFFLINE=1",
	"LITELLM_LOCAL_MODEL_COST_MAP=True", "LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS=True",
}

// environment returns all the variables of a program. It sees none of the developer's keys or settings.
func environment(t *testing.T, providers *mock.Providers) []string {
	return append([]string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "PYTHONPATH=" + absolute(t, "python"), "SSL_CERT_FILE=" + providers.CAFile,
	}, offline...)
}

// trust returns what the clients that ignore SSL_CERT_FILE need, to reach the mock without Assay.
func trust(providers *mock.Providers) []string {
	return []string{"NODE_EXTRA_CA_CERTS=" + providers.CAFile, "AWS_CA_BUNDLE=" + providers.CAFile, "GRPC_DEFAULT_SSL_ROOTS_FILE_PATH=" + providers.CAFile}
}

func keys() (variables []string) {
	for name, key := range mock.Keys {
		variables = append(variables, name+"="+key)
	}
	return variables
}

// command returns the words that run a program from any folder. The program is a script or the folder of a Go
// command, and then any arguments.
func command(t *testing.T, program string) []string {
	t.Helper()
	words := strings.Fields(program)
	path, args := words[0], words[1:]
	switch filepath.Ext(path) {
	case ".mjs":
		return append([]string{"node", absolute(t, path)}, args...)
	case ".py":
		module := strings.ReplaceAll(strings.TrimSuffix(strings.TrimPrefix(path, "python/"), ".py"), "/", ".")
		return append([]string{absolute(t, ".venv/bin/python"), "-m", module}, args...)
	}
	binary := filepath.Join(t.TempDir(), filepath.Base(path))
	output(t, nil, "go", "build", "-C", path, "-o", binary)
	return append([]string{binary}, args...)
}

func findNode(t *testing.T, major string) string {
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		node := filepath.Join(dir, "node")
		if version, _ := exec.CommandContext(t.Context(), node, "--version").Output(); strings.HasPrefix(string(version), "v"+major+".") {
			return node
		}
	}
	t.Fatalf("this needs Node %s too, anywhere on the PATH", major)
	return ""
}

// output returns what a command prints, and ends the test if it fails. With no variables it gets the test's.
func output(t *testing.T, env []string, words ...string) []byte {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), words[0], words[1:]...)
	cmd.Env, cmd.Stderr = env, &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Log(stderr.String())
	}
	testkit.Must(t, err)
	return out
}

func absolute(t *testing.T, path string) string {
	path, err := filepath.Abs(path)
	testkit.Must(t, err)
	return path
}
