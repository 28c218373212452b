package llm

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"example.com/assay/internal/base/disk"
	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/base/process"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/replay/mask"
)

// commandPrefix starts the name of a program that was given no other.
const commandPrefix = "command:"

// command returns the program that cfg names, or nil.
func (cfg Config) command() []string {
	if prefix, rest, ok := strings.Cut(cfg.Model, ":"); cfg.Command == nil && ok && naming.Key(prefix) == naming.Key("command") {
		return append([]string{}, strings.Fields(rest)...)
	}
	return cfg.Command
}

// Name returns what recordings, prices and reports call the model. That is Model, or
// else the Command, as in "command:python3 judge.py".
func (cfg Config) Name() string {
	if cfg.Model != "" || cfg.Command == nil {
		return cfg.Model
	}
	return commandPrefix + mask.FromEnv(os.Environ()).Scrub(strings.Join(portable(cfg.Command), " "))
}

// portable returns a command's words without the folders of absolute paths, which differ between machines.
func portable(command []string) []string {
	words := slices.Clone(command)
	for i, word := range words {
		if filepath.IsAbs(word) {
			words[i] = filepath.Base(word)
		}
	}
	return words
}

// A program is a model that is run once for each request.
type program struct {
	cfg      Config
	command  process.Command
	identity []string
}

var scriptExtensions = text.Set(".py .js .mjs .cjs .ts .mts .sh .bash .rb .pl .php .lua .go .ps1 .bat .cmd")

func newProgram(cfg Config) *program {
	p := &program{cfg: cfg, command: process.Command{Args: cfg.command(), Dir: cfg.Dir}, identity: portable(cfg.command())}
	for i, word := range p.command.Args {
		for _, path := range cfg.scripts(word, i == 0) {
			if script, err := disk.ReadFile(path); err == nil && !bytes.Contains(script, []byte{0}) { // a binary differs between machines
				p.identity[i] += " (sha256 " + text.Digest(text.LF(string(script)), 8) + ")"
			}
		}
	}
	return p
}

// scripts returns the paths that a word of the command may give for a script of the project's.
// Other files may be the program's own logs, or be missing from the machine that replays.
func (cfg Config) scripts(word string, isProgram bool) (paths []string) {
	inside := strings.FieldsFunc(word, func(r rune) bool { return strings.ContainsRune(" \t\n='\";", r) }) // as in sh -c, or --script=judge.py
	for _, name := range slices.Compact(append([]string{word}, inside...)) {
		switch {
		case !scriptExtensions[filepath.Ext(name)] && (!isProgram || filepath.Base(name) == name || filepath.IsAbs(name)):
		case !filepath.IsAbs(name):
			paths = append(paths, filepath.Join(cfg.Dir, name))
		case disk.PathFrom(disk.Repository(cfg.Dir), name) != name:
			paths = append(paths, name)
		}
	}
	return paths
}

// Identity returns the command, with a digest of each script that it names, as an edited script
// is another judge. A suite finds this through a type assertion, for its recordings' keys.
func (p *program) Identity() []string { return p.identity }

func (p *program) Accepts(mediaType string) bool { return slices.Contains(p.cfg.Accepts, mediaType) }

type programRequest struct {
	Model           string              `json:"model"`
	System          string              `json:"system"`
	Messages        []Message           `json:"messages"`
	Schema          jsontext.Value      `json:"schema,omitzero"`
	Attachments     []programAttachment `json:"attachments,omitzero"`
	Temperature     *float64            `json:"temperature,omitzero"`
	MaxTokens       int                 `json:"max_tokens,omitzero"`
	ReasoningEffort string              `json:"reasoning_effort,omitzero"`
}

type programAttachment struct {
	Message   int    `json:"message"`
	MediaType string `json:"media_type"`
	Data      []byte `json:"data"`
}

func (p *program) Complete(ctx context.Context, req Request) (Reply, error) {
	if err := CheckAttachments(p, req); err != nil {
		return Reply{}, err
	}
	if err := p.command.Check(); err != nil { // not sooner, as a replay needs no program
		return Reply{}, &Error{Kind: UnknownModel, Message: err.Error()}
	}
	req = p.cfg.placeSchema(req)
	fields := programRequest{p.cfg.Name(), req.System, req.Messages, jsontext.Value(req.Schema), nil, p.cfg.Temperature, p.cfg.MaxTokens, p.cfg.ReasoningEffort}
	for _, a := range req.Attachments {
		fields.Attachments = append(fields.Attachments, programAttachment(a))
	}
	input, err := p.cfg.marshal(fields)
	if err != nil {
		return Reply{}, &Error{Kind: Rejected, Message: err.Error()}
	}
	printed, err := p.command.Run(ctx, jsontext.Value(input))
	if err == nil {
		printed, err = disk.Decode(nil, printed)
	}
	switch {
	case err != nil:
		return Reply{}, cmp.Or[error](context.Cause(ctx), &Error{Kind: Unavailable, Message: err.Error()})
	case text.Blank(string(printed)):
		return Reply{}, &Error{Kind: Unfinished, Message: p.command.Args[0] + " printed nothing; have it print the reply on its standard output"}
	}
	return printedReply(printed), nil
}

// printedReply reads a program's output, which is the reply itself or an object of its text and usage.
func printedReply(printed []byte) Reply {
	var wrapped struct {
		Text  *string `json:"text"`
		Usage *Usage  `json:"usage"`
	}
	if unmarshal(printed, &wrapped) == nil && wrapped.Text != nil && wrapped.Usage != nil {
		return Reply{*wrapped.Text, *wrapped.Usage}
	}
	return Reply{Text: strings.TrimSpace(string(printed))}
}
