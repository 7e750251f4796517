package javascript

import (
	"math/big"
	"math/bits"

	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/token"
)

var constants = [...]expr{{kinds: isString}, {kinds: isNumber}, {kinds: isBoolean}, {kinds: isNull}, {kinds: isUndefined}, {kinds: isUnknown}}

// constant returns the expression of one kind, which all programs share.
func constant(k kinds) *expr { return &constants[bits.TrailingZeros8(uint8(k))] }

// used notes what is done with the value of a name.
func used(e *expr, how usage) *expr {
	if e.op == opVariable || e.op == opMember {
		e.usage |= how
	}
	return e
}

func (l *lowering) sequence(list ...*expr) *expr { return l.add(expr{op: opSequence, list: list}) }
func (l *lowering) opaque(list ...*expr) *expr   { return l.add(expr{op: opOpaque, list: list}) }

func (l *lowering) consume(result kinds, list ...*expr) *expr {
	if result != isBoolean {
		for _, e := range list {
			used(e, operand)
		}
	}
	return l.add(expr{op: opConsume, kinds: result, list: list})
}

func (l *lowering) test(e ast.Expression) *expr {
	lowered := l.expression(e)
	markTested(lowered)
	return lowered
}

// markTested also marks what a condition hands to a function, as in Array.isArray(list).
func markTested(e *expr) {
	switch used(e, tested); e.op {
	case opAnd, opOtherwise:
		markTested(e.b)
	case opCall, opMethod:
		for _, argument := range e.list {
			used(argument, tested)
		}
	}
}

func (l *lowering) expressions(list []ast.Expression) []*expr {
	lowered := make([]*expr, len(list))
	for i, e := range list {
		lowered[i] = l.expression(e)
	}
	return lowered
}

// expression lowers e. One that is absent is undefined.
func (l *lowering) expression(e ast.Expression) *expr {
	l.descend()
	lowered := l.anyExpression(e)
	l.depth--
	return lowered
}

func (l *lowering) anyExpression(expression ast.Expression) *expr {
	switch e := expression.(type) {
	case nil:
		return constant(isUndefined)
	case *ast.StringLiteral:
		return constant(isString)
	case *ast.NumberLiteral:
		if _, isBig := e.Value.(*big.Int); !isBig {
			return constant(isNumber)
		}
	case *ast.BooleanLiteral:
		return constant(isBoolean)
	case *ast.NullLiteral:
		return constant(isNull)
	case *ast.TemplateLiteral:
		if e.Tag != nil {
			return l.opaque(append(l.expressions(e.Expressions), l.expression(e.Tag))...)
		}
		return l.consume(isString, l.expressions(e.Expressions)...)
	case *ast.Identifier:
		return l.named(expr{op: opVariable, word: l.identifier(e)})
	case *ast.ThisExpression, *ast.SuperExpression:
		l.function.owner().usesThis = true
	case *ast.DotExpression:
		return l.named(expr{op: opMember, a: l.owner(e.Left), word: l.identifier(&e.Identifier)})
	case *ast.BracketExpression:
		return l.index(l.owner(e.Left), e.Member)
	case *ast.PrivateDotExpression:
		return l.opaque(l.expression(e.Left))
	case *ast.Optional:
		return l.test(e.Expression)
	case *ast.OptionalChain:
		return l.add(expr{op: opEither, a: l.expression(e.Expression), b: constant(isUndefined)})
	case *ast.ObjectLiteral:
		return l.object(e)
	case *ast.ArrayLiteral:
		return l.add(expr{op: opArray, list: l.expressions(e.Value)})
	case *ast.SpreadElement:
		return l.add(expr{op: opSpread, a: used(l.expression(e.Expression), entered)})
	case *ast.FunctionLiteral:
		return l.functionExpression(e)
	case *ast.ArrowFunctionLiteral:
		return l.arrow(e)
	case *ast.ClassLiteral:
		return l.class(e)
	case *ast.CallExpression:
		return l.call(e)
	case *ast.NewExpression:
		return l.opaque(append(l.expressions(e.ArgumentList), l.expression(e.Callee))...)
	case *ast.AwaitExpression:
		return l.add(expr{op: opAwait, a: l.expression(e.Argument)})
	case *ast.YieldExpression:
		return l.opaque(l.expression(e.Argument))
	case *ast.SequenceExpression:
		return l.sequence(l.expressions(e.Sequence)...)
	case *ast.ConditionalExpression:
		return l.sequence(l.test(e.Test), l.add(expr{op: opEither, a: l.expression(e.Consequent), b: l.expression(e.Alternate)}))
	case *ast.AssignExpression:
		return l.assignment(e)
	case *ast.BinaryExpression:
		return l.operation(e.Operator, e.Left, e.Right)
	case *ast.UnaryExpression:
		return l.unary(e)
	case *ast.DynamicImportExpression:
		l.importsCode = true
	}
	return constant(isUnknown)
}

// owner lowers what a member is read from.
func (l *lowering) owner(e ast.Expression) *expr {
	if _, isOptional := e.(*ast.Optional); isOptional {
		return l.expression(e)
	}
	return used(l.expression(e), entered)
}

func (l *lowering) index(owner *expr, key ast.Expression) *expr {
	if name, ok := l.key(key); ok {
		return l.named(expr{op: opMember, a: owner, word: name})
	}
	return l.add(expr{op: opIndex, a: owner, b: l.expression(key)})
}

func (l *lowering) object(literal *ast.ObjectLiteral) *expr {
	parts := make([]*expr, 0, len(literal.Value))
	followed := true
	for _, property := range literal.Value {
		switch p := property.(type) {
		case *ast.SpreadElement:
			parts = append(parts, l.add(expr{op: opSpread, a: l.expression(p.Expression)}))
		case *ast.PropertyShort:
			name := l.identifier(&p.Name)
			name.Shorthand = true
			parts = append(parts, l.named(expr{op: opProperty, word: name, b: l.named(expr{op: opVariable, word: name})}))
		case *ast.PropertyKeyed:
			followed = followed && p.Kind != ast.PropertyKindGet && p.Kind != ast.PropertyKindSet
			if name, ok := l.key(p.Key); ok {
				parts = append(parts, l.named(expr{op: opProperty, word: name, b: l.expression(p.Value)}))
			} else {
				parts = append(parts, l.add(expr{op: opComputed, a: l.expression(p.Key), b: l.expression(p.Value)}))
			}
		}
	}
	object := l.add(expr{op: opObject, list: parts})
	if !followed {
		return l.opaque(object)
	}
	return object
}

func (l *lowering) call(e *ast.CallExpression) *expr {
	target := e.Callee
	optional, isOptional := target.(*ast.Optional)
	if isOptional {
		target = optional.Expression
	}
	callee := l.expression(target)
	if isOptional {
		used(callee, tested)
	}
	arguments := l.expressions(e.ArgumentList)
	switch callee.op {
	case opMember:
		callee.op, callee.list = opMethod, arguments
		return callee
	case opIndex:
		return l.opaque(append(arguments, callee.a, callee.b)...)
	}
	return l.add(expr{op: opCall, a: callee, list: arguments})
}

func (l *lowering) operation(operator token.Token, left, right ast.Expression) *expr {
	switch operator {
	case token.LOGICAL_AND:
		return l.add(expr{op: opAnd, a: l.test(left), b: l.expression(right)})
	case token.LOGICAL_OR, token.COALESCE:
		return l.add(expr{op: opOtherwise, kinds: isUndefined | isNull, a: l.test(left), b: l.expression(right)})
	case token.PLUS:
		return l.add(expr{op: opAdd, a: used(l.expression(left), operand), b: used(l.expression(right), operand)})
	case token.EQUAL, token.NOT_EQUAL, token.STRICT_EQUAL, token.STRICT_NOT_EQUAL, token.INSTANCEOF:
		return l.sequence(l.test(left), l.test(right), constant(isBoolean))
	case token.LESS, token.LESS_OR_EQUAL, token.GREATER, token.GREATER_OR_EQUAL:
		return l.sequence(l.expression(left), l.expression(right), constant(isBoolean))
	case token.IN:
		if name, ok := l.key(left); ok {
			return l.named(expr{op: opHas, word: name, a: l.expression(right), usage: tested})
		}
		return l.consume(isBoolean, l.expression(left), l.expression(right))
	}
	return l.consume(isNumber, l.expression(left), l.expression(right))
}

func (l *lowering) unary(e *ast.UnaryExpression) *expr {
	switch e.Operator {
	case token.NOT:
		return l.sequence(l.test(e.Operand), constant(isBoolean))
	case token.TYPEOF:
		return l.sequence(used(l.test(e.Operand), probed), constant(isString))
	case token.VOID:
		return l.sequence(l.expression(e.Operand), constant(isUndefined))
	case token.INCREMENT, token.DECREMENT:
		return l.bind(e.Operand, l.consume(isNumber, l.expression(e.Operand)), binder{})
	case token.DELETE:
		target := e.Operand
		if chain, ok := target.(*ast.OptionalChain); ok {
			target = chain.Expression
		}
		member := l.expression(target)
		if member.op == opMember || member.op == opIndex {
			member.op = opDelete
		}
		return l.sequence(member, constant(isBoolean))
	}
	return l.consume(isNumber, l.expression(e.Operand))
}
