package main

import (
	"errors"
	"os"
	"path/filepath"
)

// enterVenv activates the Python virtual environment that holds the command, if the command
// was started by a path into it. So .venv/bin/assay, like .venv/bin/pytest, runs an app with
// the libraries that are installed beside it.
//
// A command that was found on the PATH, or through a link, leaves the PATH as the user has
// it. That is how pipx and uv start a tool, whose environment has none of the app's libraries.
func enterVenv(command string) error {
	if filepath.Base(command) == command {
		return nil
	}
	bin, err := filepath.Abs(filepath.Dir(command))
	if err != nil {
		return err
	}
	venv := filepath.Dir(bin)
	has := func(name string) bool {
		_, err := os.Stat(filepath.Join(venv, name))
		return err == nil
	}
	if !has("pyvenv.cfg") || has("pipx_metadata.json") || has("uv-receipt.toml") {
		return nil
	}
	path := bin
	if rest := os.Getenv("PATH"); rest != "" { // an empty entry would mean the working folder
		path += string(os.PathListSeparator) + rest
	}
	return errors.Join(os.Setenv("PATH", path), os.Setenv("VIRTUAL_ENV", venv))
}
