package llm

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// awsKeys sign requests with AWS Signature Version 4. Amazon's SDK would do it at the cost of a far longer build.
type awsKeys struct{ id, secret, session string }

func (k awsKeys) sign(req *http.Request, body []byte, region, service string, now time.Time) {
	stamp := now.UTC().Format("20060102T150405Z")
	req.Header.Set("X-Amz-Date", stamp)
	names := "content-type;host;x-amz-date"
	headers := fmt.Sprintf("content-type:%s\nhost:%s\nx-amz-date:%s\n", req.Header.Get("Content-Type"), cmp.Or(req.Host, req.URL.Host), stamp)
	if k.session != "" {
		req.Header.Set("X-Amz-Security-Token", k.session)
		names, headers = names+";x-amz-security-token", headers+"x-amz-security-token:"+k.session+"\n"
	}
	path := strings.ReplaceAll(awsEscape(req.URL.EscapedPath()), "%2F", "/") // escaped twice, as AWS checks it
	query := strings.ReplaceAll(req.URL.Query().Encode(), "+", "%20")
	canonical := fmt.Appendf(nil, "%s\n%s\n%s\n%s\n%s\n%x", req.Method, path, query, headers, names, sha256.Sum256(body))

	parts := []string{stamp[:8], region, service, "aws4_request"}
	scope := strings.Join(parts, "/")
	signature := []byte("AWS4" + k.secret)
	for _, message := range append(parts, fmt.Sprintf("AWS4-HMAC-SHA256\n%s\n%s\n%x", stamp, scope, sha256.Sum256(canonical))) {
		mac := hmac.New(sha256.New, signature)
		mac.Write([]byte(message))
		signature = mac.Sum(nil)
	}
	req.Header.Set("Authorization", fmt.Sprintf("AWS4-HMAC-SHA256 Credential=%s/%s, SignedHeaders=%s, Signature=%x", k.id, scope, names, signature))
}

// awsEscape escapes all but letters, digits and -_.~, which is more than [url.PathEscape] does.
func awsEscape(s string) string { return strings.ReplaceAll(url.QueryEscape(s), "+", "%20") }
