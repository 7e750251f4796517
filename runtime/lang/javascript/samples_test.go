package javascript

import "testing"

func TestTheRestOfTheCodeSuggestsAMember(t *testing.T) {
	for code, want := range map[string]string{
		`({a, b}) => [a.parts, b?.prats]`:                          "parts",
		`({a}) => a.typpe ? {type: a.type} : {}`:                   "type",
		`({a}) => /(?<year>\d+)/.exec(a).groups?.yer`:              "year",
		`({a}) => /(?<year>\d+)(?<yea>.)/.exec(a).groups.yea`:      "",
		`({a}) => [a.form, a.from, a.chart, a.chat, a.item.items]`: "",
		`({a}) => [a.trial, a.trial, a.trail, a.trail]`:            "",
	} {
		got := ""
		for _, fault := range Script(code).Read("run", nil).Faults {
			got += fault.Near
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", code, got, want)
		}
	}
}
