package main

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"bgltools/analysis"
	"bgltools/analysis/batch"
	"bgltools/analysis/foreign"
	"bgltools/analysis/report"
	"bgltools/runtime/loader"
	"bgltools/schema/words"
)

// explain describes a rule, a built-in component, or one of the kits that a board in the job's folder would have.
func explain(name string, job *batch.Job, out io.Writer) error {
	if rule := analysis.FindRule(name); rule != nil {
		fmt.Fprint(out, report.Explain(rule))
		return nil
	}
	setup := analysis.NewChecker(batch.System{}, job.Options).Setup(filepath.Join(job.Folder, loader.ConfigName))
	resolver := setup.Resolver()
	if definition := resolver.Components.Lookup(name); definition != nil {
		fmt.Fprint(out, report.ExplainComponent(name, definition.Doc, definition.Ports))
		return nil
	}
	if board := setup.Kits[name]; board != nil {
		ports, _ := resolver.BoardPorts(board)
		fmt.Fprint(out, report.ExplainComponent(name, board.Source.Get("description").Str(), ports))
		return nil
	}
	if origin := foreign.Lookup(name).Origin; origin != "" {
		return cmp.Or(setup.Err, fmt.Errorf("the type %q %s", name, origin))
	}
	rules := analysis.RuleNames()
	hint := words.Hint(name, slices.Concat(rules, resolver.TypeNames()))
	return cmp.Or(setup.Err, fmt.Errorf("there is no rule or component %q%s", name, cmp.Or(hint, "; the rules are "+strings.Join(rules, ", "))))
}
