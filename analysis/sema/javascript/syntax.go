package javascript

import (
	"strings"

	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/token"

	"bgltools/runtime/lang/script"
)

// The engine is the judge of syntax, but compiling costs more than all the rest of reading a script. Most scripts
// keep to a part of the language in which whatever our parser accepts is valid, and the engine is spared those.
// Anything else makes a script doubtful. A test holds the two to the same verdicts on spoilt code.

// Past these, the engine's own limits may apply.
const (
	longestPlain = 32 << 10
	deepestPlain = 60
)

// SyntaxError returns why the engine cannot compile the code, or nil.
func (p *Program) SyntaxError() *script.SyntaxError {
	switch {
	case p.isModule:
		return script.CheckModule(p.code)
	case p.Parsed() && !p.doubtful && (p.patterns == "" || script.CheckFunction(p.patterns) == nil):
		return nil
	}
	return script.CheckFunction(p.code)
}

func (l *lowering) doubtIf(condition bool) { l.doubtful = l.doubtful || condition }

func (l *lowering) vetText() {
	l.doubtIf(len(l.code) > longestPlain || strings.HasPrefix(l.code, "#"))
	for _, rare := range [...]string{"use strict", "__proto__", "<!--", "-->", "\u2028", "\u2029", "\u0085", "\x00"} {
		l.doubtIf(strings.Contains(l.code, rare))
	}
}

// vetName doubts a variable whose name is reserved in some places.
func (l *lowering) vetName(name string) {
	switch name {
	case "arguments", "async", "await", "enum", "eval", "let", "of", "static", "yield", "import", "export":
		l.doubtful = true
	}
}

// vetSpelling doubts a name that is not written in plain ASCII.
func (l *lowering) vetSpelling(name string, at int) {
	l.doubtIf(!strings.HasPrefix(l.prepared.Source[at:], name) || name == "" || strings.ContainsFunc(name, func(r rune) bool { return r >= 0x80 || !isWordByte(byte(r)) }))
}

func (l *lowering) vetStatement(statement ast.Statement) {
	var bodies [2]ast.Statement
	switch s := statement.(type) {
	case nil, *ast.ExpressionStatement, *ast.BlockStatement, *ast.ReturnStatement, *ast.ThrowStatement, *ast.TryStatement, *ast.EmptyStatement, *ast.DebuggerStatement, *ast.SwitchStatement:
	case *ast.FunctionDeclaration:
		l.doubtIf(!l.scope.holdsVars)
	case *ast.VariableStatement:
		l.vetBindings(s.List, false)
	case *ast.LexicalDeclaration:
		l.vetBindings(s.List, s.Token == token.CONST)
	case *ast.BranchStatement:
		l.doubtIf(s.Label != nil)
	case *ast.IfStatement:
		bodies = [...]ast.Statement{s.Consequent, s.Alternate}
	case *ast.WhileStatement:
		bodies[0] = s.Body
	case *ast.DoWhileStatement:
		bodies[0] = s.Body
	case *ast.ForStatement:
		_, declaresVars := s.Initializer.(*ast.ForLoopInitializerVarDeclList)
		l.doubtIf(declaresVars)
		bodies[0] = s.Body
	case *ast.ForInStatement:
		_, isLexical := s.Into.(*ast.ForDeclaration)
		l.doubtIf(!isLexical)
		bodies[0] = s.Body
	case *ast.ForOfStatement:
		_, isLexical := s.Into.(*ast.ForDeclaration)
		l.doubtIf(!isLexical || s.Await)
		bodies[0] = s.Body
	default:
		l.doubtful = true
	}
	for _, body := range bodies {
		switch body.(type) {
		case *ast.FunctionDeclaration, *ast.LexicalDeclaration:
			l.doubtful = true
		}
	}
}

func (l *lowering) vetBindings(list []*ast.Binding, isConst bool) {
	for _, binding := range list {
		_, isName := binding.Target.(*ast.Identifier)
		l.doubtIf(binding.Initializer == nil && (isConst || !isName))
	}
}

// vetTarget doubts a pattern that is assigned to, and a member that is declared.
func (l *lowering) vetTarget(target ast.Expression, how binder) {
	switch t := target.(type) {
	case *ast.Identifier:
	case *ast.DotExpression, *ast.BracketExpression:
		l.doubtIf(how.in != nil)
	case *ast.ObjectPattern:
		l.doubtIf(how.in == nil || !l.isPlainPattern(t, t.Rest))
	case *ast.ArrayPattern:
		l.doubtIf(how.in == nil || !l.isPlainPattern(t, t.Rest))
	default:
		l.doubtIf(how.in == nil)
	}
}

// isPlainPattern reports whether a pattern has no parentheses, and its rest, if any, is a name with no comma after it.
func (l *lowering) isPlainPattern(pattern ast.Pattern, rest ast.Expression) bool {
	if strings.Contains(l.prepared.Source[offset(pattern.Idx0()):offset(pattern.Idx1())], "(") {
		return false
	}
	name, isName := rest.(*ast.Identifier)
	if !isName {
		return rest == nil
	}
	after := strings.TrimSpace(l.prepared.Source[offset(name.Idx1()):])
	return strings.HasPrefix(after, "}") || strings.HasPrefix(after, "]")
}

func (l *lowering) vetExpression(expression ast.Expression) {
	l.doubtIf(l.depth > deepestPlain)
	switch e := expression.(type) {
	case nil, *ast.BooleanLiteral, *ast.NullLiteral, *ast.StringLiteral, *ast.ThisExpression, *ast.DotExpression, *ast.BracketExpression,
		*ast.OptionalChain, *ast.ArrayLiteral, *ast.SpreadElement, *ast.CallExpression, *ast.NewExpression,
		*ast.SequenceExpression, *ast.ConditionalExpression, *ast.AssignExpression, *ast.UnaryExpression, *ast.FunctionLiteral:
	case *ast.Optional:
		_, isNew := e.Expression.(*ast.NewExpression)
		l.doubtIf(isNew)
	case *ast.ArrowFunctionLiteral:
		// The parser reads the parameters as an expression first, and forgets its parentheses.
		head := l.prepared.Source[offset(e.Start):offset(e.Body.Idx0())]
		head = head[:strings.LastIndex(head, "=>")+1]
		l.doubtIf(head == "" || strings.Count(head, "(") > 1 || strings.Count(head, ")") > 1 || strings.Contains(head, "/"))
	case *ast.Identifier:
		l.vetName(e.Name.String())
	case *ast.NumberLiteral:
		l.doubtIf(e.Kind != ast.NumberLiteralPlain || strings.Trim(e.Literal, "0123456789.e") != "")
	case *ast.TemplateLiteral:
		l.doubtIf(e.Tag != nil)
	case *ast.RegExpLiteral:
		written := "/" + e.Pattern + "/" + e.Flags
		after, isWhole := strings.CutPrefix(l.prepared.Source[offset(e.Idx):], written)
		l.doubtIf(!isWhole || after != "" && isWordByte(after[0])) // The parser ends it before flags that spell a keyword.
		l.patterns += "0," + written + ";"
	case *ast.AwaitExpression:
		l.doubtIf(!l.function.isAsync || l.inParameters)
	case *ast.BinaryExpression:
		l.doubtIf(e.Operator == token.EXPONENT || mixesCoalescing(e, e.Left) || mixesCoalescing(e, e.Right))
	case *ast.ObjectLiteral:
		for _, property := range e.Value {
			switch p := property.(type) {
			case *ast.PropertyShort:
				l.vetName(p.Name.Name.String())
				l.doubtIf(p.Initializer != nil)
			case *ast.PropertyKeyed:
				l.doubtIf(p.Kind != ast.PropertyKindValue)
			}
		}
	default:
		l.doubtful = true
	}
}

// mixesCoalescing reports whether ?? stands beside && or ||, which is valid only with parentheses.
func mixesCoalescing(outer *ast.BinaryExpression, operand ast.Expression) bool {
	inner, isBinary := operand.(*ast.BinaryExpression)
	isLogical := func(e *ast.BinaryExpression) bool {
		return e.Operator == token.LOGICAL_AND || e.Operator == token.LOGICAL_OR
	}
	return isBinary && (outer.Operator == token.COALESCE && isLogical(inner) || inner.Operator == token.COALESCE && isLogical(outer))
}
