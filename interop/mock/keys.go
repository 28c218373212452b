package mock

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"net/http"
	"regexp"
	"strings"
)

// Each provider accepts only its own key, so one that is replaced or sent astray is refused.
const (
	openAIKey    = "sk-mock-openai-4f9d2c71"
	azureKey     = "mock-azure-8b3e6a05"
	anthropicKey = "sk-ant-mock-1c7f9e42"
	geminiKey    = "mock-gemini-6d2a8b93"
	awsKeyID     = "MOCKAWSKEYID5E7C"
	awsSecret    = "mock-aws-secret-3a9c5d18"

	// GatewayKey is the key of a company's own gateway, which no SDK knows of.
	GatewayKey = "mock-gateway-7e1b4f60"
)

// Keys holds the variables from which the SDKs read the providers' keys.
var Keys = map[string]string{
	"OPENAI_API_KEY":               openAIKey,
	"AZURE_OPENAI_API_KEY":         azureKey,
	"ANTHROPIC_API_KEY":            anthropicKey,
	"GEMINI_API_KEY":               geminiKey,
	"GOOGLE_GENERATIVE_AI_API_KEY": geminiKey,
	"AWS_ACCESS_KEY_ID":            awsKeyID,
	"AWS_SECRET_ACCESS_KEY":        awsSecret,
}

var sigV4 = regexp.MustCompile(`^AWS4-HMAC-SHA256 Credential=` + awsKeyID + `/(\S+), SignedHeaders=(\S+), Signature=(\w+)$`)

func authorized(r *http.Request, body []byte, key string) bool {
	h := r.Header
	if m := sigV4.FindStringSubmatch(h.Get("Authorization")); m != nil {
		return m[3] == signature(r, body, key, m[1], m[2])
	}
	return key == cmp.Or(h.Get("Api-Key"), h.Get("X-Api-Key"), h.Get("X-Goog-Api-Key"), strings.TrimPrefix(h.Get("Authorization"), "Bearer "))
}

// signature signs a request as AWS does. It differs from the client's if a proxy changed the host, the path,
// the body or a signed header.
func signature(r *http.Request, body []byte, secret, scope, signed string) string {
	header := r.Header.Clone()
	header.Set("Host", r.Host)
	var canonical strings.Builder
	fmt.Fprintf(&canonical, "%s\n%s\n%s\n", r.Method, strings.ReplaceAll(r.URL.EscapedPath(), "%", "%25"), r.URL.RawQuery)
	for name := range strings.SplitSeq(signed, ";") {
		fmt.Fprintf(&canonical, "%s:%s\n", name, header.Get(name))
	}
	fmt.Fprintf(&canonical, "\n%s\n%x", signed, sha256.Sum256(body))
	text := fmt.Sprintf("AWS4-HMAC-SHA256\n%s\n%s\n%x", header.Get("X-Amz-Date"), scope, sha256.Sum256([]byte(canonical.String())))

	sum := []byte("AWS4" + secret)
	for _, part := range append(strings.Split(scope, "/"), text) {
		mac := hmac.New(sha256.New, sum)
		mac.Write([]byte(part))
		sum = mac.Sum(nil)
	}
	return fmt.Sprintf("%x", sum)
}
