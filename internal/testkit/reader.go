package testkit

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

// A Reader follows a page of the manual as a person would, one fenced block at a time:
//
//   - A block whose first line is a comment with a file's name is saved as that file.
//   - A diff block edits the file that its first line names.
//   - A console block is typed into a shell. Each command must print the lines that follow it, where
//     "..." stands for any lines, or for any text within one. It must fail if they show a failed run,
//     and succeed otherwise. A command that ends in & must print its line, and runs until the test ends.
//
// Other blocks are only read.
type Reader struct {
	// Dir is where the shell starts, and Env holds all its variables.
	Dir string
	Env []string
	// AnyOutput checks only whether each command succeeds.
	AnyOutput bool
	// Printed collects what each command printed.
	Printed []string

	state string // a script that restores the shell's folder and variables
}

var (
	fenced    = regexp.MustCompile("(?ms)^```(\\w+)\n(.*?)^```$")
	namedFile = regexp.MustCompile(`^(?://|#) ([\w/.-]+\.\w+)\n`)
	prompted  = regexp.MustCompile(`(?m)^\$ `)
)

// Blocks returns the content of each of a page's fenced blocks in a language.
func Blocks(page, language string) (blocks []string) {
	for _, m := range fenced.FindAllStringSubmatch(page, -1) {
		if m[1] == language {
			blocks = append(blocks, m[2])
		}
	}
	return blocks
}

// Follow does all that the page says, and ends the test at the first step that goes otherwise.
func (r *Reader) Follow(t *testing.T, page string) {
	t.Helper()
	if r.state == "" {
		r.state = filepath.Join(t.TempDir(), "state")
		Must(t, os.WriteFile(r.state, nil, 0o600))
	}
	for _, m := range fenced.FindAllStringSubmatch(page, -1) {
		language, block := m[1], m[2]
		switch name := namedFile.FindStringSubmatch(block); {
		case language == "console":
			for _, step := range prompted.Split(block, -1)[1:] {
				command, want, _ := strings.Cut(step, "\n")
				r.run(t, command, want)
			}
		case language == "diff":
			r.edit(t, block)
		case name != nil:
			Files{name[1]: strings.TrimPrefix(block, name[0])}.Write(t, r.Dir)
		}
	}
}

func (r *Reader) edit(t *testing.T, diff string) {
	t.Helper()
	head, body, _ := strings.Cut(diff, "\n")
	var before, after strings.Builder
	for line := range strings.Lines(body) {
		if line[0] != '+' {
			before.WriteString(line[1:])
		}
		if line[0] != '-' {
			after.WriteString(line[1:])
		}
	}
	name := strings.TrimPrefix(head, "# ")
	content := ReadFile(t, filepath.Join(r.Dir, name))
	if strings.Count(content, before.String()) != 1 {
		t.Fatalf("%s does not have this exactly once:\n%s", name, &before)
	}
	Files{name: strings.Replace(content, before.String(), after.String(), 1)}.Write(t, r.Dir)
}

func (r *Reader) shell(t *testing.T, script string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), "sh", "-c", ". \"$0\"\n"+script, r.state)
	cmd.Dir, cmd.Env, cmd.WaitDelay = r.Dir, r.Env, time.Second
	return cmd
}

func (r *Reader) run(t *testing.T, command, want string) {
	t.Helper()
	var got string
	if program, background := strings.CutSuffix(command, " &"); background {
		got = r.start(t, program)
	} else {
		out, err := r.shell(t, command+"\ncode=$?; export -p >\"$0\"; pwd >\"$0.dir\"; exit $code").CombinedOutput()
		_, failed := errors.AsType[*exec.ExitError](err)
		if got = string(out); failed != strings.Contains(want, "assay: FAIL") || err != nil && !failed {
			t.Fatalf("$ %s\n%s\nended with: %v", command, got, cmp.Or(err, errors.New("success")))
		}
		r.Dir = strings.TrimSpace(ReadFile(t, r.state+".dir"))
	}
	if r.Printed = append(r.Printed, got); !r.AnyOutput && !Shows(want, got) {
		t.Errorf("$ %s\nprinted:\n%s\nbut the page shows:\n%s", command, got, want)
	}
}

// start leaves a program running, and returns the first line that it prints.
func (r *Reader) start(t *testing.T, program string) string {
	t.Helper()
	cmd := r.shell(t, "exec "+program+" 2>&1")
	out, err := cmd.StdoutPipe()
	Must(t, err)
	Must(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // the test's context has killed it
	lines := bufio.NewReader(out)
	first, _ := lines.ReadString('\n')
	go func() { _, _ = io.Copy(io.Discard, lines) }()
	return first
}

// Shows reports whether an excerpt stands for the whole of output. Blank lines at the ends do not count.
func Shows(excerpt, output string) bool {
	var pattern strings.Builder
	for line := range strings.Lines(strings.Trim(excerpt, "\n")) {
		if line = strings.TrimSuffix(line, "\n"); strings.TrimSpace(line) == "..." {
			pattern.WriteString(`(?:.*\n)*`)
		} else {
			pattern.WriteString(strings.ReplaceAll(regexp.QuoteMeta(line), `\.\.\.`, `.*`) + `\n`)
		}
	}
	if output = strings.Trim(output, "\n"); output != "" {
		output += "\n"
	}
	return regexp.MustCompile(`\A` + pattern.String() + `\z`).MatchString(output)
}
