package javascript

import (
	"slices"
	"strings"

	"github.com/grafana/sobek/token"

	"bgltools/runtime/lang/reading"
	"bgltools/schema/shape"
)

// This file finds the operators and conversions that cannot work on the sure types of their operands.

// checkText notes a value that is made into text, where that says nothing of what it holds. at stands in for an operand without a name.
func (r *reader) checkText(e *expr, at reading.Word, v value) {
	if e.op == opVariable || e.op == opMember {
		at = e.word
	}
	outer, subject := r.typeOf(v), "an object"
	if outer == shape.Array {
		v, subject = r.element(v), "each object of a list"
	}
	of := r.typeOf(v)
	switch {
	case at.Span.End == 0 || e.usage&remarked != 0 || slices.ContainsFunc(v.objects, mayHaveHooks):
	case of == isPromise:
		r.suspectAt(at, reading.WrongType, of, `makes a promise into the text "[object Promise]": "await" it first`)
	case of == shape.Object:
		r.suspectAt(at, reading.WrongType, outer|of, `makes %s into the text "[object Object]": take %s, or use JSON.stringify`, subject, aMemberOf(v.objects[0]))
	}
}

// mayHaveHooks reports whether an object may have functions that the code does not show, such as a toString.
func mayHaveHooks(o *object) bool { return o.computed || !o.isData && o.others != shape.Closed }

func aMemberOf(o *object) string {
	if len(o.fields) == 0 {
		return "one of its members"
	}
	return `a member such as "` + o.fields[0].word.Text + `"`
}

// checkNumber notes an operand of arithmetic, or of an ordering, that is never a number.
func (r *reader) checkNumber(e *expr, v value) {
	if e.op != opVariable && e.op != opMember || e.word.Span.End == 0 {
		return
	}
	switch of := r.typeOf(v); {
	case of == isPromise:
		r.suspectAt(e.word, reading.WrongType, of, `uses a promise as a number: "await" it first`)
	case of == shape.Object && !slices.ContainsFunc(v.objects, mayHaveHooks):
		r.suspectAt(e.word, reading.WrongType, of, "uses an object as a number, which gives NaN: take %s", aMemberOf(v.objects[0]))
	case of == shape.Array:
		r.suspectAt(e.word, reading.WrongType, of, `uses an array as a number: take its "length", or one of its items`)
	}
}

// checkIterated notes a value that is iterated over, and cannot be.
func (r *reader) checkIterated(e *expr, v value) {
	if e.op == opCall {
		e = e.a // A call is marked at its function's name.
	}
	of := r.typeOf(v)
	if of == 0 || of&(shape.String|shape.Array) != 0 || e.word.Span.End == 0 || e.usage&tried != 0 ||
		slices.ContainsFunc(v.objects, mayHaveHooks) {
		return
	}
	advice := map[shape.Kinds]string{
		isPromise:    `: "await" it first`,
		shape.Object: adviceOnList,
	}
	r.suspectAt(e.word, reading.WrongType, of, "fails where it iterates over %s%s", describe(of), advice[of]).Fails = true
}

// checkParsed notes JSON.parse of what is no text.
func (r *reader) checkParsed(call *expr, v value) {
	if of := r.typeOf(v); of != 0 && of&^(shape.Object|shape.Array|isPromise) == 0 && call.usage&tried == 0 {
		r.suspectAt(call.word, reading.WrongType, of, "gives JSON.parse %s, where it takes text: the value needs no parsing", describe(of))
	}
}

// checkIndex notes an index that counts from the end, as in Python.
func (r *reader) checkIndex(e *expr, owner value) {
	if n, isNumber := e.b.constant.(float64); isNumber && n < 0 {
		if of := r.typeOf(owner); of&shape.Object == 0 && (of != 0 || e.usage&optional == 0) {
			r.suspectAt(e.b.word, reading.WrongType, 0, "reads the index %s, which no list has: write .at(%[1]s) to count from the end", e.b.word.Text)
		}
	}
}

// checkIn notes `name in value` for a value whose keys are not what it holds.
func (r *reader) checkIn(e *expr, owner value) {
	switch of := r.typeOf(owner); {
	case of == shape.String:
		r.suspectAt(e.word, reading.WrongType, of, `fails where it uses "in" on a string: use its method "includes"`).Fails = true
	case of == shape.Array && !isIndex(e.word.Text) && !inherits(of, e.word.Text) && r.typeOf(r.element(owner)) == shape.String:
		r.suspectAt(e.word, reading.NeverTrue, of, `looks for %q among the indexes of an array, so the test is never true: use its method "includes"`, e.word.Text)
	}
}

var operatorNames = map[token.Token]string{
	token.EQUAL: "=", token.STRICT_EQUAL: "=", token.NOT_EQUAL: "!=", token.STRICT_NOT_EQUAL: "!=",
	token.LESS: "<", token.LESS_OR_EQUAL: "<=", token.GREATER: ">", token.GREATER_OR_EQUAL: ">=",
}

const typeNames = " undefined object boolean number bigint string symbol function "

// compare evaluates a comparison, and notes one whose outcome is fixed.
func (r *reader) compare(e *expr) value {
	a, b := r.evaluate(e.a), r.evaluate(e.b)
	operator := operatorNames[e.operator]
	r.noteTest(e, e.a, operator, e.b)
	r.noteTest(e, e.b, reading.Mirrored(operator), e.a)
	if operator != "=" && operator != "!=" {
		if r.typeOf(b) == shape.Number {
			r.checkNumber(e.a, a)
		}
		return value{kinds: isBoolean}
	}
	outcome := "never true"
	if operator == "!=" {
		outcome = "always true"
	}
	isStrict := e.operator == token.STRICT_EQUAL || e.operator == token.STRICT_NOT_EQUAL
	isLiteral := func(side *expr) bool { return side.op == opArray || side.op == opObject }
	name, isName := e.b.constant.(string)
	left, right := r.typeOf(a), r.typeOf(b)
	switch {
	case e.a.op == opProbe && isName && !hasMember(typeNames, name):
		r.suspectAt(e.word, reading.NeverTrue, 0, "compares a typeof with %q, so the test is %s: typeof gives only %s; for a list use Array.isArray",
			name, outcome, strings.Join(strings.Fields(typeNames), ", "))
	case isStrict && (isLiteral(e.a) || isLiteral(e.b)):
		r.suspectAt(e.word, reading.NeverTrue, 0, "compares with a new array or object, which equals nothing else, so the test is %s: compare its length or its members", outcome)
	case e.b.op == opVariable && e.b.variable == nil && e.b.word.Text == "NaN":
		r.suspectAt(e.word, reading.NeverTrue, 0, "compares with NaN, which equals nothing, so the test is %s: use Number.isNaN", outcome)
	case left == 0 || right == 0 || a.kinds&b.kinds&(isNull|isUndefined) != 0:
	case left&right != 0:
		r.matched = append(r.matched, e.a, e.b)
	case isStrict:
		r.mismatched = append(r.mismatched, mismatch{e, left, right, outcome})
	}
	return value{kinds: isBoolean}
}

// checkAlternative notes a condition such as `mode === "a" || "b"`.
func (r *reader) checkAlternative(e *expr) {
	text, _ := e.b.constant.(string)
	if text != "" && e.usage&compared != 0 && e.a.op == opCompare && e.a.b.kinds == isString {
		r.suspectAt(e.b.word, reading.NeverTrue, 0, `has %q by itself after "||", so the test is always true: repeat the comparison`, text)
	}
}

// mismatch is a strict comparison of two types that have no value in common.
type mismatch struct {
	*expr
	left, right shape.Kinds
	outcome     string
}

// checkMismatches leaves out those of a value that is compared with its own type too, as in `on === true || on === "true"`.
func (r *reader) checkMismatches() {
	for _, m := range r.mismatched[:min(len(r.mismatched), mostFields)] {
		if !slices.ContainsFunc(r.matched, func(e *expr) bool { return isSamePlace(e, m.a) || isSamePlace(e, m.b) }) {
			r.suspectAt(m.word, reading.NeverTrue, m.left, "compares %s with %s, so the test is %s: convert one of them", describe(m.left), describe(m.right), m.outcome)
		}
	}
}

// isSamePlace reports whether two expressions name the same variable, or the same member of it.
func isSamePlace(a, b *expr) bool {
	return a.op == b.op && (a.op == opVariable && a.variable == b.variable || a.op == opMember && a.word.Text == b.word.Text && isSamePlace(a.a, b.a))
}

// noteTest notes a comparison of a key of the argument with a constant.
func (r *reader) noteTest(comparison, side *expr, operator string, other *expr) {
	if other.constant == nil || other.kinds == isBoolean {
		return
	}
	member := sourceOf(side)
	if member.op == opMember && r.readsArgument(member) && !r.defines(member.word.Text) {
		r.found.Tests = append(r.found.Tests, reading.Test{Word: comparison.word, Key: member.word.Text, Operator: operator, Constant: other.constant})
	}
}

// sourceOf follows a variable that is assigned just once to the expression that gives its value.
func sourceOf(e *expr) *expr {
	const longestChain = 4
	for range longestChain {
		if e.op != opVariable || e.variable == nil || len(e.variable.values) != 1 {
			break
		}
		e = e.variable.values[0]
	}
	return e
}
