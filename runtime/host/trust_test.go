package host

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"testing"

	"bgltools/runtime/component"
)

func admit(h *Host, address string) string {
	if err := h.AdmitBoard(context.Background(), requestTo(address).URL); err != nil {
		return "error: " + err.Error()
	}
	return "admitted"
}

func TestSecretsAndUntrustedBoardsNeverShareARun(t *testing.T) {
	options := Options{Secrets: []string{"KEY"}, AllowHosts: []string{"reached.test"}, TrustHosts: []string{"good.test", "port.test:443"}}
	for address, trusted := range map[string]bool{
		"http://good.test:8080/b": true, "https://port.test/b": true, "http://port.test/b": false, "https://reached.test/b": false,
	} {
		admitted, read := "admitted", "sesame"
		if !trusted {
			admitted, read = "which is not trusted", "which is not trusted"
		}
		secretFirst := newHost(t, options, "KEY", "sesame")
		wantEnding(t, secret(secretFirst, "KEY"), "sesame")
		wantEnding(t, admit(secretFirst, address), admitted)
		boardFirst := newHost(t, options, "KEY", "sesame")
		wantEnding(t, admit(boardFirst, address), "admitted")
		wantEnding(t, secret(boardFirst, "KEY"), read)
	}
}

func TestTrustIsAskedForBeforeTheSecret(t *testing.T) {
	var asked []string
	h := newHost(t, Options{
		AskTrust: func(_ context.Context, host string) (bool, error) {
			asked = append(asked, host)
			return false, nil
		},
		AskSecret: func(_ context.Context, name string) (string, bool, error) {
			asked = append(asked, name)
			return "typed", true, nil
		},
	})
	admit(h, "https://far.test/b")
	_, err := h.Secret(t.Context(), "KEY")
	refusal, _ := errors.AsType[*Refusal](err)
	if _, fatal := errors.AsType[*component.Fatal](err); !fatal || refusal.Grant != TrustHost || refusal.Name != "far.test:443" || !slices.Equal(asked, []string{"far.test"}) {
		t.Errorf("got %v, after asking for %q", err, asked)
	}
}

func TestOnlyTheSecretThatWasSentIsRejected(t *testing.T) {
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/closed" {
			w.WriteHeader(http.StatusUnauthorized)
		}
		fmt.Fprint(w, "reply")
	})
	h := newHost(t, Options{Secrets: []string{"OLD", "GOOD"}, AllowHosts: []string{s.host}}, "OLD", "expired-key", "GOOD", "working-key")
	outcome(h, requestTo(s.URL+"/open?key=working-key"))
	outcome(h, requestTo(s.URL+"/closed?key=expired-key"))
	if got := h.Rejected(); !slices.Equal(got, []string{"OLD"}) {
		t.Errorf("rejected %q", got)
	}
}
