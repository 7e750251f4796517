package analysis

import (
	"bgltools/analysis/internal/rules"
	"bgltools/schema/lists"
)

// The rules live in an internal package. These aliases name the types from it that a caller needs.
type (
	// Rule is one check with its documentation.
	Rule = rules.Rule
	// Finding is one thing that a rule has to say about a file.
	Finding = rules.Finding
	// Related is another place that explains a finding, or suffers from it.
	Related = rules.Related
	// Fix is one way to mend a finding.
	Fix = rules.Fix
	// Severity tells how sure and how grave a finding is. A greater one is graver.
	Severity = rules.Severity
	// Crash is a fault in the checker itself, which cost one rule's findings in one file.
	Crash = rules.Crash
)

// The severities.
const (
	Info    = rules.Info
	Warning = rules.Warning
	Error   = rules.Error
)

// ParseSeverity returns the severity of that name.
func ParseSeverity(name string) (Severity, bool) {
	for s := Info; s <= Error; s++ {
		if s.String() == name {
			return s, true
		}
	}
	return 0, false
}

// Rules returns every rule, in the order of the reference. The caller must not change them.
func Rules() []*Rule { return rules.All() }

// FindRule returns the rule of that name, or nil.
func FindRule(name string) *Rule {
	return lists.Find(Rules(), func(rule *Rule) bool { return rule.Name == name })
}

// RuleNames returns the names of Rules.
func RuleNames() []string {
	return lists.Map(Rules(), func(rule *Rule) string { return rule.Name })
}
