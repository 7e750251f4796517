package template

import (
	"fmt"
	"strings"
	"testing"

	"bgltools/schema/value"
)

func TestFill(t *testing.T) {
	got, err := Fill("{{{a}}} {{ a }} {{}} {{b}}{{a}} {{", value.ObjectOf("a", "{{b}}", "b", 1.0))
	if want := "{{{b}}} {{ a }} {{}} 1{{b}} {{"; got != want || err != nil {
		t.Errorf("got %q, %v, want %q", got, err, want)
	}
}

func TestAnEnormousTextIsRefused(t *testing.T) {
	_, err := Fill("{{a}}{{b}}", value.ObjectOf("a", "a", "b", strings.Repeat("b", maxBytes)))
	if err == nil || !strings.Contains(err.Error(), "limit of 128 MB") {
		t.Errorf("got %v", err)
	}
}

func TestLookalikes(t *testing.T) {
	got := fmt.Sprint(Lookalikes(`{{a}} {{ b}} {{c.d[0]}} {{"e": 1}} {{#if f}}`))
	if want := "[{b  {6 12}} {c .d[0] {13 23}}]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
