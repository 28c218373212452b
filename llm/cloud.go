package llm

import (
	"net/http"

	"example.com/assay/internal/base/endpoint"
	"example.com/assay/internal/base/text"
)

// A cloud is a provider that takes its place from the environment, and has another way to sign
// in than a key. None of that is in a [Config], and so none is in a recording or needed to replay.
type cloud interface {
	// located returns an error if the environment does not say where the model is.
	// official reports that the address is the provider's own.
	located(official bool) error
	// signIn adds credentials to a request, if no key is set.
	signIn(req *http.Request, body []byte) error
	// credentials says where they come from.
	credentials() string
}

var regionName = text.LazyRegexp(`^[a-z][a-z\d-]*$`)

// regionFrom returns the first of the variables that is set, or "" if that could not be part of a host's name.
func regionFrom(variables ...string) string {
	_, region := endpoint.Getenv(variables...)
	return regionName().FindString(region)
}
