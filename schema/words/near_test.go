package words

import "testing"

func TestNear(t *testing.T) {
	candidates := []string{"from", "to", "optional", "constant", "start", "x"}
	for word, want := range map[string]string{
		"form": "from", "FROM": "from", "optinal": "optional", "konstnat": "constant", "satrt": "start",
		"too": "to", "X": "x", "y": "", "from": "", "target": "", "": "",
	} {
		if got, _ := Near(word, candidates); got != want {
			t.Errorf("Near(%q) = %q, want %q", word, got, want)
		}
	}
}

func TestIsMistyped(t *testing.T) {
	for word, want := range map[string]bool{
		"Content": true, "cotnent": true, "ontent": true, "conntent": true, "conten": true,
		"context": false, "contents": false, "content2": false, "cnotnet": false,
	} {
		if IsMistyped(word, "content") != want {
			t.Errorf("%s: want %v", word, want)
		}
	}
}
