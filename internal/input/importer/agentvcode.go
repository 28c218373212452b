package importer

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/text"
)

// agentvCommand returns a command line for the runner.
func (d *Dataset) agentvCommand(args ...[]string) (strict.Node, error) {
	runner, err := d.runner("agentv.mjs")
	return texts(append([]string{"node", runner}, slices.Concat(args...)...)), err
}

// environment converts the folder that an agent works in, with its setup, to the start of a target.
func (s *agentvSuite) environment(n *strict.Node) error {
	from := s.file
	if n.Scalar() {
		found, err := s.beside(n.Value)
		if err != nil {
			return err
		}
		content, err := s.read(found[0])
		if from, n = found[0], &content; err != nil {
			return err
		}
	}
	setup := first(n, "setup")
	if rest := append(others(n, "type", "workdir", "setup"), others(setup, "command", "cwd", "timeout_ms")...); str(first(n, "type")) != "host" {
		return fmt.Errorf("its type is %s", str(first(n, "type")))
	} else if len(rest) > 0 {
		return fmt.Errorf("its %s", rest[0].Key)
	}
	setupWords := wordsOf(first(setup, "command"))
	if err := checkCommand(setupWords); err != nil {
		return err
	}
	within := func(path string) string { return s.reach(file(filepath.Join(string(from.dir()), path))) }
	args := []string{"agent", "--workdir", within(str(first(n, "workdir")))}
	for _, word := range setupWords {
		args = append(args, "--setup="+word)
	}
	if setup != nil {
		args = append(args, "--dir", within(filepath.Join(str(first(n, "workdir")), str(first(setup, "cwd")))))
	}
	command, err := s.agentvCommand(args, []string{"--"})
	if err == nil {
		s.set("target", object("command", command))
		s.note("add your app's command to the end of the target's, which gives each case a copy of the workdir; until then every case is invalid")
	}
	return err
}

// builtIn returns an evaluator for one of agentv's graders that the runner has.
func (c *agentvCase) builtIn(name string, e *strict.Node) (strict.Node, error) {
	if first(e, "max_tokens") != nil {
		c.note(tokensNote)
	}
	command, err := c.agentvCommand([]string{name}, c.configFlag(without(e, commonKeys...)))
	return object("type", "command", "command", command), err
}

const tokensNote = `a check needs the app's tokens, and is invalid unless its output has state: {token_usage: {input: N, output: N}}`

// customScript returns the command of an assertion type that the user has defined, if kind is one.
func (c *agentvCase) customScript(kind string) *strict.Node {
	for _, extension := range []string{".ts", ".js", ".mts", ".mjs"} {
		if f, err := c.locate(".agentv/assertions/" + kind + extension); err == nil {
			path, _ := filepath.Rel(string(c.dir()), string(f))
			return new(texts([]string{"bun", "run", filepath.ToSlash(path)}))
		}
	}
	return nil
}

var readsTokens = text.LazyRegexp(`(?i)\btoken_?usage\b`)

// script returns an evaluator that runs a script grader where it is.
func (c *agentvCase) script(e *strict.Node) (strict.Node, error) {
	dir, err := c.dir(), error(nil)
	if cwd := str(first(e, "cwd")); cwd != "" {
		dir, err = c.locate(cwd)
	}
	theirs := first(e, "command")
	switch rest := first(e, "provider", "target", "transform", "preprocessors"); {
	case err != nil:
		return strict.Node{}, err
	case theirs == nil || theirs.Kind != strict.List:
		return strict.Node{}, errors.New("its command is not a list of words")
	case rest != nil:
		return strict.Node{}, fmt.Errorf("its option %s", describe(rest))
	}
	flags, words := []string{"script", "--dir", c.reach(dir)}, wordsOf(theirs)
	if err := checkCommand(words); err != nil {
		return strict.Node{}, err
	}
	for _, word := range words {
		if f := file(filepath.Join(string(dir), word)); f.is(anyCode) {
			if source, _ := f.text(); readsTokens().MatchString(source) {
				flags = append(flags, "--tokens")
				c.note(tokensNote)
			}
		}
	}
	settings := c.withoutSecrets(union(without(without(e, commonKeys...), "command", "cwd", "config"), first(e, "config")))
	if c.reference != nil && !c.reference.Scalar() { // not in the metadata, which the app is told
		settings = with(settings, "expected_output", c.reference)
	}
	if len(settings.Items) > 0 {
		flags = append(flags, "--config", str(&settings))
	}
	c.runsCode = true
	c.note("the dataset runs its scripts where they are, so keep them")
	command, err := c.agentvCommand(flags, []string{"--"}, words)
	return object("type", "command", "command", command), err
}

func wordsOf(command *strict.Node) (words []string) {
	for _, word := range list(command) {
		words = append(words, word.Value)
	}
	return words
}
