package mask

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/base/text"
)

var (
	secretVariables = text.Set(`AWS_ACCESS_KEY_ID AWS_BEARER_TOKEN_BEDROCK AZURE_OPENAI_KEY AZURE_OPENAI_AD_TOKEN
		HF_TOKEN HUGGING_FACE_HUB_TOKEN GITHUB_TOKEN GH_TOKEN DATABRICKS_TOKEN`)
	secretVariableEndings = strings.Fields(`_API_KEY _SECRET_KEY _SECRET_ACCESS_KEY _API_SECRET _CLIENT_SECRET
		_AUTH_TOKEN _OAUTH_TOKEN _OIDC_TOKEN _API_TOKEN _ACCESS_TOKEN _SESSION_TOKEN _BEARER_TOKEN`)

	// The names below are in the form of [naming.Key].
	credentials = text.Set(`key token sig signature auth authorization passwd jwt idtoken awsaccesskeyid
		xamzcredential xamzsignature xamzsecuritytoken xgoogcredential xgoogsignature`)
	credentialEndings = strings.Fields("apikey apitoken accesstoken authtoken authorizationtoken refreshtoken subscriptionkey secretkey secret password")
	// signingParameters are not secret, but change with each signature.
	signingParameters = text.Set(`xamzalgorithm xamzdate xamzexpires xamzsignedheaders
		xgoogalgorithm xgoogdate xgoogexpires xgoogsignedheaders`)
	grantFields   = text.Set("assertion clientassertion subjecttoken actortoken code codeverifier")
	secretEndings = strings.Fields("authorization auth key token secret password signature sig credential")
)

func endsIn(s string, endings []string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(s, ending) })
}

// IsCredential reports whether a query parameter of this name is known to be a
// credential or a part of a signature, and so says nothing of what is asked.
func IsCredential(name string) bool { return isCredential(name) || signingParameters[naming.Key(name)] }

func isCredential(name string) bool {
	name = naming.Key(name)
	return credentials[name] || endsIn(name, credentialEndings)
}

// IsSecretName reports whether a name suggests a secret. So does issue_key; see [IsCredential].
func IsSecretName(name string) bool { return endsIn(naming.Key(name), secretEndings) }

// FromEnv returns the keys and tokens in an environment, given as by os.Environ.
func FromEnv(environ []string) *Secrets {
	s := new(Secrets)
	s.AddEnv(environ)
	return s
}

// AddEnv adds the keys and tokens in an environment.
func (s *Secrets) AddEnv(environ []string) {
	for _, pair := range environ {
		if name, value, _ := strings.Cut(pair, "="); secretVariables[name] || endsIn(name, secretVariableEndings) {
			s.Add(value)
		}
	}
}

// AddRequest adds the credentials in a request's headers and URL. A parameter whose
// name only suggests a secret counts if its value is as long as a key.
func (s *Secrets) AddRequest(req *http.Request) {
	const keyLength = 16
	s.AddHeader(req.Header)
	password, _ := req.URL.User.Password()
	s.Add(password)
	for name, values := range req.URL.Query() {
		for _, v := range values {
			if isCredential(name) || len(v) >= keyLength && IsSecretName(name) {
				s.Add(v)
			}
		}
	}
}

// AddHeader adds the credentials and cookies in the header of a request or a response.
func (s *Secrets) AddHeader(h http.Header) {
	for name, values := range h {
		for _, v := range values {
			switch {
			case strings.EqualFold(name, "Set-Cookie"):
				v, _, _ = strings.Cut(v, ";") // the rest is attributes
				fallthrough
			case strings.EqualFold(name, "Cookie"):
				for cookie := range strings.SplitSeq(v, ";") {
					_, value, _ := strings.Cut(cookie, "=")
					s.Add(strings.Trim(value, `"`))
				}
			case IsSecretName(name):
				s.Add(v[strings.LastIndexByte(v, ' ')+1:]) // without a scheme such as Bearer
			}
		}
	}
}

// AddFields adds the credentials in the body of a request for a token, or of its
// reply: a form, or the top level of a JSON object.
func (s *Secrets) AddFields(body []byte) {
	fields := url.Values{}
	var object map[string]any
	if json.Unmarshal(body, &object, lenient) != nil {
		fields, _ = url.ParseQuery(string(body)) // it keeps the fields that it can read
	}
	for name, v := range object {
		if v, ok := v.(string); ok {
			fields.Add(name, v)
		}
	}
	for name, values := range fields {
		for _, v := range values {
			// In a reply, a code names an error.
			if isCredential(name) || grantFields[naming.Key(name)] && (name != "code" || fields.Has("grant_type")) {
				s.Add(v)
			}
		}
	}
}

// AddTokens adds the tokens in the reply to a login.
func (s *Secrets) AddTokens(body []byte) {
	var reply struct {
		Access  string `json:"access_token,case:ignore"`
		Refresh string `json:"refresh_token,case:ignore"`
		ID      string `json:"id_token,case:ignore"`
	}
	_ = json.Unmarshal(body, &reply, lenient) // most replies are something else
	for _, token := range []string{reply.Access, reply.Refresh, reply.ID} {
		s.Add(token)
	}
}
