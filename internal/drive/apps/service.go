package apps

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/assay/eval"
	"example.com/assay/internal/base/endpoint"
	"example.com/assay/internal/base/jsonval"
	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/input/dataset"
	"example.com/assay/internal/replay"
	"example.com/assay/internal/replay/mask"
	"example.com/assay/llm"
)

// A service is how to put a case to an HTTP target, and how to read its reply.
type service struct {
	url             string
	header          http.Header
	body            *strict.Node
	output, passage mapping
	stream          *jsonval.Path // where the text is in each event, if it streams
	format          string
	unset           error // an unset environment variable; reported for each case, so that validation does not need it
	client          *http.Client
}

func newService(spec *dataset.Target, secrets *mask.Secrets) (*service, error) {
	s := &service{header: http.Header{"Content-Type": {"application/json"}}, body: spec.HTTP.Body, format: spec.Format, client: endpoint.NewClient()}
	s.url, s.unset = expandEnv(spec.HTTP.URL, secrets)
	u, err := url.Parse(withPort(s.url, 1))
	if s.unset == nil && (err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https") {
		return nil, errors.New("the url is not one like http://localhost:8080/ask")
	}
	for name, value := range spec.HTTP.Headers {
		value, err := expandEnv(value, secrets)
		s.unset = cmp.Or(s.unset, err)
		s.header.Set(name, value)
	}
	if s.output, err = newMapping(spec.HTTP.Output, new(eval.Output)); err != nil {
		return nil, fmt.Errorf("output: %w", err)
	}
	if s.passage, err = newMapping(spec.HTTP.Passage, new(eval.Passage)); err != nil {
		return nil, fmt.Errorf("passage: %w", err)
	}
	if spec.HTTP.Stream != "" {
		if err := s.setStream(spec.HTTP.Stream); err != nil {
			return nil, fmt.Errorf("stream: %w", err)
		}
	}
	return s, nil
}

func (s *service) Check(c eval.Case) error {
	if len(c.Attachments) > 0 && s.body != nil && !hasVariable(*s.body, "attachments") {
		return errors.New(`it has attachments, and the target's body would leave them out; add a key with the value "{{attachments}}"`)
	}
	_, err := s.request(c)
	return err
}

func (s *service) Close() { s.client.CloseIdleConnections() }

func (s *service) request(c eval.Case) ([]byte, error) {
	if s.body == nil {
		return json.Marshal(questionOf(c), json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	}
	filled, err := fill(*s.body, c)
	if err == nil && s.body.Kind == strict.Text && strings.HasPrefix(s.body.Value, "{{metadata.") { // each case holds its whole body
		if !jsontext.Value(filled.Value).IsValid() {
			return nil, fmt.Errorf("the target's body is %s, which is not JSON: %s", s.body.Value, wording.Quote(filled.Value))
		}
		return []byte(filled.Value), nil
	}
	return filled.JSON(), err
}

// fill expands the templates in a body's text. Text that is only {{history}},
// {{messages}} or {{attachments}} becomes a list.
func fill(n strict.Node, c eval.Case) (_ strict.Node, err error) {
	switch {
	case isVariable(n, "history"):
		return listNode(n.Key, chat(c.History))
	case isVariable(n, "messages"):
		var all []llm.Message
		for _, m := range c.History {
			if m.Role == "system" {
				all = append(all, llm.Message{Role: m.Role, Content: m.Text})
			}
		}
		return listNode(n.Key, append(append(all, chat(c.History)...), llm.Message{Role: "user", Content: c.Input}))
	case isVariable(n, "attachments"):
		return listNode(n.Key, c.Attachments)
	case n.Kind == strict.Text:
		n.Value, err = expand(n.Value, c)
	}
	n.Items = slices.Clone(n.Items)
	for i := 0; i < len(n.Items) && err == nil; i++ {
		n.Items[i], err = fill(n.Items[i], c)
	}
	return n, err
}

func isVariable(n strict.Node, name string) bool {
	return n.Kind == strict.Text && strings.ReplaceAll(n.Value, " ", "") == "{{"+name+"}}"
}

func hasVariable(n strict.Node, name string) bool {
	return isVariable(n, name) || slices.ContainsFunc(n.Items, func(item strict.Node) bool { return hasVariable(item, name) })
}

func listNode(key string, list any) (strict.Node, error) {
	data, _ := json.Marshal(list, jsontext.AllowInvalidUTF8(true))
	n, err := new(strict.JSONParser).Parse(strict.Pos{}, data)
	n.Key = key
	return n, err
}

// post sends c to url, and reads the whole reply.
func (s *service) post(ctx context.Context, url string, c eval.Case, tape *replay.Tape) (*http.Response, []byte, error) {
	body, err := s.request(c)
	if err != nil {
		return nil, nil, err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(body))
	if err != nil {
		return nil, nil, err
	}
	req.Header = s.header.Clone()
	tape.Masks.Secrets.AddRequest(req)
	resp, err := s.client.Do(req)
	if err != nil {
		return nil, nil, err
	}
	defer resp.Body.Close()
	tape.Masks.Secrets.AddHeader(resp.Header)
	data, err := endpoint.ReadReply(resp.Body)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = errCut
	}
	return resp, data, err
}

var errCut = errors.New("its reply was cut short")

// read returns the output in a reply.
func (s *service) read(resp *http.Response, data []byte, tape *replay.Tape) (eval.Output, error) {
	excerpt := func() string { return wording.Quote(tape.Masks.Text(string(data))) }
	if resp.StatusCode/100 != 2 {
		return eval.Output{}, fmt.Errorf("it answered %s: %s", resp.Status, excerpt())
	}
	if s.stream != nil {
		return s.readStream(data)
	}
	decoded, err := replyText(resp.Header, data, s.format)
	switch {
	case err != nil:
		return eval.Output{}, fmt.Errorf("%w\n%s", err, excerpt())
	case s.output != nil:
		return s.mapReply(decoded)
	case s.format == "text":
		return readOutput(decoded, s.format)
	}
	value, declaresJSON := jsontext.Value(trimReply(decoded)), strings.Contains(resp.Header.Get("Content-Type"), "json")
	_, isOutput := outputObject(value)
	var answer string
	switch kind := value.Kind(); {
	case declaresJSON && kind == '"' && s.format != "json" && json.Unmarshal(value, &answer) == nil:
		return eval.Output{Answer: text.LF(answer)}, nil
	case !isOutput && kind == '{', declaresJSON && (kind == '[' || kind == '"' || string(value) == "null"):
		// If this were graded as text, an error object sent with status 200 could pass.
		return eval.Output{}, fmt.Errorf("it answered %s, which is not an output object; map it with output, or set format: text", excerpt())
	}
	return readOutput(value, s.format)
}
