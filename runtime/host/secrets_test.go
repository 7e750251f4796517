package host

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// secret returns a secret's value, or "error: " and the message.
func secret(h *Host, name string, remoteHosts ...string) string {
	text, err := h.Secret(context.Background(), name, remoteHosts)
	if err != nil {
		return "error: " + err.Error()
	}
	return text
}

func TestOnlyGrantedSecretsAreRead(t *testing.T) {
	h := newHost(t, Options{Secrets: []string{"KEY", "UNSET"}, AllowHosts: []string{"good.test", "port.test:443"}}, "KEY", "sesame", "OTHER", "kept")
	if got := h.Mask("sesame kept"); got != "*** kept" {
		t.Errorf("before any read, the mask gives %q", got)
	}
	wantEnding(t, secret(h, "KEY"), "sesame")
	wantEnding(t, secret(h, "OTHER"), "pass --secret OTHER")
	wantEnding(t, secret(h, "UNSET"), "UNSET is empty or not set")
	wantEnding(t, secret(h, "KEY", "Good.test:8080", "port.test"), "sesame")
	wantEnding(t, secret(h, "KEY", "good.test", "other.test"), "pass --allow-host other.test")
	wantEnding(t, secret(h, "KEY", "port.test:8080"), "pass --allow-host port.test")
}

func TestSecretIsAskedForOnceAndThenMasked(t *testing.T) {
	var asked []string
	h := newHost(t, Options{AskSecret: func(_ context.Context, name string) (string, bool, error) {
		asked = append(asked, name)
		return "typed " + name, name == "YES", nil
	}})
	wantEnding(t, secret(h, "FAR", "other.test"), "pass --allow-host other.test")
	for range 2 {
		wantEnding(t, secret(h, "YES"), "typed YES")
		wantEnding(t, secret(h, "NO"), "pass --secret NO")
	}
	if got := h.MaskValue("typed%20YES"); got != "***" || strings.Join(asked, " ") != "YES NO" {
		t.Errorf("masked as %q, after asking for %q", got, asked)
	}
}

func TestReplayGivesPlaceholders(t *testing.T) {
	path := filepath.Join(t.TempDir(), "empty.har")
	if err := os.WriteFile(path, []byte(`{"log": {"entries": []}}`), 0o600); err != nil {
		t.Fatal(err)
	}
	h := newHost(t, Options{Replay: path, Secrets: []string{"KEY", "UNSET"}}, "KEY", "sesame", "OTHER", "kept")
	for _, got := range []string{secret(h, "OTHER"), secret(h, "UNSET"), secret(h, "OTHER", "other.test")} {
		if !strings.HasSuffix(got, "placeholder") || h.Mask(got) != "***" {
			t.Errorf("got %q, masked as %q", got, h.Mask(got))
		}
	}
	wantEnding(t, secret(h, "KEY"), "sesame")
	wantEnding(t, secret(h, "KEY", "other.test"), "pass --allow-host other.test")
}

func TestBadOptions(t *testing.T) {
	for want, options := range map[string]Options{
		"pass --secret KEY":       {Secrets: []string{"KEY=sesame"}},
		"cannot be used together": {Record: "a.har", Replay: "a.har"},
	} {
		if _, err := New(options); err == nil || !strings.HasSuffix(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
