package javascript

import "bgltools/runtime/lang/reading"

// Calls reports whether a call by that function name, as Read takes it, goes to the top-level function called name.
func (p *Program) Calls(function, name string) bool {
	if !p.Parsed() {
		return false
	}
	called := p.functionIn(p.entry(function))
	return called != nil && called == p.functionIn(p.scopes.find(p.scopes.root, name))
}

// ReturnedKeys lists the keys of the object literals that the called function returns. It is certain if the function
// gives no other objects and no code sees these, so that changing a key changes nothing else.
func (p *Program) ReturnedKeys(function string) (keys []reading.Word, isCertain bool) {
	if !p.Parsed() || p.dynamic {
		return nil, false
	}
	called := p.functionIn(p.entry(function))
	if called == nil || called.opaque || p.isCalledByCode(called) {
		return nil, false
	}
	isCertain = true
	for _, e := range called.body {
		if e.op == opReturn {
			isCertain = p.collectKeys(e.a, &keys) && isCertain
		}
	}
	return keys, isCertain
}

func (p *Program) collectKeys(e *expr, keys *[]reading.Word) (isCertain bool) {
	switch e.op {
	case opConstant:
		return e.kinds&isUnknown == 0
	case opSequence:
		return p.collectKeys(e.list[len(e.list)-1], keys)
	case opEither:
		first, second := p.collectKeys(e.a, keys), p.collectKeys(e.b, keys)
		return first && second
	case opVariable:
		value := p.onlyValue(e.variable)
		return value != nil && value.op == opObject && e.variable.uses == 1 && p.collectKeys(value, keys)
	case opObject:
		isCertain = true
		for _, part := range e.list {
			if part.op == opProperty && !isHook(part.word.Text, unknown) {
				*keys = append(*keys, part.word)
			} else {
				isCertain = false
			}
		}
	}
	return isCertain
}

// functionIn returns the one function that a top-level variable ever holds, or nil.
func (p *Program) functionIn(v *variable) *function {
	const longestChain = 4
	e := p.onlyValue(v)
	for range longestChain {
		switch {
		case e == nil:
			return nil
		case e.op == opFunction:
			return e.function
		case e.op == opAssign, e.op == opEither && e.b.op == opConstant: // A named function expression, or a var.
			e = e.a
		case e.op == opVariable:
			e = p.onlyValue(e.variable)
		case e.op == opCall && e.a.op == opVariable && e.a.variable == nil && e.a.word.Text == "__name" && len(e.list) > 0:
			e = e.list[0]
		default:
			return nil
		}
	}
	return nil
}

// onlyValue returns what is assigned to a variable, if just one place does that.
func (p *Program) onlyValue(v *variable) (value *expr) {
	if v == nil || v.isParameter {
		return nil
	}
	assignments := p.words
	if v.word.Text == "" {
		assignments = p.main.body // That of a default export has no name.
	}
	for _, e := range assignments {
		if e.op == opAssign && e.variable == v {
			if value != nil {
				return nil
			}
			value = e.a
		}
	}
	return value
}

// isCalledByCode reports whether the code names a function other than to export it as the default.
func (p *Program) isCalledByCode(f *function) bool {
	exported := p.onlyValue(p.leading)
	for _, v := range p.variables {
		if !v.used || v.scope == nil || v.scope.function != p.main || p.functionIn(v) != f {
			continue
		}
		if isOnlyExported := p.isModule && exported != nil && exported.op == opVariable && exported.variable == v && v.uses == 1; !isOnlyExported {
			return true
		}
	}
	return false
}
