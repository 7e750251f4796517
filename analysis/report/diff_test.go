package report_test

import (
	"strings"
	"testing"

	"bgltools/analysis/report"
)

func TestDiff(t *testing.T) {
	for name, c := range map[string]struct {
		before, want string
		exact        bool
	}{
		"CRLF and tabs stay":        {"[\r\n\t1,\r\n]", "@@ -1,3 +1,3 @@\n [\r\n-\t1,\r\n+\t1\r\n ]\n\\ No newline at end of file\n", true},
		"context shrinks for a key": {key + "\na\n1,\nb\nc\n", "@@ -2,3 +2,3 @@\n a\n-1,\n+1\n b\n", true},
		"a key is hidden":           {key + " 1,\n", "@@ -1 +1 @@\n-*** 1,\n+*** 1\n", false},
		"commands are escaped":      {"::error::x\n1,\n##[a]\x1b\n", "@@ -1,3 +1,3 @@\n \\x3a:error::x\n-1,\n+1\n #\\x23[a]\\x1b\n", false},
	} {
		patch, exact := report.Diff("a b.json", c.before, strings.Replace(c.before, "1,", "1", 1))
		if want := "--- a/a b.json\t\n+++ b/a b.json\t\n" + c.want; patch != want || exact != c.exact {
			t.Errorf("%s: got %q, %v; want %q, %v", name, patch, exact, want, c.exact)
		}
	}
}
