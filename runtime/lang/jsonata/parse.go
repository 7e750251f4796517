package jsonata

import (
	"slices"
	"strconv"
	"strings"

	"bgltools/schema/jsontree"
)

// parser is a precedence-climbing parser.
type parser struct {
	scanner
	depth      int
	parents    int       // how many % there have been
	unresolved []*parent // those that no step has claimed yet
}

// How tightly operators bind.
const (
	loosest = iota
	assigning
	choosing
	either
	both
	comparing
	adding
	multiplying
	grouping
	mapping
	suffixing
)

func precedence(t token) int {
	if t.kind != symbolToken && t.kind != wordToken {
		return loosest
	}
	switch t.text {
	case ":=":
		return assigning
	case "?":
		return choosing
	case "or":
		return either
	case "and":
		return both
	case "=", "!=", "<", "<=", ">", ">=", "in", "~>", "^":
		return comparing
	case "+", "-", "&":
		return adding
	case "*", "/", "%":
		return multiplying
	case "{":
		return grouping
	case ".":
		return mapping
	case "[", "(", "@", "#":
		return suffixing
	}
	return loosest
}

func (p *parser) whole() node {
	p.resume(0)
	if p.next.kind == endToken {
		reject(span{0, len(p.text)}, "the expression is empty")
	}
	root := p.expression(loosest)
	if p.sees(";") {
		reject(p.next.span, `";" only separates expressions inside parentheses: put ( and ) around them`)
	}
	if p.next.kind != endToken {
		p.expected("an operator or the end of the expression")
	}
	if len(p.unresolved) > 0 {
		rejectOrphan(p.unresolved[0])
	}
	return root
}

// expression parses operands joined by operators that bind more tightly than floor.
func (p *parser) expression(floor int) node {
	p.depth++
	if p.depth > maxNesting {
		reject(p.next.span, "the expression is nested deeper than the limit of %d levels", maxNesting)
	}
	start := p.next.span
	left := p.operand()
	for length := 0; precedence(p.next) > floor; length++ {
		if length == maxChain {
			reject(p.next.span, "the expression has more than the limit of %d operators in a row", maxChain)
		}
		left = p.operation(left, span{start.start, p.next.start})
	}
	p.depth--
	return left
}

func (p *parser) operand() node {
	switch t := p.next; t.kind {
	case stringToken:
		return &literal{t.span, p.advance().text}
	case numberToken:
		return p.number()
	case variableToken:
		return &variable{t.span, p.advance().text}
	case quotedNameToken:
		return fieldPath(p.advance())
	case wordToken:
		return p.word()
	}
	switch t := p.next; {
	case p.sees("/"):
		return &literal{t.span, compileRegex(p.regex())}
	case p.accept("*"):
		return &wildcard{}
	case p.accept("**"):
		return &descendants{}
	case p.accept("%"):
		return p.parent(t.span)
	case p.accept("-"):
		return negate(t.span, p.expression(grouping))
	case p.accept("("):
		return p.block(t)
	case p.accept("["):
		return p.array(t)
	case p.accept("{"):
		return p.object(t)
	case p.accept("|"):
		return p.transform(t)
	}
	p.expected("a value")
	return nil
}

func (p *parser) number() node {
	t := p.advance()
	if len(t.text) > 1 && t.text[0] == '0' && isDigit(t.text[1]) {
		reject(t.span, "a number cannot have a leading zero")
	}
	n, err := strconv.ParseFloat(t.text, 64)
	if err != nil {
		reject(t.span, "this number is too large")
	}
	return &literal{t.span, n}
}

func (p *parser) word() node {
	t := p.advance()
	switch t.text {
	case "true", "false":
		return &literal{t.span, t.text == "true"}
	case "null":
		return &literal{t.span, nil}
	case "function", "λ":
		if p.sees("(") {
			return p.lambda()
		}
	}
	return fieldPath(t)
}

func negate(at span, operand node) node {
	if n, ok := constantOf(operand).(float64); ok {
		return &literal{span{at.start, operand.(*literal).at.end}, -n}
	}
	return &negation{at, operand}
}

// operation parses the next operator and what follows it. Its left operand is written at leftAt.
func (p *parser) operation(left node, leftAt span) node {
	t := p.advance()
	switch t.text {
	case ".":
		return p.mapping(left, leftAt)
	case "[":
		return p.predicate(left, leftAt, t)
	case "{":
		return p.group(left, t)
	case "^":
		return p.order(left, leftAt)
	case "@":
		return p.focusBinding(left, t)
	case "#":
		return p.positionBinding(left, leftAt)
	case "(":
		return p.call(left, leftAt, t)
	case "~>":
		return pipe(t.span, left, p.expression(comparing))
	case "?":
		choice := &condition{test: left, then: p.expression(loosest)}
		if p.accept(":") {
			choice.otherwise = p.expression(loosest)
		}
		return choice
	case ":=":
		target, ok := left.(*variable)
		if !ok {
			reject(leftAt, `the left side of ":=" must be a variable, whose name starts with $`)
		}
		return &assignment{target.at, target.name, p.expression(loosest)}
	}
	right := p.expression(precedence(t))
	if slices.Contains([]string{"=", "!=", "in", "&"}, t.text) {
		left, right = p.asData(left), p.asData(right)
	}
	return &binary{t.span, t.text, left, right}
}

// asData reads a long integer as data has it, as a string of its digits. Rounded, it would match no id, or name another.
func (p *parser) asData(operand node) node {
	if constant, ok := operand.(*literal); ok {
		if written := p.text[constant.at.start:constant.at.end]; jsontree.IsLongInteger(written) {
			return &literal{constant.at, written}
		}
	}
	return operand
}

func (p *parser) block(open token) node {
	b := &block{}
	for !p.sees(")") && p.next.kind != endToken {
		b.body = append(b.body, p.expression(loosest))
		if !p.accept(";") {
			break
		}
	}
	p.close(open, ")", `";" or ")"`)
	return b
}

func (p *parser) array(open token) node {
	a := &arrayConstructor{}
	p.list(open, "]", func() {
		item := p.expression(loosest)
		if t := p.next; p.accept("..") {
			item = &binary{t.span, t.text, item, p.expression(loosest)}
		}
		a.items = append(a.items, p.asData(item))
	})
	return a
}

func (p *parser) object(open token) *objectConstructor {
	o := &objectConstructor{}
	p.list(open, "}", func() {
		at := p.next.span
		key := p.expression(loosest)
		p.expect(":")
		o.pairs = append(o.pairs, pair{at, key, p.asData(p.expression(loosest))})
	})
	return o
}

func (p *parser) transform(open token) node {
	t := &transform{at: open.span, location: p.expression(loosest)}
	p.expect("|")
	t.update = p.expression(loosest)
	if p.accept(",") {
		t.remove = p.expression(loosest)
	}
	p.close(open, "|", `"|"`)
	return t
}

func (p *parser) call(callee node, at span, open token) node {
	c := &call{at: at, callee: callee}
	p.list(open, ")", func() {
		if p.accept("?") {
			c.partial = true
			c.arguments = append(c.arguments, nil)
		} else {
			c.arguments = append(c.arguments, p.expression(loosest))
		}
	})
	return c
}

// pipe builds left ~> right. A call on the right takes left as its first argument.
func pipe(at span, left, right node) node {
	if c, ok := operandOf(right).(*call); ok && !c.partial {
		c.arguments = append([]node{left}, c.arguments...)
		return right
	}
	return &chain{at, left, right}
}

func (p *parser) lambda() node {
	l := &lambda{}
	p.list(p.advance(), ")", func() {
		at := p.next.span
		l.parameters = append(l.parameters, variable{at, p.variableName("a parameter")})
	})
	if p.sees("<") {
		var end int
		l.signature, end = parseSignature(p.text, p.next.start)
		p.resume(end)
	}
	open := p.expect("{")
	l.body = p.expression(loosest)
	p.close(open, "}", `"}"`)
	markTailCalls(l.body)
	return l
}

func markTailCalls(n node) {
	switch n := n.(type) {
	case *call:
		n.tail = true
	case *condition:
		markTailCalls(n.then)
		markTailCalls(n.otherwise)
	case *block:
		if len(n.body) > 0 {
			markTailCalls(n.body[len(n.body)-1])
		}
	}
}

func (p *parser) variableName(role string) string {
	if p.next.kind != variableToken {
		p.expected(role + ", whose name starts with $")
	}
	return p.advance().text
}

// list parses items between commas, and the bracket that closes open.
func (p *parser) list(open token, closing string, item func()) {
	for more := !p.sees(closing); more && p.next.kind != endToken; more = p.accept(",") {
		item()
	}
	p.close(open, closing, `"," or "`+closing+`"`)
}

func (p *parser) close(open token, closing, wanted string) {
	if p.next.kind == endToken {
		reject(open.span, "this %q has no closing %q", open.text, closing)
	}
	if !p.accept(closing) {
		p.expected(wanted)
	}
}

func (p *parser) sees(symbol string) bool {
	return p.next.kind == symbolToken && p.next.text == symbol
}

func (p *parser) accept(symbol string) bool {
	seen := p.sees(symbol)
	if seen {
		p.advance()
	}
	return seen
}

func (p *parser) expect(symbol string) token {
	if !p.sees(symbol) {
		p.expected(strconv.Quote(symbol))
	}
	return p.advance()
}

func (p *parser) expected(wanted string) {
	t := p.next
	switch t.kind {
	case endToken:
		end := len(strings.TrimRight(p.text, spaces))
		reject(span{end, end}, "expected %s, but the expression ends", wanted)
	case stringToken:
		reject(t.span, "expected %s, but found a string", wanted)
	}
	reject(t.span, "expected %s, but found %q%s", wanted, p.text[t.start:t.end], adviceAt(p.text, t.start))
}

// adviceAt says what JSONata has for the syntax of another language, where that is written around an offset.
func adviceAt(text string, offset int) string {
	habits := [...]struct{ written, advice string }{
		{"!==", `inequality is "!="`}, {"==", `equality is a single "="`}, {"&&", `write "and" for "&&"`}, {"||", `write "or" for "||", or give a default as in a ? a : b`},
		{"??", "give a default as in $exists(a) ? a : b"}, {"?.", `a plain "." already allows for a missing value`}, {"<>", `inequality is "!="`},
		{"=>", "a function is written function($item) { ... }"}, {"{{", "a name needs no braces around it"}, {"[?", "a filter is written list[price > 1]"},
		{"!", "negate with $not(...)"}, {"| ", `chain steps with ".", and functions with "~>"`},
	}
	for _, habit := range habits {
		// The parser may have taken the first character as an operator of its own.
		if strings.HasPrefix(text[offset:], habit.written) || offset > 0 && strings.HasPrefix(text[offset-1:], habit.written) {
			return ": " + habit.advice
		}
	}
	if strings.TrimSpace(text[:offset]) == "" && text[offset] == '.' {
		return ": a path begins with a name, and not with a dot"
	}
	return ""
}
