package e2e

import (
	"flag"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/testscript"
)

// write FILE LINE... writes a short file.
func cmdWrite(ts *testscript.TestScript, args []string) {
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.Join(args[1:], "\n")+"\n"), 0o666))
}

// replace [-all] FILE OLD NEW replaces the first OLD in a file, or every one. There must be one.
func cmdReplace(ts *testscript.TestScript, args []string) {
	times := 1
	if _, all := option(&args, "all"); all {
		times = -1
	}
	content := ts.ReadFile(args[0])
	wantTexts(ts, false, args[0], content, args[1:2])
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.Replace(content, args[1], args[2], times)), 0o666))
}

// holds PATH [-count=N] TEXT... looks for each text in a file, or in all those of a folder.
func cmdHolds(ts *testscript.TestScript, neg bool, args []string) {
	info, err := os.Stat(ts.MkAbs(args[0]))
	ts.Check(err)
	var content string
	if info.IsDir() {
		content = strings.Join(slices.Sorted(maps.Values(folderOf(ts, args[0]))), "\n")
	} else {
		content = ts.ReadFile(args[0])
	}
	wantTexts(ts, neg, args[0], content, args[1:])
}

// files FOLDER N counts the files below a folder, which need not exist.
func cmdFiles(ts *testscript.TestScript, args []string) {
	if names := slices.Sorted(maps.Keys(folderOf(ts, args[0]))); strconv.Itoa(len(names)) != args[1] {
		ts.Fatalf("%s has %d files: %v", args[0], len(names), names)
	}
}

// remember FOLDER notes the files below a folder, for unchanged.
func cmdRemember(ts *testscript.TestScript, args []string) {
	seen := folderOf(ts, args[0])
	if len(seen) == 0 {
		ts.Fatalf("%s has no files", args[0])
	}
	stateOf(ts).folders[args[0]] = seen
}

// unchanged FOLDER [except FILE...] checks that no file has come, gone or changed since remember.
func cmdUnchanged(ts *testscript.TestScript, args []string) {
	before, now := maps.Clone(stateOf(ts).folders[args[0]]), folderOf(ts, args[0])
	if before == nil || len(args) > 1 && args[1] != "except" {
		ts.Fatalf("usage: remember FOLDER, and later unchanged FOLDER [except FILE...]")
	}
	for _, name := range args[min(2, len(args)):] {
		delete(before, name)
		delete(now, name)
	}
	if diff := cmp.Diff(before, now); diff != "" {
		ts.Fatalf("%s has changed (-before +now):\n%s", args[0], diff)
	}
}

// golden FILE NAME compares a file with testdata/NAME.golden, which -update writes.
func cmdGolden(ts *testscript.TestScript, args []string) {
	got, path := ts.ReadFile(args[0]), filepath.Join("testdata", args[1]+".golden")
	if flag.Lookup("update").Value.String() == "true" {
		ts.Check(os.WriteFile(path, []byte(got), 0o666))
	}
	want, err := os.ReadFile(path)
	ts.Check(err)
	if diff := cmp.Diff(string(want), got); diff != "" {
		ts.Fatalf("%s differs from %s (-want +got):\n%s", args[0], path, diff)
	}
}

func folderOf(ts *testscript.TestScript, dir string) files {
	found, err := readFolder(ts.MkAbs(dir))
	ts.Check(err)
	return found
}

// readFolder returns the files below dir, and none if it does not exist.
func readFolder(dir string) (files, error) {
	found := files{}
	if _, err := os.Stat(dir); os.IsNotExist(err) {
		return found, nil
	}
	folder := os.DirFS(dir)
	return found, fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(folder, name)
		found[name] = string(data)
		return err
	})
}
