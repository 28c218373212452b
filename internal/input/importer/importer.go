// Package importer converts other tools' datasets. Anything that it cannot convert is
// listed as a loss, and replaced with a placeholder that never passes. It runs no code.
package importer

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"example.com/assay/internal/input/table"
)

// The tools whose files can be converted.
const (
	Promptfoo = "promptfoo"
	AgentV    = "agentv"
	OpenAI    = "openai-evals"
	ADK       = "adk"
	Pydantic  = "pydantic-evals"
)

// Tools lists them.
var Tools = []string{Promptfoo, AgentV, OpenAI, ADK, Pydantic}

// Options supply what cannot be read from the file.
type Options struct {
	// From names the tool. If empty, the file's keys decide.
	From string
	// Match is how openai/evals compares with an ideal answer: starts_with, includes or equals.
	Match    string
	Workbook table.Workbook
	// Output is where the dataset will be written, and so where its programs and attachments go.
	// Without it, those are losses.
	Output string
}

// Convert reads the file at path, and those that it refers to.
func Convert(path string, options Options) (*Dataset, error) {
	d := &Dataset{options: options, companions: companions{dataset: options.Output}, repeats: map[string]int{}}
	f := file(path)
	if isCode(path) {
		return nil, fmt.Errorf("%s is code, which importing does not run; save the config that it gives as YAML or JSON", path)
	}
	root, err := d.read(f)
	if err != nil {
		return nil, err
	}
	switch from := cmp.Or(options.From, detect(&root)); from {
	case Promptfoo:
		d.promptfoo(f, root)
	case AgentV:
		d.agentv(f, root)
	case OpenAI:
		d.openai(f, root)
	case ADK:
		d.adk(f, root)
	case Pydantic:
		d.pydantic(f, root)
	case "agentv results", "ADK results":
		return nil, fmt.Errorf("%s holds the results of an %s run, and no cases; import the dataset that gave them", path, strings.Fields(from)[0])
	case "":
		return nil, fmt.Errorf("cannot tell which tool %s is for; use --from with one of %s", path, strings.Join(Tools, ", "))
	default:
		return nil, needsNoImport(path, from, &root)
	}
	if d.tooLarge {
		return nil, fmt.Errorf("%s stands for too many cases, variants or values; split it, or shorten its lists", path)
	} else if len(d.cases) == 0 {
		return nil, errors.New(strings.Join(append([]string{path + " has no case that can be read"}, d.Losses...), "\n"))
	}
	d.finish()
	return d, nil
}
