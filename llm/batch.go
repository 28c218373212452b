package llm

import (
	"errors"
	"net/http"
)

// A batchingClient is a client whose calls can go in an OpenAI batch file. A suite
// finds these methods through a type assertion.
type batchingClient struct{ *client }

// BatchRequest returns the URL of a batch's line, and the body that Complete would send.
func (c batchingClient) BatchRequest(req Request) (url string, body []byte, err error) {
	path, fields := c.provider.encode(c.cfg, c.cfg.placeSchema(req))
	if body, err = c.cfg.marshal(fields); err == nil && c.secrets.Scrub(string(body)) != string(body) {
		return "", nil, errors.New("the request holds the judge's key, which no file may")
	}
	return "/v1/" + path, body, err
}

// BatchReply returns what Complete would for this response.
func (c batchingClient) BatchReply(status int, body []byte) (reply Reply, err error) {
	err = c.read(status, http.Header{}, c.secrets.Scrub(string(body)), c.decodeInto(&reply))
	return reply, err
}
