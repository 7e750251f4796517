package xref

import (
	"slices"
	"testing"
)

func TestFileNames(t *testing.T) {
	for text, want := range map[string][]string{
		`{"type": "jsonata", "$board": "../lib/A.bgl.json#part", "code": "call('b.json'); call('b.json')"}`: {"a.bgl.json", "b.json"},
		`"two words.json"`:   {"words.json"},
		`"two%20words.json"`: {anyName},
		`"caf\u00e9.json"`:   {anyName},
		`"a%2Ejson"`:         {anyName},
	} {
		if got := FileNames(text); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}
