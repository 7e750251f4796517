package host

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// secret returns a secret's value, or "error: " and the message.
func secret(h *Host, name string) string {
	text, err := h.Secret(context.Background(), name)
	if err != nil {
		return "error: " + err.Error()
	}
	return text
}

func TestOnlyGrantedSecretsAreRead(t *testing.T) {
	h := newHost(t, Options{Secrets: []string{"KEY", "UNSET"}}, "KEY", "sesame", "OTHER", "kept")
	if got := h.Masker().Text("sesame kept"); got != "*** kept" {
		t.Errorf("before any read, the mask gives %q", got)
	}
	wantEnding(t, secret(h, "KEY"), "sesame")
	wantEnding(t, secret(h, "OTHER"), "OTHER is not granted")
	wantEnding(t, secret(h, "UNSET"), "UNSET is empty or not set")
}

func TestSecretIsAskedForOnceAndThenMasked(t *testing.T) {
	var asked []string
	h := newHost(t, Options{AskSecret: func(_ context.Context, name string) (string, bool, error) {
		asked = append(asked, name)
		return " typed " + name + "\n", name == "YES", nil
	}})
	for range 2 {
		wantEnding(t, secret(h, "YES"), "typed YES")
		wantEnding(t, secret(h, "NO"), "NO is not granted")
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
	wantEnding(t, admit(h, "https://other.test/"), "admitted")
	for _, got := range []string{secret(h, "OTHER"), secret(h, "UNSET")} {
		if !strings.HasSuffix(got, "placeholder") || h.Masker().Text(got) != "***" {
			t.Errorf("got %q, masked as %q", got, h.Masker().Text(got))
		}
	}
	wantEnding(t, secret(h, "KEY"), "which is not trusted")
}

func TestBadOptions(t *testing.T) {
	for want, options := range map[string]Options{
		`not "*.test"`:           {TrustHosts: []string{"*.test"}},
		"both record and replay": {Record: "a.har", Replay: "a.har"},
	} {
		if _, err := New(options); err == nil || !strings.HasSuffix(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
