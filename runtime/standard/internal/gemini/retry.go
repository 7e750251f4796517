package gemini

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"bgltools/runtime/component"
	"bgltools/runtime/standard/internal/netkit"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

const (
	firstWait   = time.Second
	longestWait = time.Minute
	// patience is the longest wait that the service may ask for. A spent daily quota asks for hours.
	patience = 5 * time.Minute
)

// passing is a failure that asking again may mend.
type passing struct {
	error
	// wait is what the service asked for, or 0.
	wait time.Duration
}

func (p *passing) Unwrap() error { return p.error }

func retries(inputs *value.Object) float64 {
	given := inputs.Get("retry")
	if given == nil {
		return defaultRetries
	}
	count, _ := strconv.ParseFloat(value.Text(given), 64) // Editors saved some numbers as text.
	return count
}

func askWithRetries(ctx context.Context, call component.Call, request *value.Object, retries float64) (*value.Object, error) {
	for tries, backoff := 1, firstWait; ; tries, backoff = tries+1, min(2*backoff, longestWait) {
		results, err := ask(ctx, call, request)
		failure, mayPass := errors.AsType[*passing](err)
		switch {
		case !mayPass, ctx.Err() != nil:
			return results, err
		case failure.wait > patience:
			return nil, prefixed(fmt.Sprintf("the service asks for a wait of %s, past the limit of %s: ", failure.wait.Round(time.Second), patience), failure.error)
		case float64(tries) <= retries:
		case tries == 1:
			return nil, failure.error
		default:
			return nil, prefixed(fmt.Sprintf("asking the model failed %d times; the last time, ", tries), failure.error)
		}
		wait := failure.wait
		if wait <= 0 {
			wait = backoff + time.Duration(call.Random().Int64N(int64(backoff/4))) // So that requests that failed together do not return together.
		}
		if err := call.Sleep(ctx, wait); err != nil {
			return nil, err
		}
	}
}

// prefixed puts words before an error's message, and keeps its "$error" value.
func prefixed(words string, err error) error {
	if failure, ok := errors.AsType[*component.Failure](err); ok {
		return &component.Failure{Message: words + failure.Message, Value: failure.Value}
	}
	return fmt.Errorf("%s%w", words, err)
}

// witness notes what became of a request, which fetch's error does not tell.
type witness struct {
	component.Call
	sent  bool
	reply *component.Response
}

func (w *witness) Fetch(ctx context.Context, request *component.Request) (*component.Response, error) {
	request.Repeatable = true // Asking a model changes nothing.
	reply, err := w.Call.Fetch(ctx, request)
	w.sent, w.reply = true, reply
	return reply, err
}

func ask(ctx context.Context, call component.Call, request *value.Object) (*value.Object, error) {
	seen := &witness{Call: call}
	fetched, err := netkit.Fetch(ctx, seen, request)
	if err == nil {
		reply := readReply(fetched)
		if reply.usage != nil {
			call.Annotate("usage", reply.usage)
		}
		return reply.results(sets(request.Object("body").Object("generationConfig"), "maxOutputTokens", "max_output_tokens"))
	}
	if _, fatal := errors.AsType[*component.Fatal](err); fatal || !seen.sent {
		return nil, err
	}
	if seen.reply == nil {
		return nil, &passing{error: err}
	}
	body, _ := jsontree.Decode(string(seen.reply.Body)) // A proxy may answer with a page.
	fault := asObject(body).Object("error")
	if isBusy(seen.reply.Status) {
		return nil, &passing{err, askedWait(seen.reply.Header, fault, call.Now())}
	}
	if rejectsKey(seen.reply.Status, fault) {
		call.RejectSecret(keyName)
		return nil, prefixed("the service rejected the secret "+keyName+": ", err)
	}
	return nil, err
}

func isBusy(status int) bool { return status == http.StatusTooManyRequests || status/100 == 5 }

// detail returns a field of the first of an error's details that has it.
func detail(fault *value.Object, field string) string {
	for _, item := range fault.List("details") {
		if text := asObject(item).Text(field); text != "" {
			return text
		}
	}
	return ""
}

// askedWait returns the wait in the header Retry-After, or else in the error's RetryInfo, or else 0.
func askedWait(header http.Header, fault *value.Object, now time.Time) time.Duration {
	after := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(after, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(after); err == nil {
		return date.Sub(now)
	}
	return retryDelay(fault)
}

func retryDelay(fault *value.Object) time.Duration {
	wait, _ := time.ParseDuration(detail(fault, "retryDelay"))
	return wait
}

// rejectsKey reports whether a refusal is about the key. A wrong or expired key gives 400 with the reason API_KEY_INVALID,
// a restricted one 403 with a reason that begins alike, and a leaked one 403 with only a message.
func rejectsKey(status int, fault *value.Object) bool {
	return status == http.StatusUnauthorized || strings.HasPrefix(detail(fault, "reason"), "API_KEY_") ||
		status == http.StatusForbidden && strings.Contains(fault.Text("message"), "API key")
}
