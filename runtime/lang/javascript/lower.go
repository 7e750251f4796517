package javascript

import (
	"strings"

	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/file"

	"bgltools/runtime/lang/reading"
	"bgltools/runtime/lang/script"
	"bgltools/schema/jsontree"
	"bgltools/schema/lists"
)

// Code that is nested deeper is not read.
const deepestNesting = 400

// lowering turns a syntax tree into a Program.
type lowering struct {
	*Program
	prepared script.Prepared
	scope    *scope
	function *function
	depth    int
	// context is added to the usage of each name.
	context usage
	room    lists.Room[expr]
	// attempt is the innermost try block of the function, or nil.
	attempt *attempt
}

// tooDeep unwinds a lowering.
type tooDeep struct{}

// parse leaves p.main nil if the code cannot be read.
func (p *Program) parse() {
	// Only what the engine accepts reaches the parser, which takes exponential time on some code that is not valid.
	if p.SyntaxError() != nil {
		return
	}
	l := lowering{Program: p, prepared: script.Prepared{Source: p.code}}
	if !p.isModule {
		l.prepared = script.Prepare(p.code)
	}
	// Code that is too deep unwinds the lowering with a panic.
	defer func() {
		if recover() != nil {
			p.main, p.Imports, p.Exports, p.variables = nil, nil, nil, nil
		}
	}()
	tree := syntaxTree(l.prepared.Source, p.isModule)
	if tree == nil {
		return
	}
	l.function = l.newFunction()
	l.scope = &scope{function: l.function, holdsVars: true}
	p.scopes = scopes{root: l.scope, declared: map[scopedName]*variable{}}
	l.statements(tree.Body)
	l.resolve()
	if l.prepared.Leading != "" {
		p.leading = p.scopes.find(l.scope, l.prepared.Leading)
	}
	p.main = l.function
}

// resolve ties each name to its variable, once all are declared.
func (l *lowering) resolve() {
	for _, e := range l.words {
		if e.op == opAssign && e.variable == nil {
			if e.variable = l.scopes.find(e.scope, e.word.Text); e.variable == nil && !l.isModule {
				e.variable = l.declareIn(l.scopes.root, e.word) // A script may assign to what it never declares.
			}
			if e.a.op == opMember {
				e.a.variable = e.variable
			}
			if e.variable != nil && e.variable.isConstant {
				l.reassigned = append(l.reassigned, e.word)
			}
		}
		if e.op == opAssign && e.variable != nil {
			e.variable.values = append(e.variable.values, e.a)
		}
	}
	for _, e := range l.words {
		l.namesPrototype = l.namesPrototype || e.word.Text == "prototype"
		if e.op != opVariable {
			continue
		}
		if e.variable = l.scopes.find(e.scope, e.word.Text); e.variable != nil {
			e.variable.used = true
			e.variable.uses++
			e.variable.usage |= e.usage
			continue
		}
		switch e.word.Text {
		case "eval", "globalThis", "self":
			l.dynamic = true
		case "arguments":
			e.scope.function.owner().opaque = true
		}
	}
}

// owner returns the function whose "this" and "arguments" f uses.
func (f *function) owner() *function {
	for f.isArrow {
		f = f.outer
	}
	return f
}

func (l *lowering) newFunction() *function {
	l.functions++
	return &function{index: l.functions - 1, outer: l.function}
}

func (l *lowering) add(e expr) *expr {
	added := l.room.New(e, min(6+l.size/8, 256))
	l.size++
	if e.op == opCall {
		l.calls = append(l.calls, added)
	}
	return added
}

// named adds an expression that holds a name.
func (l *lowering) named(e expr) *expr {
	e.scope = l.scope
	e.usage |= l.context
	added := l.add(e)
	l.words = append(l.words, added)
	return added
}

func (l *lowering) emit(e *expr) {
	if e.op != opConstant {
		l.function.body = append(l.function.body, e)
	}
}

func (l *lowering) descend() {
	l.depth++
	if l.depth > deepestNesting {
		panic(tooDeep{})
	}
}

func (l *lowering) open()  { l.scope = &scope{outer: l.scope, function: l.function} }
func (l *lowering) close() { l.scope = l.scope.outer }

func (l *lowering) temporary() *variable {
	v := &variable{index: len(l.variables)}
	l.variables = append(l.variables, v)
	return v
}

func (l *lowering) declareIn(in *scope, name reading.Word) *variable {
	key := scopedName{in, name.Text}
	v := l.scopes.declared[key]
	if v == nil {
		v = l.temporary()
		v.word, v.scope = name, in
		l.scopes.declared[key] = v
	}
	return v
}

func (l *lowering) varScope() *scope {
	s := l.scope
	for !s.holdsVars {
		s = s.outer
	}
	return s
}

// span converts a range of the parsed text to one of the code.
func (l *lowering) span(start, length int) jsontree.Span {
	end := min(start+length, len(l.prepared.Source))
	return jsontree.Span{Start: l.prepared.CodeOffset(start), End: l.prepared.CodeOffset(end)}
}

// written returns the code of a node of the syntax tree.
func (l *lowering) written(node ast.Node) reading.Word {
	span := l.span(offset(node.Idx0()), max(int(node.Idx1()-node.Idx0()), 0))
	return reading.Word{Text: l.code[span.Start:span.End], Span: span}
}

func offset(index file.Idx) int { return int(index) - 1 }

func (l *lowering) identifier(name *ast.Identifier) reading.Word {
	text := name.Name.String()
	return reading.Word{Text: text, Span: l.span(offset(name.Idx), len(text))}
}

// key returns the name that a property's key or an index spells out, if it does.
func (l *lowering) key(key ast.Expression) (reading.Word, bool) {
	text, ok := key.(*ast.StringLiteral)
	if !ok {
		return reading.Word{}, false
	}
	start, length := offset(text.Idx), len(text.Literal)
	if strings.HasPrefix(text.Literal, `"`) || strings.HasPrefix(text.Literal, "'") {
		start, length = start+1, length-2
	}
	return reading.Word{Text: text.Value.String(), Span: l.span(start, length)}, true
}
