package javascript

import (
	"fmt"
	"slices"

	"bgltools/runtime/lang/reading"
	"bgltools/schema/shape"
)

// conclude turns what the last pass found into a reading.
func (r *reader) conclude(result value, settled bool) *reading.Reading {
	found := reading.Unknown()
	shapes := exporter{}
	if settled {
		found.Reads, found.Tests, found.Faults = r.found.Reads, r.found.Tests, r.found.Faults
		r.checkMismatches()
		r.checkPromisesIn(result, reading.Word{}, map[*object]bool{})
		r.confirmSuspects(found)
		found.Calls = r.listCalls(shapes, result)
		slices.SortStableFunc(found.Reads, func(a, b reading.Read) int { return a.Span.Start - b.Span.Start })
		found.Whole = r.argument.escaped || reaches(append(r.consumed, result.objects...), r.argument, map[*object]bool{})
		found.Result, _ = shapes.value(result)
		found.Branches = shapes.branches(result)
	} else {
		clear(r.seen)
	}
	if !r.dynamic {
		r.checkNames(found, settled)
		for _, name := range r.reassigned {
			found.AddFault(reading.Fault{Kind: reading.WrongType, Word: name, Fails: true, Detail: fmt.Sprintf(`fails where it assigns to the constant %q: declare it with "let"`, name.Text)})
		}
	}
	if r.seen != nil {
		r.listNames(found, shapes, settled)
	}
	return found
}

// exporter gives the shapes that objects have as JSON. One that holds itself is unknown there.
type exporter map[*object]*shape.Shape

// value also reports whether JSON may have nothing for v.
func (x exporter) value(v value) (s *shape.Shape, vanishes bool) {
	if v.kinds&isUnknown != 0 {
		return nil, true
	}
	s, vanishes = shape.Of(shape.Kinds(v.kinds&isScalar)), v.kinds&isUndefined != 0
	if v.held != nil && s.Kinds() == shape.String {
		s = x.text(v.held)
	}
	for _, o := range v.objects {
		if o.class == functionClass {
			vanishes = true
		} else {
			s = shape.Join(s, x.object(o))
		}
	}
	return s, vanishes || s == nil
}

func (x exporter) object(o *object) *shape.Shape {
	if s, done := x[o]; done {
		return s
	}
	x[o] = nil
	switch {
	case o.escaped && o.class == arrayClass:
		x[o] = shape.Of(shape.Array)
	case o.escaped || o.class > arrayClass:
	case o.source != nil:
		x[o] = o.source
	case o.class == arrayClass:
		items, vanishes := x.value(o.rest.value)
		if vanishes {
			items = shape.Join(items, shape.Of(shape.Null))
		}
		x[o] = shape.ArrayOf(items)
	default:
		x[o] = x.plain(o)
	}
	return x[o]
}

func (x exporter) plain(o *object) *shape.Shape {
	others := o.others
	if o.computed {
		others = shape.Open
	}
	computed, mayVanish := x.value(o.rest.value)
	fields := make([]shape.Field, len(o.fields))
	for i, f := range o.fields {
		s, vanishes := x.value(f.value)
		fields[i] = shape.Field{Name: f.word.Text, Shape: shape.Join(s, computed), Optional: vanishes || mayVanish || !f.always}
	}
	return shape.ObjectOf(others, fields...)
}

func (x exporter) branches(result value) (branches []reading.Branch) {
	if result.kinds&isUnknown != 0 {
		branches = append(branches, reading.Branch{Open: true})
	}
	if result.kinds&(isNull|isNumber|isBoolean) != 0 {
		branches = append(branches, reading.Branch{})
	}
	for _, o := range result.objects {
		if o.class == arrayClass || o.class == functionClass {
			continue
		}
		branch := reading.BranchOf(x.object(o))
		for i := range branch.Keys {
			if f := o.field(branch.Keys[i].Text); f != nil {
				branch.Keys[i].Word = f.word
			}
		}
		branches = append(branches, branch)
	}
	return branches
}

func (r *reader) listNames(into *reading.Reading, shapes exporter, settled bool) {
	for _, e := range r.words {
		if e.word.Span.End <= e.word.Span.Start {
			continue
		}
		name := reading.Name{Word: e.word, Role: r.roleOf(e)}
		seen, wasSeen := r.seen[e]
		if v := e.variable; v != nil && e.op != opMember && e.op != opMethod {
			name.Declaration = v.word.Span
			seen.value, wasSeen = r.variables[v.index].value, settled && r.hasRun(e.scope.function)
		}
		if wasSeen {
			name.Shape = shapes.shown(seen.value)
			name.Owner = shapes.shown(seen.owner)
		}
		if e.a != nil && e.a.op == opVariable && e.a.variable == nil && name.Role >= reading.Member {
			name.Global = e.a.word.Text
		}
		into.Names = append(into.Names, name)
	}
	into.SortNames()
}

// shown is the shape of a value for an editor. What JSON cannot hold is unknown there.
func (x exporter) shown(v value) *shape.Shape {
	if s, _ := x.value(v); s != shape.Never {
		return s
	}
	return nil
}

func (r *reader) roleOf(e *expr) reading.Role {
	switch e.op {
	case opVariable, opAssign:
		switch {
		case e.variable == nil && isSandboxName(e.word.Text):
			return reading.BuiltIn
		case e.variable != nil && e.variable.isParameter:
			return reading.Parameter
		}
		return reading.Variable
	case opProperty:
		return reading.Property
	case opMethod:
		return reading.Method
	}
	if slices.Contains(r.seen[e].owner.objects, r.argument) {
		return reading.Argument
	}
	return reading.Member
}
