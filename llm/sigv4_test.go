package llm

import (
	"net/http"
	"strings"
	"testing"
	"time"
)

// The signatures are those that aws-sdk-go-v2 v1.47.8 gives the same requests.
func TestSignature(t *testing.T) {
	for _, test := range []struct{ url, session, want string }{
		{
			"https://bedrock-runtime.us-east-1.amazonaws.com/model/us.anthropic.claude-x-v1%3A0/converse", "",
			"content-type;host;x-amz-date, Signature=c72a2fa3d8dee57689ebc72230d6830cd075684d6a9cab8e1c0474cc120da700",
		},
		{
			"http://localhost:8080/model/arn%3Aaws%3Abedrock%3Aus-east-1%3A1%3Aapplication-inference-profile%2Fa/converse?b=c+d&a=1", "session",
			"content-type;host;x-amz-date;x-amz-security-token, Signature=7d28d2b088b7b789c39c86f230bd651dfc264e0e8366d81c9ab4f3fd7a48f8b5",
		},
	} {
		req, err := http.NewRequest(http.MethodPost, test.url, nil)
		if err != nil {
			t.Fatal(err)
		}
		req.Header.Set("Content-Type", "application/json")
		awsKeys{"id", "secret", test.session}.sign(req, []byte("{}"), "us-east-1", "bedrock", time.Date(2027, 1, 2, 3, 4, 5, 0, time.UTC))
		if got := req.Header.Get("Authorization"); got != "AWS4-HMAC-SHA256 Credential=id/20270102/us-east-1/bedrock/aws4_request, SignedHeaders="+test.want {
			t.Errorf("%s: got %s", test.url, got)
		}
	}
}

func TestCloudAddresses(t *testing.T) {
	for name := range strings.FieldsSeq("AWS_ENDPOINT_URL_BEDROCK_RUNTIME AWS_DEFAULT_REGION GOOGLE_VERTEX_BASE_URL") {
		t.Setenv(name, "")
	}
	for _, test := range [][3]string{
		{"bedrock:m", "eu-west-3", "bedrock-runtime.eu-west-3.amazonaws.com"},
		{"vertex:m", "us-central1", "us-central1-aiplatform.googleapis.com"},
		{"vertex:m", "global", "aiplatform.googleapis.com"},
		{"vertex:m", "eu", "aiplatform.eu.rep.googleapis.com"},
		{"bedrock:m", "not/a region", ""},
		{"vertex:m", "not/a region", ""},
	} {
		t.Setenv("AWS_REGION", test[1])
		t.Setenv("GOOGLE_CLOUD_LOCATION", test[1])
		t.Setenv("GOOGLE_CLOUD_PROJECT", "p")
		c, err := newClient(Config{Model: test[0]})
		if err != nil {
			t.Fatal(err)
		}
		if (c.unready != nil) != (test[2] == "") || c.unready == nil && c.base.Host != test[2] {
			t.Errorf("%q: got %s, %v", test, c.base, c.unready)
		}
	}
}
