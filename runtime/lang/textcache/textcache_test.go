package textcache

import (
	"strings"
	"testing"
)

func TestTheCacheCompilesOnceAndForgets(t *testing.T) {
	var texts Cache[int]
	compilations := 0
	get := func(text string) int {
		n, _ := texts.Get(text, func(string) (int, error) { compilations++; return compilations, nil })
		return n
	}
	if first, second := get("a"), get("a"); first != second {
		t.Error("a text was compiled twice")
	}
	for i := range 2 {
		get(strings.Repeat("b", budget/2+i))
	}
	if get("a") == 1 {
		t.Error("the oldest text was kept")
	}
}
