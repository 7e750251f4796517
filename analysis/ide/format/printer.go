package format

import (
	"strings"
	"unicode/utf8"

	"bgltools/analysis/edit"
	"bgltools/schema/jsontree"
)

// lineWidth is the most columns of a line that holds a whole object or array.
const lineWidth = 120

const (
	whiteSpace    = " \t\r\n"
	byteOrderMark = "\uFEFF"
)

// gap is the white space that belongs before a token.
type gap uint8

const (
	nothing gap = iota
	space
	newLine
	// paragraph is a new line that keeps one blank line, if any was written.
	paragraph
)

// printer walks the tokens in order, and mends the white space before each.
type printer struct {
	Options
	text           string
	within         jsontree.Span
	lineEnd, level string
	alwaysOpen     map[*jsontree.Node]bool

	pos   int // the end of the last token
	depth int
	edits []edit.Edit
}

func (p *printer) file(root *jsontree.Node) {
	p.pos = len(p.text) - len(strings.TrimPrefix(p.text, byteOrderMark))
	p.set(p.next(), "")
	if p.atComment() {
		p.pos = p.commentEnd()
		p.advance(paragraph)
	}
	p.value(root, 0)
	p.comments(paragraph)

	lineEnds := countLineEnds(p.text[p.pos:])
	if p.TrimFinalNewlines {
		lineEnds = min(lineEnds, 1)
	}
	if p.FinalNewline {
		lineEnds = max(lineEnds, 1)
	}
	p.set(len(p.text), strings.Repeat(p.lineEnd, lineEnds))
}

// value passes the value that starts at pos, in that column.
func (p *printer) value(n *jsontree.Node, column int) {
	if n.Kind < jsontree.Array {
		p.pos = n.Span().End
		return
	}
	edge, between := newLine, paragraph
	if p.staysOnItsLine(n, column) {
		edge, between = nothing, space
		if n.Kind == jsontree.Object && len(n.Children()) > 0 {
			edge = space
		}
	}
	p.pos++
	p.depth++
	for i := range n.Children() {
		if i == 0 {
			p.advance(edge)
		} else {
			p.advance(between)
		}
		p.child(&n.Children()[i], between == space)
	}
	p.comments(edge)
	p.depth--
	p.set(p.next(), p.spacing(edge))
	p.pos++
}

func (p *printer) child(n *jsontree.Node, sharesLine bool) {
	column := p.depth * p.TabSize
	if n.IsMember() {
		p.pos = n.KeySpan().End
		p.advance(nothing)
		p.pos++
		p.advance(space)
		column += p.width(n.KeySpan()) + len(": ")
	}
	if sharesLine {
		column = 0 // What fits as a whole fits in its parts.
	}
	p.value(n, column)

	ahead := *p
	for ahead.pos = ahead.next(); ahead.atComment(); ahead.pos = ahead.next() {
		ahead.pos = ahead.commentEnd()
	}
	if p.text[ahead.pos] == ',' {
		p.advance(nothing)
		p.pos++
	}
}

// staysOnItsLine reports whether an object or array is empty, or is written on one line and fits there.
func (p *printer) staysOnItsLine(n *jsontree.Node, column int) bool {
	written := p.text[n.Span().Start:n.Span().End]
	if len(n.Children()) == 0 {
		return !strings.Contains(written, "/")
	}
	return p.roomAfter(n, lineWidth-column-len(",")) >= 0 && !strings.ContainsAny(written, "\r\n")
}

// roomAfter returns what is left of room when n is put on one line, which is negative if it cannot be.
func (p *printer) roomAfter(n *jsontree.Node, room int) int {
	if n.Kind < jsontree.Array {
		return room - p.width(n.Span())
	}
	if len(n.Children()) > 0 && p.alwaysOpen[n] {
		return -1
	}
	room -= max(len(n.Children()), 1) * len(", ")
	if n.Kind == jsontree.Object && len(n.Children()) > 0 {
		room -= len("  ")
	}
	last := n.Span().Start
	for i := 0; i < len(n.Children()) && room >= 0; i++ {
		child := &n.Children()[i]
		if p.hasComment(last, child.Extent().Start) || child.IsMember() && p.hasComment(child.KeySpan().End, child.Span().Start) {
			return -1
		}
		if child.IsMember() {
			room -= p.width(child.KeySpan()) + len(": ")
		}
		room, last = p.roomAfter(child, room), child.Span().End
	}
	if room >= 0 && p.hasComment(last, n.Span().End) {
		return -1
	}
	return room
}

func (p *printer) hasComment(afterToken, beforeToken int) bool {
	return strings.Contains(p.text[afterToken:beforeToken], "/")
}

// width counts no further than it takes to know that a token fits on no line.
func (p *printer) width(token jsontree.Span) int {
	return utf8.RuneCountInString(p.text[token.Start:min(token.End, token.Start+(lineWidth+1)*utf8.UTFMax)])
}

// advance moves to the start of the next token, putting that gap before it.
func (p *printer) advance(before gap) {
	if p.comments(before) {
		before = max(before, space)
		if p.startsLine() {
			before = paragraph
		}
	}
	p.set(p.next(), p.spacing(before))
}

// comments passes the comments before the next token, and reports whether there were any.
// One that starts a line still does, and one that follows a token still follows it.
func (p *printer) comments(before gap) (found bool) {
	for ; p.atComment(); found = true {
		switch {
		case !p.startsLine():
			p.set(p.next(), " ")
		case found:
			p.set(p.next(), p.spacing(paragraph))
		default:
			p.set(p.next(), p.spacing(max(before, newLine)))
		}
		p.pos = p.commentEnd()
	}
	return found
}

// next returns the offset of the next token or comment.
func (p *printer) next() int { return len(p.text) - len(strings.TrimLeft(p.text[p.pos:], whiteSpace)) }

func (p *printer) startsLine() bool { return strings.ContainsAny(p.text[p.pos:p.next()], "\r\n") }

func (p *printer) atComment() bool { return strings.HasPrefix(p.text[p.next():], "/") }

// commentEnd returns the end of the comment at pos, without white space.
func (p *printer) commentEnd() int {
	comment := p.text[p.pos:]
	if strings.HasPrefix(comment, "//") {
		if end := strings.IndexAny(comment, "\r\n"); end >= 0 {
			comment = comment[:end]
		}
	} else if end := strings.Index(comment[len("/*"):], "*/"); end >= 0 {
		comment = comment[:end+len("/**/")]
	}
	return p.pos + len(strings.TrimRight(comment, whiteSpace))
}

func (p *printer) spacing(g gap) string {
	switch {
	case g == nothing:
		return ""
	case g == space:
		return " "
	case g == paragraph && countLineEnds(p.text[p.pos:p.next()]) > 1:
		return p.lineEnd + p.lineEnd + strings.Repeat(p.level, p.depth)
	}
	return p.lineEnd + strings.Repeat(p.level, p.depth)
}

// set replaces the white space from pos to end, and moves there.
func (p *printer) set(end int, spacing string) {
	span := jsontree.Span{Start: p.pos, End: end}
	written := p.text[p.pos:end]
	p.pos = end
	if written == spacing {
		return
	}
	// Line ends that are right are left out of the edit, so that a cursor on the line before stays put.
	if kept := strings.LastIndexAny(written, "\r\n") + 1; kept == strings.LastIndexAny(spacing, "\r\n")+1 && written[:kept] == spacing[:kept] {
		span.Start, spacing = span.Start+kept, spacing[kept:]
	}
	if span.Meets(p.within) {
		p.edits = append(p.edits, edit.Edit{Span: span, Text: spacing})
	}
}

func countLineEnds(s string) int {
	return strings.Count(s, "\n") + strings.Count(s, "\r") - strings.Count(s, "\r\n")
}
