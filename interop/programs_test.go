package interop

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"example.com/assay/internal/testkit"
)

// noTelemetry keeps the libraries from calling anything but the mock.
var noTelemetry = []string{
	"OPENAI_AGENTS_DISABLE_TRACING=1", "LANGSMITH_TRACING=false", "OTEL_SDK_DISABLED=true", "AWS_EC2_METADATA_DISABLED=true", "DO_NOT_TRACK=1",
}

// command returns the command that runs a program, which is a script or the folder of a Go command.
func command(t *testing.T, program string) *exec.Cmd {
	t.Helper()
	switch filepath.Ext(program) {
	case ".mjs":
		return exec.CommandContext(t.Context(), "node", program)
	case ".py":
		return exec.CommandContext(t.Context(), ".venv/bin/python", "-B", program)
	}
	path := filepath.Join(t.TempDir(), "program")
	output(t, exec.CommandContext(t.Context(), "go", "build", "-C", program, "-o", path))
	return exec.CommandContext(t.Context(), path)
}

// run returns what a program prints against the mock. It sees none of the developer's keys or settings.
func run(t *testing.T, program string) []byte {
	t.Helper()
	cmd := command(t, program)
	cmd.Env = append(append(mockProviders(t), noTelemetry...), "PATH="+os.Getenv("PATH"), "HOME="+t.TempDir())
	return output(t, cmd)
}

func output(t *testing.T, cmd *exec.Cmd) []byte {
	t.Helper()
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Log(stderr.String())
	}
	testkit.Must(t, err)
	return out
}
