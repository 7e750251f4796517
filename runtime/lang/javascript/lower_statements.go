package javascript

import (
	"slices"

	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/token"

	"bgltools/runtime/lang/reading"
)

func (l *lowering) statements(list []ast.Statement) {
	for _, statement := range list {
		l.statement(statement)
	}
}

func (l *lowering) statement(statement ast.Statement) {
	l.descend()
	switch s := statement.(type) {
	case *ast.ExpressionStatement:
		l.effect(s.Expression)
	case *ast.BlockStatement:
		l.open()
		l.statements(s.List)
		l.close()
	case *ast.VariableStatement:
		l.declarations(s.List, l.varScope(), true)
	case *ast.LexicalDeclaration:
		l.declarations(s.List, l.scope, false)
		for _, binding := range s.List {
			if name, isName := binding.Target.(*ast.Identifier); isName && s.Token == token.CONST {
				l.scopes.find(l.scope, name.Name.String()).isConstant = true
			}
		}
	case *ast.FunctionDeclaration:
		l.functionDeclaration(s.Function)
	case *ast.ClassDeclaration:
		l.emit(l.bind(s.Class.Name, l.class(s.Class), binder{in: l.scope}))
	case *ast.ReturnStatement:
		l.returns(l.expression(s.Argument))
	case *ast.ThrowStatement:
		outer := l.context
		l.context |= remarked
		l.emit(l.mayThrow(l.opaque(l.expression(s.Argument))))
		l.context = outer
	case *ast.IfStatement:
		l.emit(l.test(s.Test))
		l.statement(s.Consequent)
		l.statement(s.Alternate)
	case *ast.SwitchStatement:
		l.choose(s)
	case *ast.TryStatement:
		l.try(s)
	case *ast.LabelledStatement:
		l.statement(s.Statement)
	case *ast.WithStatement:
		l.dynamic = true
	case *ast.ImportDeclaration:
		l.importDeclaration(s)
	case *ast.ExportDeclaration:
		l.exportDeclaration(s)
	default:
		l.loop(statement)
	}
	l.depth--
}

// choose lowers a switch. Each case is a strict comparison.
func (l *lowering) choose(s *ast.SwitchStatement) {
	chosen := l.test(s.Discriminant)
	if chosen.op != opVariable {
		store, load := l.hold(chosen)
		l.emit(store)
		chosen = load
	}
	l.emit(chosen)
	l.open()
	for _, choice := range s.Body {
		if choice.Test != nil {
			l.emit(l.add(expr{op: opCompare, operator: token.STRICT_EQUAL, word: l.written(choice.Test), a: chosen, b: l.expression(choice.Test)}))
		}
		l.statements(choice.Consequent)
	}
	l.close()
}

func (l *lowering) effect(e ast.Expression) {
	lowered := l.expression(e)
	if lowered.op == opMethod {
		lowered.usage |= discarded
	}
	l.emit(lowered)
}

func (l *lowering) returns(result *expr) {
	l.emit(l.add(expr{op: opReturn, a: result, function: l.function}))
}

// declarations lowers those of a let, a const or a var. A var can be read before it is set.
func (l *lowering) declarations(list []*ast.Binding, in *scope, isVar bool) {
	for _, binding := range list {
		initial := l.expression(binding.Initializer)
		if _, isName := binding.Target.(*ast.Identifier); isVar && isName {
			initial = l.add(expr{op: opEither, a: initial, b: constant(isUndefined)})
		}
		bound := l.bind(binding.Target, initial, binder{in: in})
		if bound.op == opAssign {
			bound.variable.declaration = l.written(binding).Span
		}
		l.emit(bound)
	}
}

func (l *lowering) functionDeclaration(literal *ast.FunctionLiteral) {
	in := l.scope
	if !l.isModule {
		in = l.varScope() // In sloppy code it is seen outside its block too.
	}
	l.function.hoisted = append(l.function.hoisted, l.bind(literal.Name, l.functionLiteral(literal), binder{in: in}))
}

func (l *lowering) try(s *ast.TryStatement) {
	outer, around := l.context, l.attempt
	if s.Catch != nil {
		l.context |= tried
		l.attempt = &attempt{catch: reading.Word{Text: "catch", Span: l.span(offset(s.Catch.Catch), len("catch"))}}
	}
	l.statement(s.Body)
	l.context, l.attempt = outer, around
	if s.Catch != nil {
		l.open()
		if s.Catch.Parameter != nil {
			l.emit(l.bind(s.Catch.Parameter, constant(isUnknown), binder{in: l.scope}))
		}
		l.statements(s.Catch.Body.List)
		l.close()
	}
	if s.Finally != nil {
		l.statement(s.Finally)
	}
}

func (l *lowering) loop(statement ast.Statement) {
	switch s := statement.(type) {
	case *ast.WhileStatement:
		l.emit(l.test(s.Test))
		l.statement(s.Body)
	case *ast.DoWhileStatement:
		l.statement(s.Body)
		l.emit(l.test(s.Test))
	case *ast.ForStatement:
		l.open()
		switch first := s.Initializer.(type) {
		case *ast.ForLoopInitializerExpression:
			l.effect(first.Expression)
		case *ast.ForLoopInitializerVarDeclList:
			l.declarations(first.List, l.varScope(), true)
		case *ast.ForLoopInitializerLexicalDecl:
			l.statement(&first.LexicalDeclaration)
		}
		l.emit(l.test(s.Test))
		l.effect(s.Update)
		l.statement(s.Body)
		l.close()
	case *ast.ForInStatement:
		l.each(s.Into, l.consume(isString, l.expression(s.Source)), s.Body)
	case *ast.ForOfStatement:
		element := l.add(expr{op: opElement, a: used(l.expression(s.Source), entered)})
		if s.Await {
			element = l.add(expr{op: opAwait, a: element})
		}
		l.each(s.Into, element, s.Body)
	}
}

func (l *lowering) each(into ast.ForInto, element *expr, body ast.Statement) {
	l.open()
	switch into := into.(type) {
	case *ast.ForIntoVar:
		l.emit(l.bind(into.Binding.Target, l.add(expr{op: opEither, a: element, b: constant(isUndefined)}), binder{in: l.varScope()}))
	case *ast.ForDeclaration:
		l.emit(l.bind(into.Target, element, binder{in: l.scope}))
	case *ast.ForIntoExpression:
		l.emit(l.bind(into.Expression, element, binder{}))
	}
	l.statement(body)
	l.close()
}

// leaves reports whether a statement surely returns or throws. In doubt it says no.
func leaves(statement ast.Statement) bool {
	switch s := statement.(type) {
	case *ast.ReturnStatement, *ast.ThrowStatement:
		return true
	case *ast.BlockStatement:
		return s != nil && slices.ContainsFunc(s.List, leaves)
	case *ast.IfStatement:
		return leaves(s.Consequent) && leaves(s.Alternate)
	case *ast.TryStatement:
		return leaves(s.Finally) || leaves(s.Body) && (s.Catch == nil || leaves(s.Catch.Body))
	case *ast.SwitchStatement:
		return s.Default >= 0 && slices.ContainsFunc(s.Body[len(s.Body)-1].Consequent, leaves) &&
			!slices.ContainsFunc(s.Body, func(c *ast.CaseStatement) bool { return slices.ContainsFunc(c.Consequent, mayBreak) })
	}
	return false
}

// mayBreak reports whether a statement may jump to the end of the switch around it.
func mayBreak(statement ast.Statement) bool {
	switch s := statement.(type) {
	case *ast.BranchStatement:
		return s.Token == token.BREAK
	case *ast.BlockStatement:
		return slices.ContainsFunc(s.List, mayBreak)
	case *ast.IfStatement:
		return mayBreak(s.Consequent) || mayBreak(s.Alternate)
	case *ast.TryStatement, *ast.LabelledStatement:
		return true
	}
	return false
}
