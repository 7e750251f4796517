package javascript

import (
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
		e.usage |= compared
		markTested(e.b)
	case opCall, opMethod:
		e.usage |= compared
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
		word, _ := l.key(e)
		return l.add(expr{kinds: isString, word: word, constant: word.Text})
	case *ast.NumberLiteral:
		switch n := e.Value.(type) {
		case int64:
			return l.add(expr{kinds: isNumber, word: l.written(e), constant: float64(n)})
		case float64:
			return l.add(expr{kinds: isNumber, word: l.written(e), constant: n})
		}
	case *ast.BooleanLiteral:
		return l.add(expr{kinds: isBoolean, word: l.written(e), constant: e.Value})
	case *ast.NullLiteral:
		return constant(isNull)
	case *ast.TemplateLiteral:
		if e.Tag != nil {
			return l.opaque(append(l.expressions(e.Expressions), l.expression(e.Tag))...)
		}
		if len(e.Expressions) == 0 {
			return l.expression(&ast.StringLiteral{Idx: e.OpenQuote, Literal: `"` + e.Elements[0].Literal + `"`, Value: e.Elements[0].Parsed})
		}
		text := l.consume(isString, l.expressions(e.Expressions)...)
		text.op, text.word = opText, l.written(e)
		return text
	case *ast.Identifier:
		return l.named(expr{op: opVariable, word: l.identifier(e)})
	case *ast.ThisExpression, *ast.SuperExpression:
		l.function.owner().usesThis = true
	case *ast.DotExpression:
		member := l.named(expr{op: opMember, a: l.owner(e.Left), word: l.identifier(&e.Identifier)})
		if member.a.op == opMember {
			member.a.next = member
		}
		return member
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
		return l.mayThrow(l.call(e))
	case *ast.NewExpression:
		return l.mayThrow(l.opaque(append(l.expressions(e.ArgumentList), l.expression(e.Callee))...))
	case *ast.AwaitExpression:
		l.function.awaits = true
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
		return l.operation(e, e.Operator, e.Left, e.Right)
	case *ast.UnaryExpression:
		return l.unary(e)
	case *ast.DynamicImportExpression:
		l.importsCode = true
	}
	return constant(isUnknown)
}

// mayThrow notes a call or a throw in the try block around it.
func (l *lowering) mayThrow(e *expr) *expr {
	if l.attempt != nil {
		e.attempt = l.attempt
		l.attempt.steps = append(l.attempt.steps, e)
	}
	return e
}

// owner lowers what a member is read from.
func (l *lowering) owner(e ast.Expression) *expr {
	if _, isOptional := e.(*ast.Optional); isOptional {
		return l.expression(e)
	}
	owner := used(l.expression(e), entered)
	if owner.op == opMethod {
		owner.usage |= entered
	}
	return owner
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
	outer := l.context
	if callee.op == opMember && callee.a.word.Text == "console" {
		l.context |= remarked
	}
	arguments := l.expressions(e.ArgumentList)
	l.context = outer
	switch callee.op {
	case opMember:
		callee.op, callee.list = opMethod, arguments
		return callee
	case opIndex:
		return l.opaque(append(arguments, callee.a, callee.b)...)
	}
	return l.add(expr{op: opCall, a: callee, list: arguments})
}

func (l *lowering) operation(whole ast.Node, operator token.Token, left, right ast.Expression) *expr {
	switch operator {
	case token.LOGICAL_AND:
		return l.add(expr{op: opAnd, a: l.test(left), b: l.expression(right)})
	case token.LOGICAL_OR, token.COALESCE:
		first, second := l.test(left), l.expression(right)
		if second.op == opMember {
			second.usage |= alternative
		}
		return l.add(expr{op: opOtherwise, kinds: isUndefined | isNull, a: first, b: second})
	case token.PLUS:
		return l.add(expr{op: opAdd, word: l.written(whole), a: used(l.expression(left), operand), b: used(l.expression(right), operand)})
	case token.EQUAL, token.NOT_EQUAL, token.STRICT_EQUAL, token.STRICT_NOT_EQUAL:
		return l.equality(whole, operator, l.expression(left), l.expression(right))
	case token.INSTANCEOF:
		return l.sequence(l.test(right), l.add(expr{op: opProbe, kinds: isBoolean, a: l.test(left)}))
	case token.LESS, token.LESS_OR_EQUAL, token.GREATER, token.GREATER_OR_EQUAL:
		return l.add(expr{op: opCompare, operator: operator, word: l.written(whole), a: l.expression(left), b: l.expression(right)})
	case token.IN:
		if name, ok := l.key(left); ok {
			return l.named(expr{op: opHas, word: name, a: l.expression(right), usage: tested})
		}
		return l.consume(isBoolean, l.expression(left), l.expression(right))
	}
	return l.consume(isNumber, l.expression(left), l.expression(right))
}

// equality tells a comparison with a string or a number, which expects a value, from one that may test for its absence.
func (l *lowering) equality(whole ast.Node, operator token.Token, a, b *expr) *expr {
	for _, sides := range [...][2]*expr{{a, b}, {b, a}} {
		if side, other := sides[0], sides[1]; other.constant != nil && other.kinds != isBoolean && (side.op == opVariable || side.op == opMember) {
			used(side, compared)
		} else {
			markTested(side)
		}
	}
	return l.add(expr{op: opCompare, operator: operator, word: l.written(whole), a: a, b: b})
}

func (l *lowering) unary(e *ast.UnaryExpression) *expr {
	switch e.Operator {
	case token.NOT:
		return l.sequence(l.test(e.Operand), constant(isBoolean))
	case token.TYPEOF:
		return l.add(expr{op: opProbe, kinds: isString, a: used(l.test(e.Operand), probed)})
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
	operand := l.expression(e.Operand)
	if n, isLiteral := operand.constant.(float64); isLiteral && e.Operator == token.MINUS {
		return l.add(expr{kinds: isNumber, word: l.written(e), constant: -n})
	}
	return l.consume(isNumber, operand)
}
