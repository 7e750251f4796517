package jsonata

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"bgltools/schema/value"
)

// evaluator is the state of one evaluation.
type evaluator struct {
	ctx       context.Context
	host      Host
	at        span // what a failure is blamed on
	depth     int
	spent     int // since the last checkpoint
	leastHeap uint64
	clock     time.Time
	// inEval is set within $eval, whose offsets mean nothing in the expression's own text.
	inEval bool
}

func (e *evaluator) fail(format string, args ...any) { e.stop(fmt.Errorf(format, args...)) }

func (e *evaluator) stop(cause error) { panic(&EvaluationError{e.at.start, cause}) }

func (e *evaluator) blame(at span) {
	if !e.inEval {
		e.at = at
	}
}

// now returns the same time throughout an evaluation.
func (e *evaluator) now() time.Time {
	if e.clock.IsZero() {
		e.clock = e.host.Now().UTC()
	}
	return e.clock
}

// scope holds the variables of a block, a call or a tuple. Closures share it, and so see later assignments.
type scope struct {
	outer     *scope
	variables *binding
}

// binding is an immutable list of variables, the latest first.
type binding struct {
	name  string
	value any
	next  *binding
}

func (b *binding) find(name string) (any, bool) {
	for ; b != nil; b = b.next {
		if b.name == name {
			return b.value, true
		}
	}
	return undefined, false
}

func (s *scope) bind(name string, v any) { s.variables = &binding{name, v, s.variables} }

func (s *scope) lookup(name string) any {
	for ; s != nil; s = s.outer {
		if v, ok := s.variables.find(name); ok {
			return v
		}
	}
	if b, ok := library()[name]; ok {
		return b
	}
	return undefined
}

// evaluate returns the value of n, with focus as its context.
func (e *evaluator) evaluate(n node, focus any, s *scope) any {
	return collapse(e.matches(n, focus, s))
}

// matches is evaluate, but leaves a short sequence as it is.
func (e *evaluator) matches(n node, focus any, s *scope) any {
	e.descend()
	result := e.dispatch(n, focus, s)
	e.ascend()
	return result
}

func (e *evaluator) dispatch(n node, focus any, s *scope) any {
	switch n := n.(type) {
	case *literal:
		return n.value
	case *field:
		return e.lookup(focusValue(focus), n.name)
	case *variable:
		if n.name == "" {
			return focusValue(focus)
		}
		return s.lookup(n.name)
	case *parent:
		return s.lookup(n.variable)
	case *wildcard:
		return e.children(focusValue(focus))
	case *descendants:
		return sequence(e.appendDescendants(nil, focusValue(focus)))
	case *path:
		return e.path(n, focus, s)
	case *selection:
		return e.selection(n, focus, s)
	case *negation:
		return e.negation(n, e.evaluate(n.operand, focus, s))
	case *binary:
		return e.binary(n, focus, s)
	case *condition:
		return e.condition(n, focus, s)
	case *assignment:
		v := e.evaluate(n.value, focus, s)
		s.bind(n.name, v)
		return v
	case *block:
		return e.block(n, focus, s)
	case *arrayConstructor:
		return e.array(n, focus, s)
	case *objectConstructor:
		return e.object(n, itemsOf(focus), nil, s)
	case *call:
		return e.call(n, focus, s)
	case *chain:
		return e.chain(n, focus, s)
	case *lambda:
		return &closure{n, focus, s}
	default:
		return &transformer{n.(*transform), s}
	}
}

func (e *evaluator) condition(n *condition, focus any, s *scope) any {
	if e.truthy(e.evaluate(n.test, focus, s)) {
		return e.evaluate(n.then, focus, s)
	}
	if n.otherwise == nil {
		return undefined
	}
	return e.evaluate(n.otherwise, focus, s)
}

func (e *evaluator) block(n *block, focus any, outer *scope) any {
	result, s := undefined, &scope{outer: outer}
	for _, expression := range n.body {
		result = e.evaluate(expression, focus, s)
	}
	return result
}

func (e *evaluator) array(n *arrayConstructor, focus any, s *scope) []any {
	items := make([]any, 0, len(n.items))
	for _, item := range n.items {
		if v := e.evaluate(item, focus, s); is[*arrayConstructor](operandOf(item)) {
			items = e.pushDefined(items, v)
		} else {
			items = e.extend(items, v)
		}
	}
	return items
}

func (e *evaluator) negation(n *negation, operand any) any {
	if operand == undefined {
		return undefined
	}
	number, ok := operand.(float64)
	e.blame(n.at)
	if !ok {
		e.fail("only a number can be negated, not %v", kindOf(operand))
	}
	return -e.finite(number)
}

func (e *evaluator) binary(n *binary, focus any, s *scope) any {
	left := e.evaluate(n.left, focus, s)
	switch n.operator {
	case "and":
		return e.truthy(left) && e.truthy(e.evaluate(n.right, focus, s))
	case "or":
		return e.truthy(left) || e.truthy(e.evaluate(n.right, focus, s))
	}
	right := e.evaluate(n.right, focus, s)
	e.blame(n.at)
	return e.operate(n.operator, left, right)
}

func (e *evaluator) operate(operator string, left, right any) any {
	defined := left != undefined && right != undefined
	switch operator {
	case "&":
		a, b := e.text(left, false), e.text(right, false)
		e.allowText(0, len(a)+len(b))
		return a + b
	case "=", "!=":
		return defined && e.equal(left, right) == (operator == "=")
	case "in":
		return defined && kindOf(left) != arrayKind && slices.ContainsFunc(itemsOf(right), func(item any) bool {
			e.spend(itemCost)
			return left == item // Arrays and objects are not compared by content here.
		})
	case "<", "<=", ">", ">=":
		return e.inequality(operator, left, right)
	}
	a, b := e.operand(operator, "left", left), e.operand(operator, "right", right)
	if !defined {
		return undefined
	}
	switch operator {
	case "+":
		return a + b
	case "-":
		return a - b
	case "*":
		return a * b
	case "/":
		return a / b
	case "%":
		return math.Mod(a, b)
	}
	return e.integers(a, b)
}

func (e *evaluator) inequality(operator string, left, right any) any {
	if left == undefined || right == undefined {
		e.requireComparable(left)
		e.requireComparable(right)
		return undefined
	}
	order := e.compare(left, right)
	a, _ := left.(float64)
	b, _ := right.(float64)
	switch {
	case math.IsNaN(a) || math.IsNaN(b):
		return false
	case order == 0:
		return len(operator) == len("<=")
	}
	return order < 0 == (operator[0] == '<')
}

func (e *evaluator) operand(operator, side string, v any) float64 {
	n, ok := v.(float64)
	if !ok && v != undefined {
		e.fail("the %s side of %q must be a number, not %v", side, operator, kindOf(v))
	}
	if operator == ".." && n != math.Trunc(n) {
		e.fail("the %s side of %q must be a whole number, not %s", side, operator, value.JSON(n))
	}
	return e.finite(n)
}

func (e *evaluator) integers(first, last float64) sequence {
	count := max(toInt(last-first+1), 0)
	e.allowItems(0, count)
	items := make(sequence, count)
	for i := range items {
		items[i] = first + float64(i)
	}
	return items
}
