package jsonata

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"bgltools/runtime/lang/reading"
	"bgltools/schema/lists"
	"bgltools/schema/shape"
	"bgltools/schema/words"
)

// frame holds the variables of a block, a function or a path while an expression is read.
type frame struct {
	outer *frame
	bound []*bound
}

type bound struct {
	word reading.Word
	role reading.Role
	outcome
	used bool
}

func (f *frame) find(name string) *bound {
	for ; f != nil; f = f.outer {
		for _, b := range slices.Backward(f.bound) {
			if b.word.Text[1:] == name {
				return b
			}
		}
	}
	return nil
}

type reference struct {
	word     reading.Word
	in       *frame
	isCalled bool
	// isMember is set if the context has a member of that name, without the "$".
	isMember bool
	// isNested is set where the context is not the document.
	isNested bool
	// within are the variables whose values it is part of.
	within []string
}

func (r *reader) variableWord(v variable) reading.Word {
	if v.at == (span{}) {
		return reading.Word{Text: "$" + v.name}
	}
	return r.word(v.at, "$"+v.name)
}

func (r *reader) bind(in *frame, v variable, to outcome, role reading.Role) {
	r.steps += len(in.bound) / 8
	if in.find(v.name) != nil && role != reading.Parameter || library()[v.name] != nil || v.name == "" || v.name == "$" {
		r.rebound[v.name] = true
	}
	b := &bound{word: r.variableWord(v), role: role, outcome: outcome{shape: to.shape, optional: true, branches: to.branches}}
	in.bound = append(in.bound, b)
	if v.at != (span{}) {
		r.name(reading.Name{Word: b.word, Role: role, Shape: to.shape, Declaration: b.word.Span})
	}
}

func (r *reader) variable(v *variable, focus outcome, in *frame, isCalled bool) outcome {
	switch {
	case v.name == "":
		return focus
	case v.name == "$" && !r.unstable[v.name]:
		return r.document
	}
	word, b := r.variableWord(*v), in.find(v.name)
	switch {
	case b != nil:
		b.used = true
		result := b.outcome
		if r.unstable[v.name] {
			result = anything
		}
		r.name(reading.Name{Word: word, Role: b.role, Shape: result.shape, Declaration: b.word.Span})
		return result
	case library()[v.name] != nil:
		r.name(reading.Name{Word: word, Role: reading.BuiltIn})
		// Wherever it is called, such a function may be given the context, or read the document.
		r.usesEval = r.usesEval || v.name == "eval"
		r.found.Whole = r.found.Whole || !isCalled && focus.isDocument || v.name == "eval"
	default:
		r.name(reading.Name{Word: word, Role: reading.Variable})
		ref := reference{word: word, in: in, isCalled: isCalled, isNested: !focus.isDocument}
		ref.isMember = ref.isNested && leaves(focus.shape).Lists(v.name)
		r.unresolved = append(r.unresolved, ref)
	}
	return anything
}

func (r *reader) checkUnresolved() {
	missing := slices.DeleteFunc(r.unresolved, func(ref reference) bool {
		later := ref.in.find(ref.word.Text[1:])
		if later != nil {
			later.used = true
		}
		return later != nil || ref.word.Text == "$$"
	})
	for _, ref := range missing[:min(len(missing), mostNames)] {
		var names []string
		for f := ref.in; f != nil; f = f.outer {
			for _, b := range f.bound {
				if !slices.Contains(ref.within, b.word.Text) {
					names = append(names, b.word.Text)
				}
			}
		}
		fault := reading.Fault{Kind: reading.UnknownName, Word: ref.word, Fails: ref.isCalled}
		if name := ref.word.Text[1:]; ref.isMember && !ref.isCalled {
			fault.Near = name
		} else if r.document.shape.Lists(name) && !ref.isCalled && ref.isNested {
			r.reportOuterName(ref.word, reading.Word{Text: name})
			continue
		} else if near, found := words.Near(ref.word.Text, names); found && len(near) > len("$i") {
			if b := ref.in.find(near[1:]); !b.used && b.word.Span.End > 0 {
				fault.Unused = &b.word
			}
			fault.Near = near
		} else if near, found := words.Near(ref.word.Text, Functions()); found && (ref.isCalled || words.IsMistyped(ref.word.Text, near)) {
			fault.Near = near
		}
		if fault.Near != "" || !r.usesEval {
			r.found.AddFault(fault)
		}
	}
}

// Functions lists the names of the built-in functions, each with its "$", in order.
func Functions() []string {
	return lists.Map(slices.Sorted(maps.Keys(library())), func(name string) string { return "$" + name })
}

// lambda reads a function's body, with the given first parameters and any others unknown.
func (r *reader) lambda(n *lambda, focus outcome, in *frame, given ...outcome) outcome {
	inner := &frame{outer: in}
	for i, parameter := range n.parameters {
		argument := anything
		if i < len(given) && n.signature == nil {
			argument = given[i]
		}
		r.bind(inner, parameter, argument, reading.Parameter)
	}
	r.found.Whole = r.found.Whole || n.signature != nil && focus.isDocument
	return r.value(n.body, focus, inner)
}

// callee reads what is called, and returns the built-in function that it surely is, or nil.
func (r *reader) callee(n node, focus outcome, in *frame) *builtin {
	v, isVariable := n.(*variable)
	if !isVariable {
		if name := bareField(n); name == nil || !r.checkCalledField(name) {
			r.value(n, focus, in)
		}
		return nil
	}
	r.variable(v, focus, in, true)
	if in.find(v.name) != nil || r.unstable[v.name] {
		return nil
	}
	return library()[v.name]
}

func (r *reader) call(n *call, focus outcome, in *frame) outcome {
	function := r.callee(n.callee, focus, in)
	name := ""
	if function != nil {
		name = function.name
		r.checkCount(n, function)
		r.found.Whole = r.found.Whole || focus.isDocument && function.mayTakeContext(len(n.arguments))
	}
	given := make([]outcome, len(n.arguments), len(n.arguments)+2)
	for i, argument := range n.arguments {
		result := anything
		switch callback, isLambda := argument.(*lambda); {
		case argument == nil:
		case isLambda && i == 1 && (name == "$map" || name == "$filter" || name == "$single"):
			result = r.lambda(callback, focus, in, itemOf(given[0]), outcome{shape: shape.Of(shape.Number)})
		case name == "$exists" || name == "$boolean" || name == "$not":
			r.test(argument, focus, in)
		default:
			result = r.value(argument, focus, in)
		}
		given[i] = result
	}
	if n.partial {
		return anything
	}
	result := resultOf(name, append(given, anything, anything))
	if function != nil {
		r.checkCall(n, function, focus, given)
	}
	return result
}

func (b *builtin) mayTakeContext(arguments int) bool {
	return len(b.signature) > 0 && b.signature[0].fromContext && arguments < len(b.signature) &&
		(arguments < b.arity() || b.signature[0].accepts&objectKind != 0 && arguments == 0 || b.name == "$sift")
}

func (r *reader) checkCount(n *call, function *builtin) {
	least, most, repeats := 0, len(function.signature), false
	for _, p := range function.signature {
		repeats = repeats || p.repeats
		if !p.optional {
			least++
		}
	}
	given := len(n.arguments)
	if given >= least && (given <= most || repeats) {
		return
	}
	takes := "at least " + words.Count(least, "argument")
	if given > most {
		takes = "at most " + words.Count(most, "argument")
	}
	r.found.AddFault(reading.Fault{
		Kind: reading.ArgumentCount, Word: r.variableWord(*n.callee.(*variable)), Fails: true,
		Detail: fmt.Sprintf("takes %s, and is given %d", takes, given),
	})
}

// resultOf returns what a built-in function gives. For a callback, second is what that gives.
func resultOf(function string, given []outcome) outcome {
	first, second := given[0], given[1]
	switch strings.TrimPrefix(function, "$") {
	case "string", "substring", "substringBefore", "substringAfter", "uppercase", "lowercase", "trim", "pad", "join", "replace",
		"base64encode", "base64decode", "encodeUrl", "encodeUrlComponent", "decodeUrl", "decodeUrlComponent",
		"formatNumber", "formatBase", "formatInteger", "type", "now", "fromMillis":
		return outcome{shape: shape.Of(shape.String), optional: true}
	case "length", "number", "abs", "floor", "ceil", "round", "power", "sqrt", "random", "parseInteger", "sum", "max", "min", "average", "millis", "toMillis":
		return outcome{shape: shape.Of(shape.Number), optional: true}
	case "count":
		return outcome{shape: shape.Of(shape.Number)}
	case "exists":
		return outcome{shape: shape.Of(shape.Boolean)}
	case "contains", "boolean", "not":
		return outcome{shape: shape.Of(shape.Boolean), optional: true}
	case "split":
		return outcome{shape: shape.ArrayOf(shape.Of(shape.String)), optional: true}
	case "keys":
		return someOf(shape.Of(shape.String))
	case "append":
		return someOf(shape.Join(first.shape, second.shape))
	case "sort", "reverse", "shuffle", "distinct", "filter", "single":
		return someOf(first.shape)
	case "map":
		return someOf(shape.ArrayOf(second.shape))
	case "error", "assert":
		return noMatch
	}
	return anything
}
