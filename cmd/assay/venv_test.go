package main

import (
	"os"
	"path/filepath"
	"testing"

	"example.com/assay/internal/testkit"
)

func TestEnterVenv(t *testing.T) {
	t.Chdir(testkit.Files{
		"venv/pyvenv.cfg": "", "venv/bin/assay": "",
		"pipx/pyvenv.cfg": "", "pipx/pipx_metadata.json": "",
		"uv/pyvenv.cfg": "", "uv/uv-receipt.toml": "",
	}.Dir(t))
	venv, err := filepath.Abs("venv")
	testkit.Must(t, err)
	bin := filepath.Join(venv, "bin")
	for _, c := range []struct{ dir, command, path, wantPath, wantVenv string }{
		{".", "venv/bin/assay", "usr", bin + string(os.PathListSeparator) + "usr", venv},
		{".", filepath.Join(bin, "assay"), "", bin, venv},
		{bin, "./assay", "", bin, venv},
		{bin, "assay", "usr", "usr", "other"},
		{".", "local/bin/assay", "usr", "usr", "other"},
		{".", "pipx/bin/assay", "usr", "usr", "other"},
		{".", "uv/bin/assay", "usr", "usr", "other"},
	} {
		t.Run(c.command, func(t *testing.T) {
			t.Chdir(c.dir)
			t.Setenv("PATH", c.path)
			t.Setenv("VIRTUAL_ENV", "other")
			testkit.Must(t, enterVenv(c.command))
			if path, venv := os.Getenv("PATH"), os.Getenv("VIRTUAL_ENV"); path != c.wantPath || venv != c.wantVenv {
				t.Errorf("PATH=%s VIRTUAL_ENV=%s, want %s and %s", path, venv, c.wantPath, c.wantVenv)
			}
		})
	}
}
