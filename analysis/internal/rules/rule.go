// Package rules holds the checker's rules. Each asks the semantic layer and gives findings of its own,
// without seeing those of any other. One step after them all, in causes.go, leaves one finding for each mistake.
package rules

import (
	"slices"
	"sync"
)

// All returns every rule, in the order of the reference. The caller must not change them.
var All = sync.OnceValue(func() []*Rule {
	return slices.Concat(
		family("The file", fileRules(), wireRules()),
		family("Entry points", entryRules(), tagRules()),
		family("Flow", flowRules(), orderRules(), branchRules(), looseEndRules()),
		family("Ports", typeRules(), portRules(), typoRules(), templateRules(), foreignTemplateRules(), callRules(), valueRules(), portSchemaRules()),
		family("References and code", referenceRules(), moduleRules(), capabilityRules(), codeRules(), codeNameRules(), codeTypeRules(), codePortRules()),
		family("Test files", testFileRules()),
		family("Changes", compatibilityRules()),
	)
})

// Rule is one check with its documentation. Explanations, reports and the rule reference all come from it.
type Rule struct {
	Name string
	// Family is the heading under which the reference lists it.
	Family string
	// Severity is that of most of its findings, unless the config says otherwise.
	Severity Severity
	// Also, if set, is the severity in the other cases that the explanation names.
	Also Severity
	// Summary is one sentence of plain text.
	Summary string
	// Explanation is Markdown.
	Explanation string
	// Wrong is a board that gets this finding, and Right is that board mended.
	Wrong, Right Example
	// Fix says in a sentence what its quick fix does. It is "" for a rule with none.
	Fix string
	// SafeFix names the findings whose fix is safe. It is "" where none is.
	SafeFix string
	// ForTests is set on a rule for test files, whose examples are test files too.
	ForTests bool
	// forAnyFile is set on a rule for boards that test files are held to as well.
	forAnyFile bool

	// A rule has one of the three checks. checkFile is called once.
	checkFile func(*fileCheck)
	// checkGraph is called for each graph that no syntax error leaves in doubt.
	checkGraph func(*graphCheck)
	// checkParts is called for every graph, and must skip its broken nodes.
	checkParts func(*graphCheck)
}

// Severities returns the severities of the rule's findings in words, the usual one first.
func (rule *Rule) Severities() string {
	if rule.Also == 0 {
		return rule.Severity.String()
	}
	return rule.Severity.String() + " or " + rule.Also.String()
}

func family(name string, groups ...[]*Rule) []*Rule {
	rules := slices.Concat(groups...)
	for _, rule := range rules {
		rule.Family = name
	}
	return rules
}
