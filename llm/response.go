package llm

import (
	"bytes"
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"example.com/assay/internal/base/wording"
)

// ResponseError classifies the failure in a provider's HTTP response, or returns
// nil if there is none. It also detects an error in the body of a 200 response.
// Use it in a [Model] of your own, so that a suite gets the right [Kind].
func ResponseError(status int, header http.Header, body []byte) *Error {
	ok := status/100 == 2
	if ok && !bytes.Contains(body, []byte(`"error"`)) {
		return nil
	}
	var envelope struct {
		Error   jsontext.Value `json:"error"`
		Message any            `json:"message,case:ignore"` // Bedrock has no envelope
	}
	_ = unmarshal(body, &envelope) // a body that is not JSON is shown as it is
	if ok && (envelope.Error.Kind() != '{' && envelope.Error.Kind() != '"' || len(envelope.Error) == len(`""`)) {
		return nil
	}
	var detail struct {
		Message string `json:"message"`
		Code    any    `json:"code"`
	}
	if unmarshal(envelope.Error, &detail) != nil {
		_ = unmarshal(envelope.Error, &detail.Message) // some servers give only text
	}
	bare, _ := envelope.Message.(string)
	message := cmp.Or(detail.Message, bare, string(body), http.StatusText(status))
	e := &Error{
		Status:     status,
		Message:    wording.Clip(strings.Join(strings.Fields(wording.Clip(message, 2000)), " "), 400),
		RetryAfter: retryAfter(header),
	}
	if m := retryDelay.FindSubmatch(body); m != nil && e.RetryAfter == 0 {
		e.RetryAfter = duration(string(m[1]), time.Second)
	}
	if code, isNumber := detail.Code.(float64); ok && isNumber {
		status = int(code) // a gateway reports the upstream status in the body
	}
	e.Kind = kindOf(status, strings.ToLower(string(body)))
	if retry := header.Get("X-Should-Retry"); retry == "false" && e.Kind <= RateLimited {
		e.Kind = Rejected
	} else if retry == "true" && e.Kind == Rejected {
		e.Kind = Unavailable
	}
	return e
}

// Gemini puts its retry delay in the body, and sends a short one even when a daily
// quota is spent.
var (
	retryDelay = regexp.MustCompile(`"retryDelay":\s*"([\d.]+)s"`)
	dailyQuota = regexp.MustCompile(`"quotaid":\s*"[^"]*perday`)
)

// kindOf checks the body as well as the status, because a spent quota often has
// the status of a rate limit, and waiting will not fix it.
func kindOf(status int, body string) Kind {
	says := func(marks ...string) bool { return containsAny(body, marks...) }
	switch {
	case status == http.StatusPaymentRequired,
		says("insufficient_quota", "credit_balance_exhausted", "usage_limit_exceeded", "spend_limit_", "credit balance is too low", "specified api usage limits"),
		status == http.StatusTooManyRequests && dailyQuota.MatchString(body):
		return QuotaSpent
	case says("request too large") && says("tokens per"): // it alone is over the rate limit
		return TooLong
	case status == http.StatusTooManyRequests, status/100 == 2 && says("rate_limit_exceeded", "rate_limit_error"):
		return RateLimited
	case says("context_length_exceeded", "exceed_context_size", "maximum context length", "prompt is too long", "exceeds the maximum number of tokens",
		"input is too long", "too large to process"),
		status == http.StatusRequestEntityTooLarge:
		return TooLong
	case status/100 == 4 && says("content_filter", "moderation"):
		return Refused
	case status == http.StatusUnauthorized, status == http.StatusForbidden, says("invalid_api_key", "api_key_invalid"):
		return BadKey
	case status == http.StatusNotFound, says("model_not_found", "invalid model id", "model identifier is invalid", "with on-demand throughput"):
		return UnknownModel
	case status/100 == 2 && says("invalid_prompt"):
		return Rejected
	case status == http.StatusRequestTimeout, status == http.StatusConflict, status == http.StatusFailedDependency, status/100 == 5, status/100 == 2:
		return Unavailable
	}
	return Rejected
}

func containsAny(s string, marks ...string) bool {
	return slices.ContainsFunc(marks, func(m string) bool { return strings.Contains(s, m) })
}

func retryAfter(h http.Header) time.Duration {
	if d := duration(h.Get("Retry-After-Ms"), time.Millisecond); d > 0 {
		return d
	}
	if at, err := http.ParseTime(h.Get("Retry-After")); err == nil {
		return max(0, time.Until(at))
	}
	return duration(h.Get("Retry-After"), time.Second)
}

// duration parses count as a number of units. It returns 0 unless that is positive.
func duration(count string, unit time.Duration) time.Duration {
	if n, err := strconv.ParseFloat(count, 64); err == nil && n > 0 {
		return time.Duration(min(n, 1e9) * float64(unit))
	}
	return 0
}
