package textcache

import (
	"strings"
	"testing"
)

func TestTheCacheCompilesOnceAndForgets(t *testing.T) {
	var texts Cache[int]
	compilations := 0
	get := func(text string) int {
		n, _ := texts.Get(text, func() (int, error) { compilations++; return compilations, nil })
		return n
	}
	if first, second := get("a"), get("a"); first != second {
		t.Error("a text was compiled twice")
	}
	for i := range cachedTexts {
		get(strings.Repeat("b", i))
	}
	if get("a") == 1 {
		t.Error("the oldest text was kept")
	}
}
