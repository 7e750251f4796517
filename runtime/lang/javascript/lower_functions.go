package javascript

import (
	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/token"

	"bgltools/runtime/lang/reading"
)

func (l *lowering) functionLiteral(literal *ast.FunctionLiteral) *expr {
	f := l.newFunction()
	f.isAsync, f.opaque = literal.Async, literal.Generator
	return l.functionBody(f, literal.ParameterList, literal.Body)
}

// functionExpression also lets a function call itself by its own name.
func (l *lowering) functionExpression(literal *ast.FunctionLiteral) *expr {
	if literal.Name == nil {
		return l.functionLiteral(literal)
	}
	l.open()
	defer l.close()
	return l.bind(literal.Name, l.functionLiteral(literal), binder{in: l.scope})
}

func (l *lowering) arrow(literal *ast.ArrowFunctionLiteral) *expr {
	f := l.newFunction()
	f.isAsync, f.isArrow = literal.Async, true
	return l.functionBody(f, literal.ParameterList, literal.Body)
}

func (l *lowering) functionBody(f *function, parameters *ast.ParameterList, body ast.ConciseBody) *expr {
	around := l.attempt
	l.function, l.attempt = f, nil
	l.open()
	l.scope.holdsVars = true
	if parameters != nil {
		for _, binding := range parameters.List {
			f.parameters = append(f.parameters, l.parameter(binding.Target, binding.Initializer))
		}
		if parameters.Rest != nil {
			f.rest = l.parameter(parameters.Rest, nil)
		}
	}
	switch body := body.(type) {
	case *ast.ExpressionBody:
		l.returns(l.expression(body.Expression))
	case *ast.BlockStatement:
		if l.statements(body.List); !leaves(body) {
			l.returns(constant(isUndefined))
		}
	}
	l.close()
	l.function, l.attempt = f.outer, around
	return l.add(expr{op: opFunction, function: f})
}

// parameter returns the temporary that takes an argument.
func (l *lowering) parameter(target, fallback ast.Expression) *variable {
	v := l.temporary()
	l.emit(l.bind(target, l.withDefault(l.add(expr{op: opVariable, variable: v}), fallback), binder{in: l.scope, isParameter: true}))
	return v
}

// class lowers the code in a class. What its instances hold is not followed.
func (l *lowering) class(class *ast.ClassLiteral) *expr {
	l.open()
	defer l.close()
	parts := []*expr{l.expression(class.SuperClass)}
	if class.Name != nil {
		parts = append(parts, l.bind(class.Name, constant(isUnknown), binder{in: l.scope}))
	}
	for _, element := range class.Body {
		switch e := element.(type) {
		case *ast.MethodDefinition:
			parts = append(parts, l.classKey(e.Key), l.functionLiteral(e.Body))
		case *ast.FieldDefinition:
			parts = append(parts, l.classKey(e.Key), l.functionBody(l.newFunction(), nil, &ast.ExpressionBody{Expression: e.Initializer}))
		case *ast.ClassStaticBlock:
			parts = append(parts, l.functionBody(l.newFunction(), nil, e.Block))
		}
	}
	return l.opaque(parts...)
}

func (l *lowering) classKey(key ast.Expression) *expr {
	if name, ok := l.key(key); ok {
		l.named(expr{op: opProperty, word: name})
	}
	return l.expression(key)
}

// binder says how a pattern's names are bound. The zero binder assigns to them.
type binder struct {
	// in is the scope that they are declared in.
	in          *scope
	isParameter bool
}

// bind stores a value in a name, a member or a pattern, and gives the value.
func (l *lowering) bind(target ast.Expression, value *expr, how binder) *expr {
	l.descend()
	defer func() { l.depth-- }()
	switch t := target.(type) {
	case *ast.Identifier:
		return l.bindName(l.identifier(t), value, how)
	case *ast.AssignExpression:
		return l.bind(t.Left, l.withDefault(value, t.Right), how)
	case *ast.DotExpression:
		return l.named(expr{op: opSetMember, a: used(l.expression(t.Left), entered), word: l.identifier(&t.Identifier), b: value})
	case *ast.BracketExpression:
		owner := used(l.expression(t.Left), entered)
		if name, ok := l.key(t.Member); ok {
			return l.named(expr{op: opSetMember, a: owner, word: name, b: value})
		}
		return l.add(expr{op: opSetIndex, a: owner, b: value, list: []*expr{l.expression(t.Member)}})
	case *ast.ObjectPattern:
		return l.unpackObject(t, value, how)
	case *ast.ArrayPattern:
		return l.unpackArray(t, value, how)
	}
	return l.opaque(l.expression(target), value)
}

func (l *lowering) bindName(name reading.Word, value *expr, how binder) *expr {
	assignment := l.named(expr{op: opAssign, word: name, a: value})
	if how.in != nil {
		assignment.variable = l.declareIn(how.in, name)
		assignment.variable.isParameter = assignment.variable.isParameter || how.isParameter
		if value.op == opMember {
			value.variable = assignment.variable
		}
	}
	return assignment
}

func (l *lowering) withDefault(value *expr, fallback ast.Expression) *expr {
	if fallback == nil {
		return value
	}
	return l.add(expr{op: opOtherwise, kinds: isUndefined, a: used(value, tested), b: l.expression(fallback)})
}

// hold returns an expression that stores a value, and one that reads it again.
func (l *lowering) hold(value *expr) (store, load *expr) {
	v := l.temporary()
	return l.add(expr{op: opAssign, variable: v, a: value}), l.add(expr{op: opVariable, variable: v})
}

func (l *lowering) unpackObject(pattern *ast.ObjectPattern, value *expr, how binder) *expr {
	store, whole := l.hold(used(value, entered))
	steps := []*expr{store}
	var taken []*expr
	for _, property := range pattern.Properties {
		switch p := property.(type) {
		case *ast.PropertyShort:
			name := l.identifier(&p.Name)
			name.Shorthand = true
			member := l.named(expr{op: opMember, a: whole, word: name})
			steps, taken = append(steps, l.bindName(name, l.withDefault(member, p.Initializer), how)), append(taken, member)
		case *ast.PropertyKeyed:
			member := l.index(whole, p.Key)
			steps, taken = append(steps, l.bind(p.Value, member, how)), append(taken, member)
		}
	}
	if pattern.Rest != nil {
		steps = append(steps, l.bind(pattern.Rest, l.add(expr{op: opRest, a: whole, list: taken}), how))
	}
	return l.sequence(append(steps, whole)...)
}

func (l *lowering) unpackArray(pattern *ast.ArrayPattern, value *expr, how binder) *expr {
	store, whole := l.hold(used(value, entered))
	whole.word, whole.usage = value.word, l.context
	steps := []*expr{store}
	element := l.add(expr{op: opEither, a: l.add(expr{op: opElement, a: whole}), b: constant(isUndefined)})
	for _, target := range pattern.Elements {
		if target != nil {
			steps = append(steps, l.bind(target, element, how))
		}
	}
	if pattern.Rest != nil {
		steps = append(steps, l.bind(pattern.Rest, l.add(expr{op: opArray, list: []*expr{l.add(expr{op: opSpread, a: whole})}}), how))
	}
	return l.sequence(append(steps, whole)...)
}

func (l *lowering) assignment(e *ast.AssignExpression) *expr {
	if e.Operator == token.ASSIGN {
		return l.bind(e.Left, l.expression(e.Right), binder{})
	}
	return l.bind(e.Left, l.operation(e, e.Operator, e.Left, e.Right), binder{})
}
