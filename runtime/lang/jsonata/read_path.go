package jsonata

import (
	"bgltools/runtime/lang/reading"
	"bgltools/schema/shape"
)

const notArray = shape.Scalars | shape.Object

// spreadOut returns the items of the arrays among s, and its other values.
func spreadOut(s *shape.Shape) *shape.Shape { return shape.Join(s.Only(notArray), s.Items()) }

// leaves returns the values other than arrays that s is, or holds within arrays.
func leaves(s *shape.Shape) *shape.Shape {
	for s != nil && s.May(shape.Array) {
		s = spreadOut(s)
	}
	return s
}

// someOf returns what any number of values of s may become, as sequences are flattened and unwrapped.
func someOf(s *shape.Shape) outcome {
	leaf := leaves(s)
	switch {
	case leaf == shape.Never && !s.May(shape.Array):
		return noMatch
	case s.Items().May(shape.Array):
		return outcome{shape: shape.Join(leaf, shape.Of(shape.Array)), optional: true}
	}
	return outcome{shape: shape.Join(leaf, shape.ArrayOf(leaf)), optional: true}
}

// regrouped is someOf for an outcome, which keeps its branches unless arrays may add to them.
func (o outcome) regrouped() outcome {
	if o.shape.May(shape.Array) {
		o.branches = nil
	}
	o.shape, o.optional = someOf(o.shape).shape, true
	return o
}

// itemOf returns the context in which a step or a predicate sees the items of a value.
func itemOf(from outcome) outcome {
	if !from.shape.May(shape.Array) {
		return outcome{shape: from.shape, isDocument: from.isDocument}
	}
	item := spreadOut(from.shape)
	if item.May(shape.Array) {
		item = someOf(item).shape
	}
	return outcome{shape: item, isDocument: from.isDocument}
}

func (r *reader) field(n *field, at place, focus outcome, in *frame) outcome {
	if r.skipped.start < n.at.start && n.at.start < r.skipped.end {
		return anything
	}
	owner, word := leaves(focus.shape), r.word(n.at, n.name)
	member, listed := owner.Field(n.name)
	if whole, isUnquoted := r.checkUnquoted(n, owner); isUnquoted {
		word, member, listed = whole, shape.Field{Optional: true}, true
	}
	role := reading.Member
	switch {
	case n.name == "undefined" && !listed: // JSONata has no such constant, so authors read a field that is not there.
		role = reading.BuiltIn
	case focus.isDocument:
		role = reading.Argument
		r.found.Reads = append(r.found.Reads, reading.Read{Word: word, Certain: true, Guarded: r.guards > 0, Next: at.next})
	}
	if !listed && role != reading.BuiltIn {
		r.checkField(word, at, focus, in)
	}
	r.name(reading.Name{Word: word, Role: role, Shape: member.Shape, Owner: owner})
	if focus.shape.May(shape.Array) {
		return someOf(member.Shape)
	}
	return outcome{shape: member.Shape, optional: member.Optional || focus.optional || owner.May(shape.Scalars)}
}

func (r *reader) path(p *path, focus outcome, in *frame) outcome {
	// several is set once more than one item may have been reached.
	reached, several, optional := focus, false, focus.optional
	outer := len(r.around)
	r.nesting++
	defer func() { r.nesting, r.around = r.nesting-1, r.around[:outer] }()
	for i, step := range p.steps {
		if step.binds {
			in, several = &frame{outer: in}, true
		}
		if step.order != nil {
			for _, term := range step.order {
				r.checkQuotedName(term.key, "the key of a sort", "^(name)")
				r.value(term.key, itemOf(reached), in)
			}
			several = true
		} else {
			start := operandOf(step.expression)
			switch {
			case !reached.shape.May(shape.Array), i == 0 && (is[*variable](start) || is[*arrayConstructor](start)):
				reached.optional = i == 0 && reached.optional
			case reached.isDocument: // A document that is an array may count as one item.
				reached, several = reached.regrouped(), true
			default:
				reached, several = itemOf(reached), true
			}
			reads := len(r.found.Reads)
			r.around = append(r.around, reached.shape)
			reached = r.step(p, i, reached, in)
			if is[*field](step.expression) && len(r.found.Reads) > reads && i < len(p.steps)-1 {
				r.found.Reads[reads].Entered = true
			}
			optional = optional || reached.optional
		}
		if step.stages != nil {
			reached, several, optional = r.filter(step.stages, reached, in), several || reached.shape.May(shape.Array), true
		}
	}
	if several || p.keepArray || reached.shape.May(shape.Array) && !endsWithField(p) {
		r.found.Whole = r.found.Whole || reached.isDocument
		reached, optional = reached.regrouped(), true
	}
	if is[*arrayConstructor](p.steps[0].expression) {
		reached.shape = shape.Join(reached.shape, shape.ArrayOf(shape.Never)) // [none].name stays an array.
	}
	reached.optional = optional
	if p.group != nil {
		return r.object(p.group, reached, in)
	}
	return reached
}

// endsWithField reports whether a path's one match is given as it is, even if that is an array of one item.
func endsWithField(p *path) bool { return is[*field](p.last().expression) }

func (r *reader) step(p *path, i int, context outcome, in *frame) outcome {
	st := p.steps[i]
	var match outcome
	if name, isField := st.expression.(*field); isField {
		r.steps++
		match = r.field(name, r.placeIn(p, i), context, in)
	} else {
		match = r.read(st.expression, context, in)
	}
	if i > 0 && is[*arrayConstructor](operandOf(st.expression)) {
		match = anything // It gives rows, which are not flattened.
	}
	if st.position != "" {
		r.bind(in, variable{name: st.position}, outcome{shape: shape.Of(shape.Number)}, reading.Variable)
	}
	if st.focus == "" {
		return match
	}
	r.found.Whole = r.found.Whole || match.isDocument
	r.bind(in, variable{name: st.focus}, itemOf(outcome{shape: match.shape}), reading.Variable)
	context.optional = true
	return context
}

func (r *reader) filter(stages []stage, from outcome, in *frame) outcome {
	for _, stage := range stages {
		if stage.predicate == nil {
			r.bind(in, variable{name: stage.position}, outcome{shape: shape.Of(shape.Number)}, reading.Variable)
		} else {
			r.checkQuotedName(stage.predicate, "a filter", ".name for a member")
			r.test(stage.predicate, itemOf(from), in)
		}
	}
	if from.shape.May(shape.Array) {
		return from.regrouped()
	}
	from.optional = true
	return from
}

func (r *reader) selection(n *selection, focus outcome, in *frame) outcome {
	result := r.read(n.operand, focus, in)
	if n.predicates != nil {
		result = r.filter(n.predicates, result, in)
	}
	if n.group != nil {
		result.optional = true
		return r.object(n.group, result, in)
	}
	if n.keepArray {
		return result.regrouped()
	}
	return result
}
