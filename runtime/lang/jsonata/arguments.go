package jsonata

import (
	"slices"
	"strings"
)

// fit returns the arguments of a call as the parameters take them: one for each, or more for one that repeats.
func (s signature) fit(e *evaluator, name string, c invocation) []any {
	var room [6]int
	counts, ok := s.share(e, c.arguments, room[:0])
	if !ok {
		s.explain(e, name, c.arguments)
	}
	fitted, used := make([]any, 0, len(s)), 0
	for i, p := range s {
		if counts[i] == 0 {
			fitted = append(fitted, p.standIn(e, name, focusValue(c.focus)))
		}
		for range counts[i] {
			fitted = append(fitted, p.adapt(e, name, used, c.arguments[used]))
			used++
		}
	}
	return fitted
}

// share finds how many arguments each parameter takes. Earlier ones take as many as they can.
func (s signature) share(e *evaluator, arguments []any, counts []int) ([]int, bool) {
	e.spend(itemCost)
	if len(s) == 0 {
		return counts, len(arguments) == 0
	}
	p, most := s[0], 0
	for most < len(arguments) && (most == 0 || p.repeats) && p.accepts&kindOf(arguments[most]) != 0 {
		most++
	}
	for count := most; count > 0 || count == 0 && p.optional; count-- {
		if all, ok := s[1:].share(e, arguments[count:], append(counts, count)); ok {
			return all, true
		}
	}
	return nil, false
}

func (s signature) explain(e *evaluator, name string, arguments []any) {
	for i, p := range s {
		if i < len(arguments) && p.accepts&kindOf(arguments[i]) == 0 {
			e.fail("argument %d of %s must be %v, not %v", i+1, name, p.accepts, kindOf(arguments[i]))
		}
		if i >= len(arguments) && !p.optional {
			e.fail("argument %d of %s is missing", i+1, name)
		}
	}
	e.fail("%s has too many arguments: it takes %d", name, len(s))
}

func (p parameter) standIn(e *evaluator, name string, focus any) any {
	if !p.fromContext {
		return undefined
	}
	if p.accepts&kindOf(focus) == 0 {
		e.fail("%s lacks an argument, and the context cannot stand in for it: that is %v, not %v", name, kindOf(focus), p.accepts)
	}
	return p.adapt(e, name, 0, focus)
}

func (p parameter) adapt(e *evaluator, name string, position int, argument any) any {
	if text, ok := argument.(string); ok {
		e.spend(len(text))
	}
	if !p.isArray || argument == undefined {
		return argument
	}
	items := itemsOf(argument)
	e.spend(len(items))
	if p.items != anyKind {
		if i := slices.IndexFunc(items, func(item any) bool { return p.items&kindOf(item) == 0 }); i >= 0 {
			wanted := strings.Join(p.items.names(), "s or ")
			e.fail("argument %d of %s must hold only %ss, not %v", position+1, name, wanted, kindOf(items[i]))
		}
	}
	if kindOf(argument) == arrayKind {
		return argument
	}
	return items
}
