package jsontree

import (
	"fmt"
	"slices"
	"strings"

	"bgltools/schema/lists"
)

// Parse returns the tree of text, never nil, and its syntax errors in order of position.
// Strings in the tree share memory with text, which must be under 2 GB.
func Parse(text string) (*Node, []Error) { return Version{}.Parse(text) }

// Parse gives what the function Parse does. It is faster where text begins or ends as v's does.
func (v Version) Parse(text string) (*Node, []Error) {
	return (&parser{text: text, unchanged: v.compare(text)}).bestTree()
}

// Parse gives what the function Parse does, but the tree is valid only until s is used again.
func (s *Scratch) Parse(text string) (*Node, []Error) {
	return (&parser{text: text, room: s[:]}).bestTree()
}

func (p *parser) bestTree() (*Node, []Error) {
	text := p.text
	root, errs := p.parse()
	if root.Broken && p.doubts > 1 && len(text) <= longestReparse {
		// Looking for text that was pasted into a string would slow the parse of every valid file.
		again := parser{text: text, seeksPasted: true}
		if other, otherErrs := again.parse(); again.doubts < p.doubts {
			return other, otherErrs
		}
	}
	return root, errs
}

func (p *parser) parse() (*Node, []Error) {
	text := p.text
	if strings.HasPrefix(text, byteOrderMark) {
		p.pos = len(byteOrderMark)
	}
	levels := spareLevels.Get().(*[]level)
	p.levels = *levels
	root := new(Node)
	p.skipSpace()
	if p.pos == len(text) {
		p.lose(Span{p.pos, p.pos}, "the text is empty: expected a JSON value")
	}
	p.value(root)
	*levels = p.levels
	spareLevels.Put(levels)
	p.skipSpace()
	if p.pos < len(text) {
		p.unexpected("the end of the text")
		root.Broken = true
	}
	if root.Broken {
		p.blameConflict()
	}
	slices.SortStableFunc(p.errors, func(a, b Error) int { return a.Span.Start - b.Span.Start })
	return root, p.errors
}

const byteOrderMark = "\uFEFF"

type parser struct {
	text string
	pos  int

	open      []Kind
	levels    []level // one for each depth that was reached
	room      lists.Room[Node]
	values    int
	decoder   *decoder   // if set, takes the children in place of the tree
	unchanged *unchanged // if set, has containers that need no parsing

	errors []Error
	doubts int
	lost   bool
	// seeksPasted lets a string go on past raw line breaks and bare quotes, where the rest then makes sense.
	seeksPasted bool
}

// value parses the value at pos into n. Before a comma, a closing bracket
// or the end it consumes nothing and leaves n Missing.
func (p *parser) value(n *Node) {
	doubts := p.doubts
	n.start = int32(p.pos)
	switch c := p.peek(); {
	case c == '"':
		n.setText(String, p.stringValue())
	case c == '{':
		p.container(n, Object, '}')
	case c == '[':
		p.container(n, Array, ']')
	case p.atDelimiter():
		p.unexpected("a value")
	default:
		p.bareValue(n)
	}
	n.end = int32(p.pos)
	n.Broken = p.doubts != doubts
}

func (p *parser) stringValue() string {
	if p.seeksPasted && !p.lost && len(p.open) > 0 && p.open[len(p.open)-1] == Object {
		if content, found := p.pasted(); found {
			return content
		}
	}
	return p.quoted()
}

func (p *parser) container(n *Node, kind Kind, closer byte) {
	n.Kind = kind
	opening := Span{p.pos, p.pos + 1}
	if len(p.open) == MaxDepth {
		p.abandon(opening, "nesting is deeper than the limit of 1,000 levels")
		return
	}
	depth, children := len(p.open), 0
	if earlier := p.findUnchanged(); earlier != nil {
		n.setChildren(p.move(earlier.Children(), int32(p.pos)-earlier.start))
		p.pos += int(earlier.end - earlier.start)
		return
	}
	p.open = append(p.open, kind)
	if depth == len(p.levels) {
		p.levels = append(p.levels, nil)
	}
	p.pos++
	for ; p.seekChild(opening, closer, children == 0); children++ {
		p.values++
		if p.values > MaxValues {
			p.abandon(Span{p.pos, p.pos + 1}, "the text holds more than the limit of 16 million values")
			break
		}
		if len(p.levels[depth]) == maxItems {
			p.abandon(Span{p.pos, p.pos + 1}, "this passes the limit of 4 million items in one array or object")
			break
		}
		child := p.levels[depth].add()
		if kind == Object {
			p.member(child)
		} else {
			p.value(child)
		}
		if p.decoder != nil {
			p.decoder.add(kind, child)
			p.levels[depth].empty()
		}
	}
	p.open = p.open[:depth]
	if p.decoder != nil {
		p.decoder.close(kind, children)
	} else {
		n.setChildren(p.levels[depth].close(p))
	}
}

// seekChild moves to the next child of the open container. At the container's
// end, written or evidently forgotten, it returns false.
func (p *parser) seekChild(opening Span, closer byte, first bool) bool {
	previousEnd := p.pos
	p.skipSpace()
	comma := -1
	for p.peek() == ',' {
		if first || comma >= 0 {
			p.doubt(Span{p.pos, p.pos + 1}, Malformed, "unexpected comma: no value comes before it")
		}
		comma = p.pos
		p.pos++
		p.skipSpace()
	}
	if p.peek() == closer {
		if comma >= 0 && !first {
			p.note(Span{comma, comma + 1}, TrailingComma, "JSON allows no trailing comma: remove it")
		}
		p.pos++
		return false
	}
	if p.closerForgotten(closer) {
		p.unclosed(opening, closer)
		if comma >= 0 && p.pos < len(p.text) && !p.atDelimiter() {
			p.pos = comma // It belongs to the enclosing container.
		}
		return false
	}
	if !first && comma < 0 {
		p.missingComma(previousEnd, closer)
	}
	return true
}

// closerForgotten reports whether what follows can only belong to an enclosing container.
func (p *parser) closerForgotten(closer byte) bool {
	if p.atDelimiter() {
		return true
	}
	if len(p.open) < 2 {
		return false
	}
	if parent := p.open[len(p.open)-2]; closer == '}' {
		return parent == Array && p.peek() == '{'
	} else if parent == Object {
		return p.atKey()
	}
	return false
}

func (p *parser) unclosed(opening Span, closer byte) {
	if p.lost {
		p.doubts++
	} else if what := p.open[len(p.open)-1]; p.pos == len(p.text) {
		p.lose(opening, fmt.Sprintf(`this %s is never closed: the text ends before its "%c"`, what, closer))
	} else {
		line := NewLines(p.text[:opening.Start]).Count()
		p.unexpected(fmt.Sprintf(`"%c" to close the %s that opens on line %d`, closer, what, line))
	}
	// A closer of the wrong sort that nothing else is waiting for stands for this one.
	if c := p.peek(); c == '}' && !slices.Contains(p.open, Object) || c == ']' && !slices.Contains(p.open, Array) {
		p.pos++
	}
}

func (p *parser) missingComma(previousEnd int, closer byte) {
	if c := p.peek(); closer == '}' && p.atKey() || closer == ']' && (c == '{' || c == '[' || c == '"') && !p.atKey() {
		p.doubt(Span{previousEnd - 1, previousEnd}, MissingComma, "a comma is missing after this value")
	} else {
		p.unexpected(fmt.Sprintf(`"," or "%c"`, closer))
	}
}

func (p *parser) member(n *Node) {
	doubts := p.doubts
	n.keyStart = int32(p.pos)
	switch p.peek() {
	case '"':
		n.Key = p.quoted()
	case '{', '[':
		p.unexpected("a key in double quotes")
		p.value(new(Node))
	default:
		n.Key = p.bareKey()
	}
	n.keyEnd = int32(p.pos)
	if rest := p.text[p.pos:]; len(rest) > 2 && rest[:2] == ": " && startsValue[rest[2]] {
		p.pos += 2 // Nearly every member is written so, and needs no search for what is amiss.
		p.value(n)
	} else {
		p.afterKey(n)
	}
	n.Broken = p.doubts != doubts
}

var startsValue = [256]bool{'"': true, '{': true, '[': true}

// afterKey parses a member's colon and value, either of which may be missing.
func (p *parser) afterKey(n *Node) {
	afterKey := p.pos
	p.skipSpace()
	hasColon := p.peek() == ':'
	if hasColon {
		p.pos++
		afterKey = p.pos
		p.skipSpace()
	} else if !p.lost {
		p.lose(n.KeySpan(), `expected ":" and a value after this key`)
	}
	switch {
	case p.atDelimiter() || p.onNewLine(afterKey) && (!hasColon || p.atKey()):
		p.lose(Span{int(n.keyStart), afterKey}, "this key has no value")
		n.start, n.end = int32(afterKey), int32(afterKey)
		if hasColon {
			n.end += int32(len(p.text[afterKey:]) - len(strings.TrimLeft(p.text[afterKey:], " \t")))
		}
		p.pos = int(n.end)
	default:
		p.value(n)
	}
}
