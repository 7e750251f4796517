package gemini

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"bgltools/runtime/component"
	"bgltools/schema/value"
)

// service gives one answer to every request, and notes what the component does about it.
type service struct {
	component.Call
	status     int
	body       string
	retryAfter string
	err        error

	requests int
	waits    []time.Duration
	rejected string
	usage    value.Value
}

func (s *service) Fetch(context.Context, *component.Request) (*component.Response, error) {
	if s.requests++; s.err != nil {
		return nil, s.err
	}
	header := http.Header{"Content-Type": {jsonText}, "Retry-After": {s.retryAfter}}
	return &component.Response{Status: s.status, Header: header, Body: []byte(s.body)}, nil
}

func (s *service) Sleep(_ context.Context, wait time.Duration) error {
	s.waits = append(s.waits, wait)
	return nil
}

func (s *service) Secret(context.Context, string) (string, error) { return "key", nil }
func (s *service) RejectSecret(name string)                       { s.rejected = name }
func (s *service) Annotate(_ string, fact value.Value)            { s.usage = fact }
func (s *service) Setting(string) string                          { return "" }
func (s *service) Store() *component.Store                        { return &component.Store{} }
func (s *service) Now() time.Time                                 { return time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC) }
func (s *service) Random() *rand.Rand                             { return rand.New(rand.NewPCG(1, 2)) }

// outcome returns the outputs as JSON, or the error's message.
func (s *service) outcome(t *testing.T, more string) string {
	t.Helper()
	results, err := generate(t.Context(), s, object(t, `"text": "Hi"`+more))
	if err != nil {
		return err.Error()
	}
	return value.JSON(results)
}

func said(parts, finish string) string {
	return fmt.Sprintf(`{"candidates": [{"content": {"parts": [%s], "role": "model"}, "finishReason": %q, "index": 0}]}`, parts, finish)
}

func stream(chunks ...string) string {
	return "data: " + strings.Join(chunks, "\r\n\r\ndata: ") + "\r\n\r\n"
}

func TestReplies(t *testing.T) {
	const (
		limited   = `, "generationConfig": {"maxOutputTokens": 5}`
		streaming = `, "useStreaming": true`
		thought   = `{"text":"Hm.","thought":true}`
		signed    = `{"text":"","thoughtSignature":"s"}`
	)
	for _, c := range []struct {
		body, more, want string
		requests         int
	}{
		{said(thought+`,{"text":"a"},{"text":"b"}`, "STOP"), "", `{"context":{"parts":[` + thought + `,{"text":"a"},{"text":"b"}],"role":"model"},"text":"ab"}`, 1},
		{said(unsignedF+`,{"text":"a"}`, "STOP"), "", `"text":"a"}`, 1},
		{said(`{"text":"a"}`, "MAX_TOKENS"), "", "cut short (MAX_TOKENS)", 1},
		{said(`{"text":"a"}`, "MAX_TOKENS"), limited, `"role":"model"},"text":"a"}`, 1},
		{said(thought, "MAX_TOKENS"), limited, "before it began to answer", 1},
		{said(`{"text":"a"}`, "RECITATION"), limited, "for the reason RECITATION", 1},
		{`{"candidates": [{"finishReason": "MALFORMED_FUNCTION_CALL", "finishMessage": "f("}]}`, "", "MALFORMED_FUNCTION_CALL: f(", 1},
		{`{"promptFeedback": {"blockReason": "SAFETY"}}`, "", "the prompt was blocked, for the reason SAFETY", 1},
		{said("", "STOP"), "", "no content", 2},
		{stream(said(`{"text":"a"}`, ""), said(`{"text":"b"}`, ""), said(signed, "STOP")), streaming, `[{"text":"ab"},` + signed + `],"role":"model"},"text":"ab"}`, 1},
		{stream(said(unsignedF, ""), said(`{"text":""}`, "STOP")), streaming, `"role":"model"}}`, 1},
		{stream(said(`{"text":"a"}`, ""), said("", "SAFETY")), streaming, "for the reason SAFETY", 1},
		{stream(said(`{"text":"a"}`, "")), streaming, "stream ended before", 2},
		{stream(said(`{"text":"a"}`, ""), `{"error": {"code": 503, "message": "overloaded"}}`), streaming, "overloaded", 2},
	} {
		s := &service{status: 200, body: c.body}
		if got := s.outcome(t, c.more); !strings.Contains(got, c.want) || s.requests != c.requests {
			t.Errorf("%s\n got %s in %d requests\nwant %s in %d", c.body, got, s.requests, c.want, c.requests)
		}
	}
}

func TestUsageIsTheLastChunks(t *testing.T) {
	s := &service{status: 200, body: stream(`{"usageMetadata": {"totalTokenCount": 1}}`, `{"usageMetadata": {"totalTokenCount": 9}}`, said(`{"text":"a"}`, "STOP"))}
	s.outcome(t, `, "useStreaming": true`)
	if got := value.JSON(s.usage); got != `{"totalTokenCount":9}` {
		t.Errorf("got %s", got)
	}
}

func TestWaitsBeforeRetries(t *testing.T) {
	const quota = `{"error": {"code": 429, "status": "RESOURCE_EXHAUSTED", "details": [{"@type": "type.googleapis.com/google.rpc.QuotaFailure"},
		{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "37s"}]}}`
	for _, c := range []struct {
		service service
		seconds []int
		want    string
	}{
		{service{status: 503, body: "<html>"}, []int{1, 2, 4}, "failed 4 times; the last time, POST"},
		{service{err: errors.New("connection reset")}, []int{1, 2, 4}, "connection reset"},
		{service{status: 429, body: quota}, []int{37, 37, 37}, "RESOURCE_EXHAUSTED"},
		{service{status: 429, retryAfter: "9"}, []int{9, 9, 9}, "429"},
		{service{status: 503, retryAfter: "Thu, 01 Jan 2026 00:00:20 GMT"}, []int{20, 20, 20}, "503"},
		{service{status: 429, retryAfter: "7200"}, nil, "a wait of 2h0m0s"},
		{service{status: 404}, nil, "404"},
		{service{err: &component.Fatal{Err: errors.New("refused")}}, nil, "refused"},
	} {
		got := c.service.outcome(t, `, "retry": 3`)
		waited := slices.EqualFunc(c.service.waits, c.seconds, func(wait time.Duration, seconds int) bool { return int(wait.Seconds()) == seconds })
		if !strings.Contains(got, c.want) || !waited || c.service.requests != len(c.seconds)+1 {
			t.Errorf("got %s after %v, want %s after %v", got, c.service.waits, c.want, c.seconds)
		}
	}
}

func TestRejectedKeys(t *testing.T) {
	for _, c := range []struct {
		status      int
		fault, want string
	}{
		{400, `"details": [{"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": "API_KEY_INVALID"}]`, keyName},
		{403, `"message": "Your API key was reported as leaked."`, keyName},
		{401, `"status": "UNAUTHENTICATED"`, keyName},
		{400, `"status": "INVALID_ARGUMENT"`, ""},
		{403, `"message": "You may not read this file."`, ""},
	} {
		s := &service{status: c.status, body: `{"error": {` + c.fault + `}}`}
		if got := s.outcome(t, ""); s.rejected != c.want || s.requests != 1 || !strings.Contains(got, c.want) {
			t.Errorf("%s: rejected %q in %d requests: %s", c.fault, s.rejected, s.requests, got)
		}
	}
}
