package jsonata

import (
	"slices"
	"strconv"
)

func fieldPath(name token) *path {
	return &path{steps: []*step{{at: name.span, expression: &field{name.span, name.text}}}}
}

func (p *path) last() *step { return p.steps[len(p.steps)-1] }

// startPath returns n if it is a path, and otherwise the path that starts with it.
func startPath(n node, at span) *path {
	if p, ok := n.(*path); ok {
		return p
	}
	first := &step{at: at, expression: n}
	p := &path{steps: []*step{first}}
	if s, ok := n.(*selection); ok {
		p.keepArray, first.focus, first.binds = s.keepArray, s.focus, s.focus != ""
	}
	return p
}

// stagedPath is startPath, but with the predicates of n as stages of its step.
func stagedPath(n node, at span) *path {
	p := startPath(n, at)
	if s, ok := n.(*selection); ok && s.group == nil {
		p.steps[0].stages, s.predicates = s.predicates, nil
	}
	return p
}

func selectionOf(n node) *selection {
	if s, ok := n.(*selection); ok {
		return s
	}
	return &selection{operand: n}
}

// mapping parses what follows a dot.
func (p *parser) mapping(left node, leftAt span) node {
	joined := startPath(left, leftAt)
	readAsField(joined.steps[0])
	mark, start := len(p.unresolved), p.next.start
	right := p.expression(mapping)
	rest := stagedPath(right, span{start, p.next.start})
	readAsField(rest.steps[0])
	p.resolveParents(mark, joined)
	joined.steps = append(joined.steps, rest.steps...)
	joined.keepArray = joined.keepArray || rest.keepArray
	return joined
}

// readAsField makes a string beside a dot the name of a field, and rejects other constants there.
func readAsField(s *step) {
	constant, ok := operandOf(s.expression).(*literal)
	if !ok || is[*regex](constant.value) {
		return
	}
	name, ok := constant.value.(string)
	if !ok {
		reject(s.at, "a number, true, false or null cannot be a step of a path: put a field's name in backticks")
	}
	if suffixed, ok := s.expression.(*selection); ok {
		suffixed.operand = &field{s.at, name}
	} else {
		s.expression = &field{s.at, name}
	}
}

func (p *parser) predicate(left node, leftAt span, open token) node {
	owner, isPath := left.(*path)
	if p.accept("]") {
		if isPath {
			owner.keepArray = true
			return owner
		}
		s := selectionOf(left)
		s.keepArray = true
		return s
	}
	if s, ok := left.(*selection); ok && s.group != nil {
		reject(open.span, "a predicate cannot follow a grouping: put the grouping in parentheses")
	}
	mark := len(p.unresolved)
	predicate := p.expression(loosest)
	p.close(open, "]", `"]"`)
	filter := stage{predicate: predicate, invariant: isInvariant(predicate, 0)}
	if !isPath && len(p.unresolved) == mark {
		s := selectionOf(left)
		s.predicates = append(s.predicates, filter)
		return s
	}
	owner = stagedPath(left, leftAt)
	owner.last().stages = append(owner.last().stages, filter)
	p.resolveParents(mark, owner)
	return owner
}

// isInvariant reports whether n evidently does not read the context. It spares list[$i] a pass over the list.
func isInvariant(n node, depth int) bool {
	const deepest = 8
	varies := func(n node) bool { return depth == deepest || !isInvariant(n, depth+1) }
	switch n := n.(type) {
	case *literal:
		return true
	case *variable:
		return n.name != ""
	case *negation:
		return !varies(n.operand)
	case *binary:
		return !varies(n.left) && !varies(n.right)
	case *block:
		return !slices.ContainsFunc(n.body, varies)
	case *arrayConstructor:
		return !slices.ContainsFunc(n.items, varies)
	case *path:
		return n.group == nil && is[*variable](n.steps[0].expression) && !varies(n.steps[0].expression) &&
			!slices.ContainsFunc(n.steps[1:], func(s *step) bool { return !is[*field](s.expression) })
	}
	return false
}

func (p *parser) group(left node, open token) node {
	mark := len(p.unresolved)
	object := p.object(open)
	var group **objectConstructor
	if owner, ok := left.(*path); ok {
		p.resolveParents(mark, owner)
		group = &owner.group
	} else {
		s := selectionOf(left)
		left, group = s, &s.group
	}
	if *group != nil {
		reject(open.span, "a grouping cannot follow another: put the first in parentheses")
	}
	*group = object
	return left
}

// order parses what follows ^.
func (p *parser) order(left node, leftAt span) node {
	owner, sorter, mark := startPath(left, leftAt), &step{}, len(p.unresolved)
	open := p.expect("(")
	if p.sees(")") {
		p.expected("something to sort by")
	}
	p.list(open, ")", func() {
		descending := !p.accept("<") && p.accept(">")
		at := p.next.span
		sorter.order = append(sorter.order, sortTerm{at, p.expression(loosest), descending})
	})
	p.resolveParents(mark, owner)
	owner.steps = append(owner.steps, sorter)
	return owner
}

func (p *parser) focusBinding(left node, operator token) node {
	name := p.variableName("a variable")
	owner, isPath := left.(*path)
	if isPath && owner.last().order == nil && owner.last().stages == nil {
		owner.last().focus, owner.last().binds = name, true
		return owner
	}
	s := selectionOf(left)
	if isPath || s.predicates != nil {
		reject(operator.span, `"@" must come before the predicates and the sorting of its step`)
	}
	s.focus = name
	return s
}

func (p *parser) positionBinding(left node, leftAt span) node {
	name := p.variableName("a variable")
	owner := stagedPath(left, leftAt)
	last := owner.last()
	last.binds = true
	if last.order == nil && last.stages == nil {
		last.position = name
	} else {
		last.stages = append(last.stages, stage{position: name})
	}
	return owner
}

func (p *parser) parent(at span) node {
	p.parents++
	if p.parents > maxChain {
		reject(at, "the expression has more than the limit of %d parent operators", maxChain)
	}
	n := &parent{at: at, variable: "%" + strconv.Itoa(p.parents), levels: 1}
	p.unresolved = append(p.unresolved, n)
	return n
}

// resolveParents offers each % written since mark to the steps that lead to it.
func (p *parser) resolveParents(mark int, leading *path) {
	left := slices.DeleteFunc(p.unresolved[mark:], func(n *parent) bool { return n.climb(leading) })
	p.unresolved = p.unresolved[:mark+len(left)]
}

// climb walks a path backwards, and reports whether it reached the step whose context n means.
func (n *parent) climb(p *path) bool {
	for i, s := range slices.Backward(p.steps) {
		// Neither sorting nor a join with the step before goes down a level.
		if s.order != nil || s.focus != "" && i > 0 && p.steps[i-1].focus != "" {
			continue
		}
		if n.climbStep(s) {
			s.binds = true
			return true
		}
	}
	return false
}

func (n *parent) climbStep(s *step) bool {
	switch expression := operandOf(s.expression).(type) {
	case *field, *wildcard:
		n.levels--
		if n.levels > 0 {
			return false
		}
		if s.context == "" {
			s.context = n.variable
		}
		n.variable = s.context
		return true
	case *parent:
		n.levels++
	case *block:
		if len(expression.body) == 0 {
			return false
		}
		if suffixed, ok := s.expression.(*selection); ok && suffixed.group != nil {
			rejectOrphan(n)
		}
		result := &expression.body[len(expression.body)-1]
		inner := stagedPath(*result, s.at)
		*result = inner
		if inner.group != nil {
			rejectOrphan(n)
		}
		if n.climb(inner) {
			inner.exportsBindings = true
			if suffixed, ok := s.expression.(*selection); ok {
				s.expression, s.stages = expression, append(suffixed.predicates, s.stages...)
			}
			return true
		}
	default:
		rejectOrphan(n)
	}
	return false
}

func rejectOrphan(n *parent) {
	reject(n.at, `"%%" has no parent here: it needs an earlier step of the path that names a field`)
}
