package models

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

// service gives one answer to every request, after any first ones, and notes what the component does about it.
type service struct {
	component.Call
	status     int
	first      []string
	body       string
	retryAfter string
	err        error
	isWatched  bool

	requests int
	sent     []string
	waits    []time.Duration
	rejected string
	usage    value.Value
	// shown has each piece, with a mark for each other step.
	shown []string
}

func (s *service) Fetch(_ context.Context, request *component.Request) (*component.Response, error) {
	s.requests++
	s.sent = append(s.sent, string(request.Body))
	if s.err != nil {
		return nil, s.err
	}
	body := []byte(s.body)
	if s.requests <= len(s.first) {
		body = []byte(s.first[s.requests-1])
	}
	if request.OnPiece != nil {
		for piece := range slices.Chunk(body, 5) {
			request.OnPiece(piece)
		}
	}
	return &component.Response{Status: s.status, Header: http.Header{"Retry-After": {s.retryAfter}}, Body: body}, nil
}

func (s *service) IsWatched() bool { return s.isWatched }

func (s *service) Show(change component.Delta) {
	marks := map[component.Step]string{component.Withdrawn: "<withdrawn>", component.Completed: "<whole>", component.Abandoned: "<broken>"}
	s.shown = append(s.shown, change.Text+marks[change.Step])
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
	results, err := runText(t.Context(), s, object(t, `"text": "Hi"`+more))
	if err != nil {
		return err.Error()
	}
	return value.JSON(results.Without("conversation"))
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
		{`{"candidates": [{"finishReason": "MALFORMED_FUNCTION_CALL", "finishMessage": "f("}]}`, "", "MALFORMED_FUNCTION_CALL: f(", 5},
		{`{"promptFeedback": {"blockReason": "SAFETY"}}`, "", "the prompt was blocked, for the reason SAFETY", 1},
		{said("", "STOP"), "", "no content", 5},
		{said(signed, "STOP"), "", "no content", 5},
		{": keep-alive\n\n", streaming, "reply ended before", 5},
		{`{"candidates": [{"con`, "", "reply ended before", 5},
		{`<html>`, "", "the reply is no model's: <html>", 1},
		{stream(said(`{"text":"a"}`, ""), said(`{"text":"b"}`, ""), said(signed, "STOP")), streaming, `[{"text":"ab"},` + signed + `],"role":"model"},"text":"ab"}`, 1},
		{stream(said(unsignedF, ""), said(`{"text":""}`, "STOP")), streaming, `"role":"model"}}`, 1},
		{stream(said(`{"text":"a"}`, ""), said("", "SAFETY")), streaming, "for the reason SAFETY", 1},
		{stream(said(`{"text":"a"}`, "")), streaming, "reply ended before", 5},
		{stream(said(`{"text":"a"}`, ""), `{"error": {"code": 503, "message": "overloaded"}}`), streaming, "overloaded", 5},
		{stream(said(`{"text":"a"}`, "")) + "{\n  \"error\": {\n\n\"code\": 400, \"message\": \"too long\"}}\n", streaming, "too long", 1},
		{"\uFEFF" + stream(said(`{"text":"a"}`, "STOP")), streaming, `"text":"a"}`, 1},
		{said("", "UNEXPECTED_TOOL_CALL"), "", "UNEXPECTED_TOOL_CALL", 5},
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
		{service{status: 429, retryAfter: "7.5"}, []int{7, 7, 7}, "429"},
		{service{err: errors.New(component.ReplyTooLarge)}, nil, "size limit"},
		{service{status: 408}, []int{1, 2, 4}, "408"},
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
		{400, `"details": [{"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": "API_KEY_INVALID"}]`, gemini.keyName},
		{403, `"message": "Your API key was reported as leaked."`, gemini.keyName},
		{401, `"status": "UNAUTHENTICATED"`, gemini.keyName},
		{400, `"status": "INVALID_ARGUMENT"`, ""},
		{403, `"message": "You may not read this file."`, ""},
	} {
		s := &service{status: c.status, body: `{"error": {` + c.fault + `}}`}
		if got := s.outcome(t, ""); s.rejected != c.want || s.requests != 1 || !strings.Contains(got, c.want) {
			t.Errorf("%s: rejected %q in %d requests: %s", c.fault, s.rejected, s.requests, got)
		}
	}
}

func TestAContinuedAnswerIsWholeThoughARequestFails(t *testing.T) {
	begun := strings.Replace(said(`{"text":"One, "}`, "CONTINUATION"), `"index"`, `"continuationToken": "dG9r", "index"`, 1)
	s := &service{status: 200, isWatched: true, first: []string{stream(begun), stream(said(`{"text":"tw"}`, ""))}, body: stream(said(`{"text":"two."}`, "STOP"))}
	if got := s.outcome(t, ""); got != `{"context":{"parts":[{"text":"One, two."}],"role":"model"},"text":"One, two."}` {
		t.Errorf("got %s", got)
	}
	if got := strings.Join(s.shown, "|"); got != "One, |tw|<withdrawn>|One, |two.|<whole>" || !strings.Contains(s.sent[2], `"continuationToken":"dG9r"`) {
		t.Errorf("showed %s, and sent %s", got, s.sent[2])
	}
	endless := &service{status: 200, body: begun}
	if got := endless.outcome(t, ""); !strings.Contains(got, "CONTINUATION") || endless.requests != maxContinuations+1 {
		t.Errorf("got %s after %d requests", got, endless.requests)
	}
}

func TestAnAnswerThatDoesNotFitIsAskedForAgainWithItsFault(t *testing.T) {
	const schema = `, "schema": {"properties": {"n": {"type": "number"}}}`
	saying := func(text string) string { return said(`{"text":`+value.JSON(text)+`}`, "STOP") }
	s := &service{status: 200, first: []string{saying("Sure!"), saying(`{"n": "1"}`)}, body: saying(`{"n": 1}`)}
	if got := s.outcome(t, schema); !strings.HasSuffix(got, `"json":{"n":1}}`) || s.waits != nil || !strings.Contains(s.sent[2], "data/n must be number") {
		t.Errorf("got %s after %v, having sent %s", got, s.waits, s.sent)
	}
	s = &service{status: 200, body: saying(`{"n": "1"}`)}
	if got := s.outcome(t, schema+`, "retry": 1`); !strings.Contains(got, "does not fit the schema: data/n must be number") || s.requests != 2 {
		t.Errorf("got %s after %d requests", got, s.requests)
	}
}

func TestAWatcherSeesAllOfAnAnswerOnce(t *testing.T) {
	image := said(`{"text":"b"},{"inlineData":{"data":"`+strings.Repeat("A", longestPreviewed)+`"}}`, "")
	for body, want := range map[string]string{
		said(`{"text":"abc"}`, "STOP"):                                                    "abc|<whole>",
		stream(said(`{"text":"a"}`, ""), image, said(`{"text":"c"}`, "STOP")):             "a|bc|<whole>",
		strings.TrimSpace(stream(said(`{"text":"a"}`, ""), said(`{"text":"b"}`, "STOP"))): "a|b|<whole>",
	} {
		s := &service{status: 200, isWatched: true, body: body}
		s.outcome(t, "")
		if got := strings.Join(s.shown, "|"); got != want {
			t.Errorf("showed %s, want %s", got, want)
		}
	}
}
