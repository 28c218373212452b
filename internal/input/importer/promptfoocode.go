package importer

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
)

// command returns a command line for the runner.
func (cfg *config) command(args ...string) (strict.Node, error) {
	runner, err := cfg.runner("promptfoo.mjs")
	if slices.ContainsFunc(args, func(arg string) bool { path, _ := splitFunction(arg); return file(path).is(".py") }) {
		_, _ = cfg.runner("promptfoo_call.py") // it can fail only as the other has
	}
	words := []string{"node", runner}
	// The user's own files may read others by a path from the config's folder.
	if dir := cfg.reach(cfg.dir()); dir != "." && (args[0] == "exec" || slices.ContainsFunc(args, func(arg string) bool { return cfg.kept[arg] })) {
		words = append(words, "--dir", dir)
	}
	cfg.runsCode = true
	return texts(append(words, args...)), err
}

// withTransform returns a check or a target with one of the runner's commands as its transform, if flags ask for any.
func (cfg *config) withTransform(n strict.Node, name string, flags []string) (strict.Node, error) {
	if flags == nil {
		return n, nil
	}
	command, err := cfg.command(append([]string{name}, flags...)...)
	return with(n, "transform", command), err
}

// inPlace returns how the runner names a function in one of the user's files.
func (cfg *config) inPlace(f file, function string) string {
	cfg.note("the dataset runs %s where it is, so keep that file", f)
	if f.is(".ts .mts .cts") {
		cfg.note("TypeScript needs Node 22.18 or later")
	}
	name := cfg.reach(f) + function
	cfg.kept[name] = true
	return name
}

// readsPrompt matches code that takes the prompt from its context.
var readsPrompt = text.LazyRegexp(`(?i)(context|ctx)(\??\.|\[['"]|\.get\(['"])prompt\b|\{[^{}]*\bprompt\b[^{}]*\}\s*(=\s*(context|ctx)|\))`)

// A signature describes the function that is made of a piece of inline code. A provider has none.
type signature struct{ name, parameters string }

var (
	assertionCode = signature{"assert", "output, context"}
	transformCode = signature{"transform", "output, context"}
	responseCode  = signature{"response", "json, text, context"}
)

// program returns how the runner names some JavaScript, which is a reference to a file or
// else code. Code is written to a file of its own, whose heading says that it is from at.
func (cfg *config) program(from file, at *strict.Node, code string, s signature) (string, error) {
	if isReference(code) {
		found, err := cfg.find(from, code, file.matches)
		if err != nil {
			return "", err
		} else if !found[0].is(runnable) {
			return "", fmt.Errorf("%s is neither JavaScript nor Python", code)
		}
		if source, _ := found[0].text(); s != (signature{}) && readsPrompt().MatchString(source) {
			cfg.readsPrompt = true
		}
		_, function := splitFunction(code)
		return cfg.inPlace(found[0], function), nil
	} else if text.Blank(code) || strings.HasPrefix(code, "package:") {
		return "", errors.New("it has no code of its own")
	}
	cfg.readsPrompt = cfg.readsPrompt || readsPrompt().MatchString(code)
	source := fmt.Sprintf("module.exports = function (%s) {\n%s\n};\n", s.parameters, javaScriptBody(code, s))
	return cfg.keep(s.name+".cjs", "// From "+wording.Line(from.pos(at).String())+"\n", []byte(source))
}

var (
	declaration  = text.LazyRegexp(`^((?:const|let|var)\s(?:[^'"` + "`" + `]|'[^']*'|"[^"]*"|` + "`[^`]*`" + `)*;)(.+)$`)
	functionText = text.LazyRegexp(`^(async\s+)?(function\b|(\([^()]*\)|\w+)\s*=>)`)
)

// javaScriptBody returns the body of the function that promptfoo makes of code: one line is an expression.
func javaScriptBody(code string, s signature) string {
	if s != transformCode { // to promptfoo, a transform's last line break makes it a body
		code = strings.TrimSpace(code)
	}
	switch line := strings.TrimRight(code, "; "); {
	case s == responseCode && functionText().MatchString(code):
		return fmt.Sprintf("  return (%s\n  )(%s);", line, s.parameters)
	case s == responseCode && !strings.Contains(code, "return "):
		return "  return (" + line + "\n  );"
	case strings.Contains(code, "\n") && strings.Contains(code, "`"): // indenting would change a string
		return strings.TrimRight(code, "\n")
	case strings.Contains(code, "\n"), s == responseCode:
		return indent(code, "  ")
	case s == assertionCode && declaration().MatchString(line):
		m := declaration().FindStringSubmatch(line)
		return "  " + m[1] + "\n  return " + strings.TrimPrefix(strings.TrimSpace(m[2]), "return ") + ";"
	default:
		return "  return " + line + ";"
	}
}

func indent(code, by string) string {
	return by + strings.ReplaceAll(strings.TrimRight(code, "\n"), "\n", "\n"+by)
}

// python is like program, for an assertion in Python.
func (cfg *config) python(from file, at *strict.Node, code string) (string, error) {
	if isReference(code) || text.Blank(code) {
		return cfg.program(from, at, code, assertionCode)
	} else if !strings.Contains(code, "\n") {
		code = "return " + code
	}
	cfg.readsPrompt = cfg.readsPrompt || readsPrompt().MatchString(code)
	source := "def get_assert(output, context):\n" + indent(code, "    ") + "\n"
	if strings.Contains(code, "json") {
		source = "import json\n\n\n" + source
	}
	return cfg.keep("assertion.py", "# From "+wording.Line(from.pos(at).String())+"\n", []byte(source))
}

// transformFlags returns the runner's flags that apply some transforms, of which any may be nil.
func (cfg *config) transformFlags(from file, transforms ...*strict.Node) (flags []string, _ error) {
	for _, n := range transforms {
		if n == nil {
			continue
		}
		name, err := cfg.program(from, n, n.Value, transformCode)
		if err != nil {
			return nil, fmt.Errorf("its transform: %w", err)
		}
		flags = append(flags, "--transform", name)
	}
	return flags, nil
}

// configFlag returns the runner's flag for some settings. It has a variable's name in place of each credential.
func (d *Dataset) configFlag(settings *strict.Node) []string {
	if len(members(settings)) == 0 {
		return nil
	}
	return []string{"--config", string(new(d.withoutSecrets(*settings)).JSON())}
}
