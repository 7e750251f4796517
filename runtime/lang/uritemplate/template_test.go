package uritemplate

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"bgltools/schema/value"
)

var values = value.ObjectOf(
	"word", "tea time", "path", "/a b/%41%", "empty", "", "null", nil, "big", 1e21, "yes", true, "emoji", "a😀b",
	"list", []value.Value{"x/y", nil, 2.0, ""}, "none", []value.Value{}, "nested", []value.Value{[]value.Value{1.0}},
	"map", value.ObjectOf("z", "1;", "a", "", "gone", nil), "half", "\xED\xA0\x80",
)

var expansions = map[string]string{
	"{word}/{path}":                  "tea%20time/%2Fa%20b%2F%2541%25",
	"{+path}{#path}":                 "/a%20b/%41%25#/a%20b/%41%25",
	"{big,missing,yes}":              "1e%2B21,true",
	"{.empty,yes}{/null}{/none*}":    "..true",
	"{;empty,yes}{?empty}{&missing}": ";empty;yes=true?empty=",
	"{?none,null,yes}":               "?yes=true",
	"{word:3} {word:99} {word:0}":    "tea%20tea%20time%20",
	"{emoji:3}/{emoji:2}":            "a%F0%9F%98%80/a",
	"{list}{/list*}":                 "x%2Fy,2,/x%2Fy/2/",
	"{?list}{&list*}{;list*}":        "?list=x%2Fy,2,&list=x%2Fy&list=2&list=;list=x%2Fy;list=2;list",
	"{map} {map*} {+map*}":           "z,1%3B,a,%20z=1%3B,a=%20z=1;,a=",
	"{?map}{&map*}{;map*}":           "?map=z,1%3B,a,&z=1%3B&a=;z=1%3B;a",
	"{nested}{half}":                 "%5B1%5D%EF%BF%BD",
	"é?a=[1]%2f%zz":                  "%C3%A9?a=[1]%2f%25zz",
	"}{}{{yes}}{yes":                 "}{}{true}{yes",
}

func TestExpand(t *testing.T) {
	for template, want := range expansions {
		if got, err := Expand(template, values); err != nil || got != want {
			t.Errorf("%s: got %s, %v; want %s", template, got, err, want)
		}
	}
}

func TestVariablesHaveNoOperatorOrModifier(t *testing.T) {
	got := fmt.Sprint(slices.Collect(Variables("{+base}/x{/a*,b:2}{}{?a,}{open")))
	if want := "[{base {2 6} false} {a {11 12} false} {b {14 15} false} {a {22 23} true}]"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnEnormousURLIsRefused(t *testing.T) {
	_, err := Expand(strings.Repeat("{a}", 200), value.ObjectOf("a", strings.Repeat("a", 1<<20)))
	if err == nil || !strings.Contains(err.Error(), "limit of 128 MB") {
		t.Errorf("got %v", err)
	}
}

func FuzzExpand(f *testing.F) {
	for template := range expansions {
		f.Add(template, "a b")
	}
	f.Fuzz(func(t *testing.T, template, word string) {
		all := values.Overlay(value.ObjectOf("word", word))
		url, _ := Expand(template, all)
		if strings.ContainsFunc(url, func(r rune) bool { return !isUnreserved(r) && !strings.ContainsRune(reserved+"%{}", r) }) {
			t.Errorf("%q has a character that is not escaped", url)
		}
		listed := value.NewObject(0)
		for variable := range Variables(template) {
			listed.Set(variable.Name, all.Get(variable.Name))
		}
		if same, _ := Expand(template, listed); same != url {
			t.Errorf("the listed variables give %q, and all of them %q", same, url)
		}
	})
}
