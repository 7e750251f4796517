package host

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"testing"
	"time"

	"bgltools/runtime/component"
)

func TestAStoppedLastingRequestIsAnsweredOrWasNotSent(t *testing.T) {
	s := serve(t, echo)
	h, err := New(Options{AllowHosts: []string{s.host}})
	if err != nil {
		t.Fatal(err)
	}
	defer h.Close()
	target, _ := url.Parse(s.URL)
	var answered int32
	for i := range 500 {
		ctx, stop := context.WithTimeout(t.Context(), time.Duration(i%100)*2*time.Microsecond)
		_, err := h.Fetch(ctx, &component.Request{Method: http.MethodPost, URL: target, Body: []byte("pay"), Lasting: true})
		stop()
		if _, unsent := errors.AsType[*component.NotSent](err); err == nil {
			answered++
		} else if !unsent {
			t.Fatalf("its outcome is unknown: %v", err)
		}
	}
	s.Close()
	if s.requests.Load() != answered {
		t.Errorf("the server got %d requests, and %d were answered", s.requests.Load(), answered)
	}
}
