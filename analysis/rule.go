package analysis

import (
	"slices"
	"sync"
)

// Rule is one check with its documentation. Explanations, reports and the rule reference all come from it.
type Rule struct {
	Name string
	// Family is the heading under which the reference lists it.
	Family string
	// Severity is that of its findings, unless the explanation names a milder case or the config says otherwise.
	Severity Severity
	// Summary is one sentence of plain text.
	Summary string
	// Explanation is Markdown.
	Explanation string
	// Wrong is a board that gets this finding, and Right is that board mended.
	Wrong, Right string
	// Fix says in a sentence what its quick fix does. It is "" for a rule with none.
	Fix string
	// SafeFix names the findings whose fix is safe. It is "" where none is.
	SafeFix string

	// A rule has one of these. Only a graph that no syntax error leaves in doubt is given to checkGraph,
	// while checkParts gets every graph, and must pass over its broken nodes.
	checkFile  func(*filePass)
	checkParts func(*graphPass)
	checkGraph func(*graphPass)
	// stage orders the checks: one that builds on the findings of others has a later stage than theirs.
	stage int
}

const lastStage = 2

// Rules returns every rule, in the order of the reference. The caller must not change them.
var Rules = sync.OnceValue(func() []*Rule {
	return slices.Concat(
		family("The file", fileRules(), wireRules()),
		family("Entry points", entryRules(), tagRules()),
		family("Flow", flowRules()),
		family("Ports", typeRules(), portRules(), portSchemaRules()),
		family("References and code", referenceRules(), codeRules()),
	)
})

func family(name string, groups ...[]*Rule) []*Rule {
	rules := slices.Concat(groups...)
	for _, rule := range rules {
		rule.Family = name
	}
	return rules
}

// FindRule returns the rule of that name, or nil.
func FindRule(name string) *Rule {
	if i := slices.IndexFunc(Rules(), func(rule *Rule) bool { return rule.Name == name }); i >= 0 {
		return Rules()[i]
	}
	return nil
}

// RuleNames returns the names of Rules.
func RuleNames() []string {
	names := make([]string, len(Rules()))
	for i, rule := range Rules() {
		names[i] = rule.Name
	}
	return names
}
