package jsregex

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
)

func first(ctx context.Context, pattern, flags, text string) (string, error) {
	regex, err := Compile(pattern, flags)
	if err != nil {
		return "", err
	}
	search := regex.Search(text)
	m, err := search.Next(ctx)
	if m == nil {
		return "none", err
	}
	return fmt.Sprintf("%d %s %v", m.Index, text[m.Start:m.End], m.Groups), nil
}

func TestTheDialectIsJavaScripts(t *testing.T) {
	for _, c := range []struct{ pattern, flags, text, want string }{
		{`(?<=€)\d+(?!%)`, "", "😀 €12", "3 12 []"},
		{`(?<first>a)(b)\k<first>1`, "", "aba1", "0 aba1 [a b]"},
		{`(a)|(b)`, "", "b", "0 b [<nil> b]"},
		{`É`, "i", "é", "0 é []"},
		{`a$`, "", "a\n", "none"},
		{`^b$`, "m", "a\rb\r\n", "2 b []"},
		{`.+`, "", "a\u2028b", "0 a []"},
		{`\bt\B.`, "", "été tu", "4 tu []"},
		{`\d|\w`, "", "٣é", "none"},
		{`[a-z-[b]+`, "", "b-[", "0 b-[ []"},
		{`\A\z`, "", "Az", "0 Az []"},
		{`[^]\ud83d\ude00`, "", "\n😀", "0 \n😀 []"},
		{`\u{1F600}\p{Lu}`, "u", "😀É", "0 😀É []"},
		{`b`, "", "\xED\xA0\x80b", "1 b []"},
	} {
		if got, err := first(t.Context(), c.pattern, c.flags, c.text); err != nil || got != c.want {
			t.Errorf("/%s/%s on %q: got %q, %v; want %q", c.pattern, c.flags, c.text, got, err, c.want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct{ pattern, text, want string }{
		{`(a`, "", "missing closing )"},
		{strings.Repeat("a", maxPatternBytes+1), "", "limit of 100000 bytes"},
		{`((){2000}b){2000}`, "", "limit of 1000000 times"},
		{`a`, strings.Repeat("a", maxTextBytes+1), "limit of 32 MB"},
		{`(a|b)*`, strings.Repeat("a", maxGroupTextBytes+1), "limit of 4 MB"},
	} {
		if _, err := first(t.Context(), c.pattern, "", c.text); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("/%.40s/: got %v, want %q", c.pattern, err, c.want)
		}
	}
}

func TestARunawayMatchEnds(t *testing.T) {
	text := strings.Repeat("a", 60) + "!"
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for ctx, ended := range map[context.Context]func(error) bool{
		cancelled:   func(err error) bool { return errors.Is(err, context.Canceled) },
		t.Context(): func(err error) bool { return err != nil && strings.Contains(err.Error(), "limit of 10s") },
	} {
		regex, err := Compile(`^(a+)+$`, "")
		if err != nil {
			t.Fatal(err)
		}
		regex.patient().MatchTimeout = inlineMatchTime
		search := regex.Search(text)
		if _, err := search.Next(ctx); !ended(err) {
			t.Errorf("got %v", err)
		}
	}
}
