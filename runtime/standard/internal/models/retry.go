package models

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"strconv"
	"strings"
	"time"

	"bgltools/runtime/component"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

const (
	firstWait   = time.Second
	longestWait = time.Minute
	// patience is the longest wait that the service may ask for. A spent daily quota asks for hours.
	patience = 5 * time.Minute
	// atOnce is the wait after a failure that time does not mend.
	atOnce time.Duration = math.MinInt64
)

// passing is a failure that asking again may mend.
type passing struct {
	error
	// wait is what the service asked for, or 0.
	wait time.Duration
}

func (p *passing) Unwrap() error { return p.error }

// countIn returns the number in a port.
func countIn(inputs *value.Object, port string, absent float64) float64 {
	given := inputs.Get(port)
	count, err := strconv.ParseFloat(value.Text(given), 64) // Editors saved some numbers as text.
	if given == nil || err != nil && !value.Empty(given) {
		return absent
	}
	return count
}

// awaitRetry waits until the next attempt may be made, or returns the error that the node fails with.
func (s *asker) awaitRetry(ctx context.Context, failure *passing, tries int) error {
	switch mayRetry := float64(tries) <= s.retries; {
	case failure.wait > patience:
		return prefixed(fmt.Sprintf("the service asks for a wait of %s, past the limit of %s: ", failure.wait.Round(time.Second), patience), failure.error)
	case !mayRetry && tries == 1:
		return failure.error
	case !mayRetry:
		return prefixed(fmt.Sprintf("asking the model failed %d times; the last time, ", tries), failure.error)
	case failure.wait == atOnce:
		return nil
	case failure.wait > 0:
		return s.call.Sleep(ctx, failure.wait)
	}
	backoff := min(firstWait<<min(tries-1, 10), longestWait)
	jitter := time.Duration(s.call.Random().Int64N(int64(backoff / 4))) // So that requests that failed together do not return together.
	return s.call.Sleep(ctx, backoff+jitter)
}

// prefixed puts words before an error's message, and keeps its "$error" value.
func prefixed(words string, err error) error {
	if failure, ok := errors.AsType[*component.Failure](err); ok {
		return &component.Failure{Message: words + failure.Message, Value: failure.Value}
	}
	return fmt.Errorf("%s%w", words, err)
}

// errWantsKey is the refusal of a request whose key the user had not granted beforehand.
var errWantsKey = errors.New("the server wants a key")

// refusal tells what follows from a status that is no success, and its error.
func (s *asker) refusal(reply *component.Response, err error) error {
	body, _ := jsontree.Decode(string(reply.Body)) // A proxy may answer with a page.
	fault := asObject(body).Object("error")
	switch {
	case isBusy(reply.Status):
		return &passing{err, askedWait(reply.Header, fault, s.call.Now())}
	case reply.Status == http.StatusUnauthorized && s.mayLackKey() && !s.hasAskedForKey:
		return errWantsKey
	case s.key != "" && rejectsKey(reply.Status, fault):
		s.call.RejectSecret(s.keyName)
		return prefixed("the service rejected the secret "+s.keyName+": ", err)
	}
	return err
}

func isBusy(status int) bool {
	return status == http.StatusRequestTimeout || status == http.StatusTooManyRequests || status/100 == 5
}

// detail returns a field of the first of an error's details that has it.
func detail(fault *value.Object, field string) string {
	for _, item := range fault.List("details") {
		if text := asObject(item).Text(field); text != "" {
			return text
		}
	}
	return ""
}

// askedWait returns the wait in a header, or else in a Google error's RetryInfo, or else 0.
func askedWait(header http.Header, fault *value.Object, now time.Time) time.Duration {
	after := header.Get("Retry-After")
	for _, asked := range []string{header.Get("Retry-After-Ms") + "ms", after + "s"} {
		if wait, err := time.ParseDuration(asked); err == nil && wait >= 0 {
			return cmp.Or(wait, atOnce)
		}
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

// rejectsKey reports whether a refusal is about the key. At Google a wrong or expired key gives 400 with the reason API_KEY_INVALID,
// a restricted one 403 with a reason that begins alike, and a leaked one 403 with only a message.
func rejectsKey(status int, fault *value.Object) bool {
	return status == http.StatusUnauthorized || strings.HasPrefix(detail(fault, "reason"), "API_KEY_") ||
		status == http.StatusForbidden && strings.Contains(fault.Text("message"), "API key")
}
