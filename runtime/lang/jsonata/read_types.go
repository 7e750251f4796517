package jsonata

import (
	"fmt"
	"slices"
	"strings"

	"bgltools/runtime/lang/jsonata/picture"
	"bgltools/runtime/lang/reading"
	"bgltools/schema/jsontree"
	"bgltools/schema/shape"
	"bgltools/schema/words"
)

// This file finds the operators and functions that cannot work on the sure types of their operands.

// suspect is a fault that stands unless the expression itself doubts the type on which it rests, as with $type.
type suspect struct {
	reading.Fault
	about shape.Kinds
}

func (r *reader) suspectAt(at reading.Word, kind reading.FaultKind, about shape.Kinds, format string, args ...any) *suspect {
	if len(r.suspects) == mostNames {
		return &suspect{}
	}
	r.suspects = append(r.suspects, suspect{reading.Fault{Kind: kind, Word: at, Detail: fmt.Sprintf(format, args...)}, about})
	return &r.suspects[len(r.suspects)-1]
}

func (r *reader) confirmSuspects() {
	for _, s := range r.suspects {
		if s.about&r.doubted == 0 {
			r.found.AddFault(s.Fault)
		}
	}
}

func (r *reader) written(at span) reading.Word {
	return reading.Word{Text: r.text[at.start:at.end], Span: jsontree.Span{Start: at.start, End: at.end}}
}

// sureKinds returns the types that an outcome has whenever it has a value, or 0 if they are not known.
func (o outcome) sureKinds() shape.Kinds {
	if o.shape == nil {
		return 0
	}
	return o.shape.Kinds()
}

func (r *reader) checkOperands(n *binary, focus, left, right outcome) {
	if r.checkMisreadOperands(n, focus, left, right) {
		return
	}
	switch n.operator {
	case "&":
	case "=", "!=", "in":
		r.noteTest(n)
		r.checkEquality(n, left, right)
	case "<", "<=", ">", ">=":
		r.noteTest(n)
		r.checkOrdering(n, left, right)
	default:
		r.checkArithmetic(n.operator, n.at, left, right)
	}
}

func (r *reader) checkArithmetic(operator string, at span, operands ...outcome) {
	for _, side := range operands {
		of := side.sureKinds()
		if of == 0 || of&shape.Number != 0 {
			continue
		}
		s := r.suspectAt(r.written(at), reading.WrongType, of, "fails at %q, which takes only numbers, and is given %s", operator, of)
		s.Fails = !side.optional
		switch {
		case operator == "+" && of&shape.String != 0:
			s.Detail, s.Rewrite = s.Detail+`: join text with "&", or convert it with $number`, "&"
		case of&shape.String != 0:
			s.Detail += ": convert it with $number"
		case of == shape.Array:
			s.Detail += ": compute for each item as in list.(a * b), or use $sum or $append"
		}
		return
	}
}

func (r *reader) checkOrdering(n *binary, left, right outcome) {
	const ordered = shape.String | shape.Number
	a, b := left.sureKinds(), right.sureKinds()
	if a == 0 || b == 0 || a&b&ordered != 0 {
		return
	}
	s := r.suspectAt(r.written(n.at), reading.WrongType, a, "fails at %q, which compares two numbers or two strings, and is given %s and %s", n.operator, a, b)
	s.Fails = !left.optional && !right.optional
	if a&ordered != 0 && b&ordered != 0 {
		s.Detail += ": convert the string with $number"
	}
}

func (r *reader) checkEquality(n *binary, left, right outcome) {
	a, b := left.sureKinds(), right.sureKinds()
	if n.operator == "in" && b != 0 {
		b = outcome{shape: spreadOut(right.shape)}.sureKinds()
	}
	switch {
	case a == 0 || b == 0:
		return
	case a&b != 0:
		r.matched = append(r.matched, pathText(n.left), pathText(n.right))
		return
	case b == shape.Null && (n.operator == "!=" || !left.optional || words.HasWord(r.text, "$exists")), a == shape.Null:
		return // `a != null` is false for a missing value too, so it serves as a test for one.
	}
	outcome, advice := "never true", "convert one of them"
	if n.operator == "!=" {
		outcome = "true for every value"
	}
	switch {
	case b == shape.Null:
		advice = "a missing value is not null, so test for one with $exists"
	case n.operator != "in" && (a == shape.Array || b == shape.Array):
		advice = `look for an item with "in"`
	}
	at := r.written(n.at)
	detail := fmt.Sprintf("compares %s with %s, so the test is %s: %s", a, b, outcome, advice)
	r.mismatched = append(r.mismatched, mismatch{suspect{reading.Fault{Kind: reading.NeverTrue, Word: at, Detail: detail}, a}, pathText(n.left)})
}

// mismatch is an equality of two types that have no value in common. path is its left side.
type mismatch struct {
	suspect
	path string
}

// checkMismatches leaves out those of a value that is compared with its own type too, as in `on = true or on = "true"`.
func (r *reader) checkMismatches() {
	for _, m := range r.mismatched[:min(len(r.mismatched), mostNames)] {
		if m.path == "" || !slices.Contains(r.matched, m.path) {
			r.suspects = append(r.suspects, m.suspect)
		}
	}
}

// pathText returns a variable or a path of plain names as text, and otherwise "".
func pathText(n node) string {
	switch n := n.(type) {
	case *field:
		return n.name
	case *variable:
		return "$" + n.name
	case *path:
		names := make([]string, len(n.steps))
		for i, step := range n.steps {
			if names[i] = pathText(step.expression); names[i] == "" || step.stages != nil {
				return ""
			}
		}
		return strings.Join(names, ".")
	}
	return ""
}

// noteTest notes a comparison of a key of the document with a constant.
func (r *reader) noteTest(n *binary) {
	note := func(side node, operator string, other node) {
		name, constant := bareField(side), constantOf(other)
		if name == nil || !is[string](constant) && !is[float64](constant) || operator == "in" {
			return
		}
		key := r.word(name.at, name.name)
		if last := len(r.found.Reads) - 1; last >= 0 && r.found.Reads[last].Span == key.Span {
			r.found.Tests = append(r.found.Tests, reading.Test{Word: r.written(n.at), Key: name.name, Operator: operator, Constant: constant})
		}
	}
	note(n.left, n.operator, n.right)
	note(n.right, reading.Mirrored(n.operator), n.left)
}

// checkCall looks at a call of a built-in function. For a callback, given holds what that gives.
func (r *reader) checkCall(n *call, function *builtin, focus outcome, given []outcome) {
	for i, argument := range n.arguments {
		if is[*lambda](argument) {
			given[i] = anything
		}
	}
	if function.name == "$type" {
		r.doubted |= append(given, focus)[0].sureKinds()
	}
	r.checkPicture(n, function.name)
	r.checkArguments(n, function, focus, given)
}

// checkArguments notes an argument on whose type a built-in function always fails.
func (r *reader) checkArguments(n *call, function *builtin, focus outcome, given []outcome) {
	name := r.variableWord(*n.callee.(*variable))
	possible := make([]kinds, len(given))
	for i, argument := range given {
		possible[i] = anyKind
		if of := argument.sureKinds(); of != 0 {
			possible[i] = kinds(of) | undefinedKind // A shape's kinds have the same bits.
		}
	}
	context := kinds(focus.sureKinds())
	if context == 0 || focus.optional || context&arrayKind != 0 {
		context = anyKind
	}
	for i, argument := range given[:min(len(given), len(function.signature))] {
		of, p := argument.sureKinds(), function.signature[i]
		if of == 0 {
			continue
		}
		possible[i] &^= undefinedKind
		isRefused := !function.signature.admits(possible, context)
		possible[i] |= undefinedKind
		items := outcome{shape: spreadOut(argument.shape)}.sureKinds()
		switch {
		case isRefused && p.accepts&kinds(of) == 0:
			r.suspectAt(name, reading.WrongType, of, "fails at %s, whose argument %d must be %s, and is %s%s",
				name.Text, i+1, p.accepts, of, adviceOnArgument(function.name, of, p.accepts)).Fails = !argument.optional
		case p.isArray && items != 0 && p.items&kinds(items) == 0:
			r.suspectAt(name, reading.WrongType, of|items, "fails at %s, which takes a list of %ss, and is given %s in it%s",
				name.Text, strings.Join(p.items.names(), "s or "), items, adviceOnItems(items, p.items))
		case function.name == "$sort" && len(given) == 1 && items == shape.Object:
			r.suspectAt(name, reading.WrongType, of|items, "fails at $sort for several objects, which have no order: write list^(name)")
		case function.name == "$count" && of == shape.String && !argument.optional:
			r.suspectAt(name, reading.WrongType, of, "counts a string, which always gives 1: $length gives its length")
		default:
			continue
		}
		return
	}
}

// admits reports whether arguments of some of these kinds may fit.
func (s signature) admits(arguments []kinds, context kinds) bool {
	if len(s) == 0 {
		return len(arguments) == 0
	}
	p := s[0]
	if p.repeats || len(arguments) > 0 && p.accepts&arguments[0] != 0 && s[1:].admits(arguments[1:], context) {
		return true
	}
	return p.optional && (!p.fromContext || p.accepts&context != 0) && s[1:].admits(arguments, context)
}

func adviceOnArgument(function string, given shape.Kinds, wanted kinds) string {
	switch {
	case wanted&^undefinedKind == functionKind:
		return ": write one, as in function($item) { $item.price > 1 }"
	case function == "$length" && given == shape.Array:
		return ": $count gives the length of a list"
	case function == "$contains" && given == shape.Array:
		return `: look for an item with "in"`
	case given == shape.Array:
		return ": apply it to each item, as in list." + function + "($)"
	case given == shape.Object:
		return ": take one of its members"
	}
	return ": convert it with $string or $number"
}

func adviceOnItems(given shape.Kinds, wanted kinds) string {
	switch {
	case given == shape.Object:
		return ": take a member of each, as in list.name"
	case wanted == numberKind:
		return ": convert each, as in list.$number($)"
	case wanted == stringKind:
		return ": convert each, as in list.$string($)"
	}
	return ""
}

// pictureArguments tells which argument of a function is the picture of a date.
var pictureArguments = map[string]int{"$now": 0, "$fromMillis": 1, "$toMillis": 1}

// checkPicture notes the picture of a date that is written for another language.
func (r *reader) checkPicture(n *call, function string) {
	i, takesOne := pictureArguments[function]
	if !takesOne || i >= len(n.arguments) {
		return
	}
	layout, _ := constantOf(n.arguments[i]).(string)
	if layout == "" {
		return
	}
	const example = `each part goes in brackets, as in "[Y0001]-[M01]-[D01] [H01]:[m01]"`
	at := r.written(n.arguments[i].(*literal).at)
	if _, err := picture.ParseTime(layout); err != nil {
		r.suspectAt(at, reading.Misread, 0, "fails at this picture: %v; %s", err, example)
	} else if !strings.Contains(layout, "[") {
		r.suspectAt(at, reading.Misread, 0, "has a picture with no marker, so it is taken as plain text: %s", example)
	}
}
