package jsontree

import (
	"slices"
	"strings"
	"testing"
	"unsafe"

	"pgregory.net/rapid"
)

var longSample = "{" + strings.Repeat(`"k\t": [{"a": [1, -0.5e+3, true, null, "é\n\u00e9", ""], "": {"c": {}, "d": []}}, ["text"]],`+"\n", 20) + `"z": 0}`

func same(a, b Node) bool {
	sameContent := a.Text() == b.Text() && slices.EqualFunc(a.Children(), b.Children(), same)
	a.content, b.content = nil, nil
	return sameContent && a == b
}

func TestParsingAfterAnEditGivesWhatParsingAnewDoes(t *testing.T) {
	token := rapid.SampledFrom([]string{"", " ", "{", "}", "[", "]", ",", ":", `"`, `\`, "0", "\n", "//", "/*", `"k":`, `"x":[1],`, longSample + ","})
	rapid.Check(t, func(t *rapid.T) {
		text := longSample
		root, _ := Parse(text)
		valid := Version{text, root}
		for range rapid.IntRange(1, 4).Draw(t, "edits") {
			start := rapid.IntRange(0, len(text)).Draw(t, "start")
			end := min(len(text), start+rapid.SampledFrom([]int{0, 0, 1, 3, 300}).Draw(t, "length"))
			text = text[:start] + token.Draw(t, "token") + text[end:]
			got, gotErrors := valid.Parse(text)
			want, wantErrors := Parse(text)
			if !same(*got, *want) || !slices.Equal(gotErrors, wantErrors) {
				t.Fatalf("%q:\ngot  %v %v\nwant %v %v", text, got.Value(), gotErrors, want.Value(), wantErrors)
			}
			if len(gotErrors) == 0 {
				valid = Version{text, got}
			}
		}
	})
}

func TestAnUnchangedValueIsNotParsedAndKeepsNoEarlierText(t *testing.T) {
	root, _ := Parse(longSample)
	text := " " + longSample
	next, _ := Version{longSample, root}.Parse(text)
	if escaped := "/k\t/0/a/4"; unsafe.StringData(next.Find(escaped).Text()) != unsafe.StringData(root.Find(escaped).Text()) {
		t.Error("a string was decoded again")
	}
	if plain := next.Find("/k\t/1/0"); unsafe.StringData(plain.Text()) != unsafe.StringData(text[plain.start+1:]) {
		t.Error("a string is not a part of the new text")
	}
}

func TestAValueThatAnEditMovesDeeperMeetsTheLimit(t *testing.T) {
	deep := strings.Repeat("[", MaxDepth) + strings.Repeat("]", MaxDepth)
	root, _ := Parse(deep)
	if _, errs := (Version{deep, root}).Parse(strings.Repeat(" ", 300) + "[" + deep); len(errs) != 1 || !strings.Contains(errs[0].Message, "1,000") {
		t.Errorf("got %v", errs)
	}
}
