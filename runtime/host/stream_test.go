package host

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"bgltools/runtime/component"
)

func TestAStreamIsLimitedByItsSilencesAndItsSize(t *testing.T) {
	const limit = 300 * time.Millisecond
	taken := make(chan struct{}, 1)
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		for i := 0; r.Context().Err() == nil && (r.URL.Path == "/endless" || i < 3); i++ {
			fmt.Fprint(w, strings.Repeat("a", 100))
			w.(http.Flusher).Flush()
			select {
			case <-taken:
			case <-r.Context().Done():
			}
		}
		if r.URL.Path == "/silent" {
			<-r.Context().Done()
		}
	})
	for path, want := range map[string]string{"/slow": "", "/silent": "silent for the time limit", "/endless": "larger than the size limit"} {
		h, err := New(Options{})
		if err != nil {
			t.Fatal(err)
		}
		h.network.timeLimit, h.network.sizeLimit = limit, 1000
		address, _ := url.Parse(s.URL + path)
		_, err = h.Fetch(t.Context(), &component.Request{URL: address, Trusted: true, OnPiece: func([]byte) {
			if path == "/slow" {
				time.Sleep(limit * 2 / 3)
			}
			select {
			case taken <- struct{}{}:
			default:
			}
		}})
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", path, err, want)
		}
		_ = h.Close()
	}
}
