package apikey

import (
	"strings"
	"testing"
)

func TestHide(t *testing.T) {
	// The keys are made up, and put together here so that no scanner takes this file for a leak.
	body := func(length int) string { return strings.Repeat("a1B2", length)[:length] }
	google := "AIza" + body(35)
	for text, want := range map[string]string{
		"https://a.example/?key=" + google + "&q=1": "https://a.example/?key=***&q=1",
		`line\n` + google:                            `line\n***`,
		"key%3D" + google:                            "key%3D***",
		"Bearer sk-proj-" + body(120) + ".":          "Bearer ***.",
		"ghp_" + body(36) + " AKIA" + body(16):       "*** ***",
		"?key=AQ.Ab8-_" + body(45) + ".":             "?key=***.",
		"FAQ." + body(50):                            "",
		"AQ.Readings_by_station":                     "",
		"AIza" + body(20):                            "",
		"AIza" + body(200):                           "",
		"base64" + google:                            "",
		"task-" + body(40):                           "",
		"sk-learn-is-a-library-for-machine-learning": "",
		"sk-proj-your-key-goes-here-" + body(20):     "",
	} {
		if got := Hide(text); want == "" && got != text || want != "" && got != want {
			t.Errorf("%q: got %q", text, got)
		}
	}
}
