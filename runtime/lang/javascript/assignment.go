package javascript

import (
	"slices"

	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/token"
)

// TestsAnAssignment reports whether a script, which is one arrow function, takes the value of an assignment for its verdict.
// `() => rows.every((row) => row.ok = true)` does, and `() => (row = rows[0], row.ok)` does not.
func (p *Program) TestsAnAssignment() bool {
	if !p.Parsed() {
		return false
	}
	tree := syntaxTree(p.code, false)
	if tree == nil || len(tree.Body) != 1 {
		return false
	}
	statement, ok := tree.Body[0].(*ast.ExpressionStatement)
	return ok && testsAssignment(statement.Expression)
}

// foldingMethods take a function whose value is no verdict, as in reduce((sum, n) => sum += n).
var foldingMethods = []string{"reduce", "reduceRight", "forEach"}

func testsAssignment(e ast.Expression) bool {
	switch e := e.(type) {
	case *ast.AssignExpression:
		return true
	case *ast.SequenceExpression:
		return testsAssignment(e.Sequence[len(e.Sequence)-1])
	case *ast.UnaryExpression:
		return e.Operator == token.INCREMENT || e.Operator == token.DECREMENT || testsAssignment(e.Operand)
	case *ast.ConditionalExpression:
		return testsAssignment(e.Test) || testsAssignment(e.Consequent) || testsAssignment(e.Alternate)
	case *ast.BinaryExpression:
		return testsAssignment(e.Left) || testsAssignment(e.Right)
	case *ast.DotExpression:
		return testsAssignment(e.Left)
	case *ast.CallExpression:
		method, _ := e.Callee.(*ast.DotExpression)
		if method != nil && slices.Contains(foldingMethods, method.Identifier.Name.String()) {
			return testsAssignment(e.Callee)
		}
		return testsAssignment(e.Callee) || slices.ContainsFunc(e.ArgumentList, testsAssignment)
	case *ast.ArrowFunctionLiteral:
		body, ok := e.Body.(*ast.ExpressionBody)
		return ok && testsAssignment(body.Expression)
	}
	return false
}
