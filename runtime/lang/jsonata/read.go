package jsonata

import (
	"slices"

	"bgltools/runtime/lang/reading"
	"bgltools/schema/jsontree"
	"bgltools/schema/shape"
)

// After this many expressions, the rest of a reading is unknown.
const mostRead = 100_000

// Only this many doubtful names are looked into.
const mostNames = 200

// Read tells what the expression does with a document of some shape, without evaluating it.
func (x *Expression) Read(document *shape.Shape) *reading.Reading { return x.read(document, false) }

// Inspect is Read, with the reading's Names filled in.
func (x *Expression) Inspect(document *shape.Shape) *reading.Reading { return x.read(document, true) }

func (x *Expression) read(document *shape.Shape, inspect bool) *reading.Reading {
	r := &reader{text: x.text, inspect: inspect, rebound: map[string]bool{}}
	r.whole(x.root, document)
	if len(r.rebound) > 0 {
		r = &reader{text: x.text, inspect: inspect, rebound: map[string]bool{}, unstable: r.rebound}
		r.whole(x.root, document)
	}
	if r.steps > mostRead {
		return reading.Unknown()
	}
	r.checkUnresolved()
	r.checkOuterNames()
	r.checkLacks()
	r.checkMismatches()
	r.confirmSuspects()
	r.found.SortNames()
	return &r.found
}

// reader evaluates an expression on shapes.
type reader struct {
	text     string
	inspect  bool
	found    reading.Reading
	document outcome
	steps    int
	// guards counts the tests around the expression that is being read.
	guards int
	// unresolved are the variables that were not bound when they were read. A function may see a later binding.
	unresolved []reference
	// rebound collects the names that may change their meaning, and unstable holds those of an earlier try.
	rebound, unstable map[string]bool
	usesEval          bool

	// asked is the condition that is being read. nesting counts the paths around the expression, and around holds their items.
	asked   node
	nesting int
	around  []*shape.Shape
	// skipped is a name with a hyphen, whose later parts are no names of their own.
	skipped span

	// These become faults only once all of the expression is read.
	suspects, lacks []suspect
	mismatched      []mismatch
	// outerNames pairs a name as it is written with the name alone.
	outerNames [][2]reading.Word
	// doubted are the sure types that the expression asks about, and matched the paths that are compared with their own type.
	doubted shape.Kinds
	matched []string
	// misread are the document's names that were found to be looked up on items.
	misread []string
	// askedNames are the missing members that a condition asks for.
	askedNames []string
}

// outcome is all that an expression may give.
type outcome struct {
	shape *shape.Shape
	// optional is set if it may give nothing.
	optional bool
	// isDocument is set if it is the whole document, and nothing else.
	isDocument bool
	// branches, if not nil, are the objects among it.
	branches []reading.Branch
}

var (
	anything = outcome{optional: true}
	noMatch  = outcome{shape: shape.Never, optional: true}
)

func anyOf(a, b outcome) outcome {
	const mostBranches = 64
	joined := outcome{shape: shape.Join(a.shape, b.shape), optional: a.optional || b.optional}
	if branches := append(slices.Clip(a.objects()), b.objects()...); len(branches) <= mostBranches {
		joined.branches = branches
	}
	return joined
}

func (o outcome) objects() []reading.Branch {
	if o.branches == nil && o.shape.May(shape.Object) {
		return []reading.Branch{reading.BranchOf(o.shape)}
	}
	return o.branches
}

func (r *reader) whole(root node, document *shape.Shape) {
	r.document = outcome{shape: document, isDocument: true}
	result := r.value(root, r.document, &frame{})
	r.found.Result, r.found.Branches = result.shape, result.objects()
}

// value reads an expression whose value is used as a whole.
func (r *reader) value(n node, focus outcome, in *frame) outcome {
	result := r.read(n, focus, in)
	r.found.Whole, result.isDocument = r.found.Whole || result.isDocument, false
	return result
}

func (r *reader) test(n node, focus outcome, in *frame) {
	outer := r.asked
	r.guards, r.asked = r.guards+1, n
	r.value(n, focus, in)
	r.guards, r.asked = r.guards-1, outer
}

func (r *reader) read(n node, focus outcome, in *frame) outcome {
	r.steps++
	if r.steps > mostRead {
		return anything
	}
	switch n := n.(type) {
	case *literal:
		return outcome{shape: shapeOfConstant(n.value)}
	case *field:
		return r.field(n, place{start: -1}, focus, in)
	case *variable:
		return r.variable(n, focus, in, false)
	case *path:
		return r.path(n, focus, in)
	case *selection:
		return r.selection(n, focus, in)
	case *negation:
		operand := r.value(n.operand, focus, in)
		r.checkArithmetic("-", n.at, operand)
		return outcome{shape: shape.Of(shape.Number), optional: operand.optional}
	case *binary:
		return r.binary(n, focus, in)
	case *condition:
		r.test(n.test, focus, in)
		if n.otherwise == nil {
			return anyOf(r.value(n.then, focus, in), noMatch)
		}
		return anyOf(r.value(n.then, focus, in), r.value(n.otherwise, focus, in))
	case *assignment:
		earlier := len(r.unresolved)
		result := r.value(n.value, focus, in)
		r.bind(in, variable{n.at, n.name}, result, reading.Variable)
		for i := earlier; i < len(r.unresolved) && !is[*lambda](n.value); i++ {
			r.unresolved[i].within = append(r.unresolved[i].within, "$"+n.name)
		}
		return result
	case *block:
		result, inner := noMatch, &frame{outer: in}
		for _, expression := range n.body {
			result = r.value(expression, focus, inner)
		}
		return result
	case *arrayConstructor:
		return r.array(n, focus, in)
	case *objectConstructor:
		return r.object(n, focus, in)
	case *call:
		return r.call(n, focus, in)
	case *chain:
		r.value(n.left, focus, in)
		r.callee(n.right, focus, in)
	case *lambda:
		r.lambda(n, focus, in)
	case *transform:
		for _, part := range [...]node{n.location, n.update, n.remove} {
			if part != nil {
				r.value(part, anything, in)
			}
		}
	case *parent:
		r.found.Whole = true
	default: // * and **
		r.found.Whole = r.found.Whole || focus.isDocument
	}
	return anything
}

func shapeOfConstant(constant any) *shape.Shape {
	if kind := kindOf(constant); kind != functionKind { // A regular expression is a function.
		return shape.Of(shape.Kinds(kind))
	}
	return nil
}

func (r *reader) binary(n *binary, focus outcome, in *frame) outcome {
	if n.operator == "and" || n.operator == "or" {
		r.test(n.left, focus, in)
		r.test(n.right, focus, in)
		if text, isText := constantOf(n.right).(string); isText && text != "" {
			r.suspectAt(r.written(n.at), reading.NeverTrue, 0, `has the text %q after %q, where it always counts as true: compare each value, or write name in ["a", "b"]`, text, n.operator)
		}
		return outcome{shape: shape.Of(shape.Boolean)}
	}
	left, right := r.value(n.left, focus, in), r.value(n.right, focus, in)
	r.checkOperands(n, focus, left, right)
	optional := left.optional || right.optional
	switch n.operator {
	case "&":
		return outcome{shape: shape.Of(shape.String)}
	case "=", "!=", "in":
		return outcome{shape: shape.Of(shape.Boolean)}
	case "<", "<=", ">", ">=":
		return outcome{shape: shape.Of(shape.Boolean), optional: optional}
	case "..":
		return someOf(shape.Of(shape.Number))
	}
	return outcome{shape: shape.Of(shape.Number), optional: optional}
}

func (r *reader) array(n *arrayConstructor, focus outcome, in *frame) outcome {
	items := shape.Never
	for _, item := range n.items {
		if s := r.value(item, focus, in).shape; is[*arrayConstructor](operandOf(item)) {
			items = shape.Join(items, s)
		} else {
			items = shape.Join(items, spreadOut(s))
		}
	}
	return outcome{shape: shape.ArrayOf(items)}
}

func (r *reader) object(n *objectConstructor, focus outcome, in *frame) outcome {
	if focus.shape.May(shape.Array) {
		focus = focus.regrouped() // The items are grouped.
	}
	var branch reading.Branch
	var fields []shape.Field
	for _, pair := range n.pairs {
		r.checkKey(pair, focus)
		r.value(pair.key, focus, in)
		member := r.value(pair.value, focus, in)
		name, isWritten := constantOf(pair.key).(string)
		const mostKeys = 256
		if !isWritten || len(fields) == mostKeys || slices.ContainsFunc(fields, func(f shape.Field) bool { return f.Name == name }) {
			branch.Open = true
			continue
		}
		key := r.word(pair.at, name)
		r.name(reading.Name{Word: key, Role: reading.Property, Shape: member.shape})
		fields = append(fields, shape.Field{Name: name, Shape: member.shape, Optional: member.optional})
		branch.Keys = append(branch.Keys, reading.KeyOf(key, member.shape, member.optional))
	}
	others := shape.Closed
	if branch.Open {
		others = shape.Open
	}
	return outcome{shape: shape.ObjectOf(others, fields...), branches: []reading.Branch{branch}}
}

// word returns a name that is written from the start of at, perhaps in quotes.
func (r *reader) word(at span, name string) reading.Word {
	if first := r.text[at.start]; first == '`' || first == '"' || first == '\'' {
		at.start++
	}
	return reading.Word{Text: name, Span: jsontree.Span{Start: at.start, End: min(at.start+len(name), len(r.text))}}
}

func (r *reader) name(name reading.Name) {
	if r.inspect {
		r.found.Names = append(r.found.Names, name)
	}
}
