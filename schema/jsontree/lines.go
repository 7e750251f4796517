package jsontree

import (
	"sort"
	"strings"
	"sync"
	"unicode/utf8"
)

// Unit is what a column counts.
type Unit uint8

// The units of columns.
const (
	Bytes Unit = iota
	UTF16
	CodePoints
)

// Position is a line and a column, both from 0.
type Position struct{ Line, Column int }

// Lines converts between offsets and positions. A line ends with LF, CRLF or CR.
// It is safe for concurrent use.
type Lines struct {
	text   string
	starts []int32

	// Running totals at each block keep a column cheap on a very long line.
	countOnce sync.Once
	totals    [][CodePoints + 1]int
}

const blockSize = 1024

// NewLines indexes text.
func NewLines(text string) *Lines {
	starts := make([]int32, 1, strings.Count(text, "\n")+1)
	hasCR := strings.Contains(text, "\r")
	for offset := 0; ; {
		var i int
		if hasCR {
			i = strings.IndexAny(text[offset:], "\r\n")
		} else {
			i = strings.IndexByte(text[offset:], '\n')
		}
		if i < 0 {
			return &Lines{text: text, starts: starts}
		}
		offset += i + 1
		if hasCR && strings.HasPrefix(text[offset-1:], "\r\n") {
			offset++
		}
		starts = append(starts, int32(offset))
	}
}

// Count returns the number of lines, which is at least 1.
func (l *Lines) Count() int { return len(l.starts) }

// Line returns the line that holds offset.
func (l *Lines) Line(offset int) int {
	return sort.Search(len(l.starts), func(i int) bool { return int(l.starts[i]) > offset }) - 1
}

// Span returns a line without its line end.
func (l *Lines) Span(line int) Span {
	start := int(l.starts[line])
	if line+1 == len(l.starts) {
		return Span{start, len(l.text)}
	}
	return Span{start, start + len(strings.TrimRight(l.text[start:l.starts[line+1]], "\r\n"))}
}

// Position returns the position of offset.
func (l *Lines) Position(offset int, unit Unit) Position {
	offset = min(max(offset, 0), len(l.text))
	line := l.Line(offset)
	start := int(l.starts[line])
	if offset-start <= blockSize {
		return Position{line, width(l.text[start:offset], unit)}
	}
	return Position{line, l.widthBefore(offset, unit) - l.widthBefore(start, unit)}
}

// Offset returns the offset of a position. One past the end of its line or of the text is moved back to that end.
func (l *Lines) Offset(at Position, unit Unit) int {
	if at.Line >= len(l.starts) {
		return len(l.text)
	}
	line := l.Span(max(at.Line, 0))
	offset, column := l.approach(line, at.Column, unit)
	for offset < line.End {
		_, size := utf8.DecodeRuneInString(l.text[offset:])
		column += width(l.text[offset:offset+size], unit)
		if column > at.Column {
			break
		}
		offset += size
	}
	return offset
}

// approach returns the start of a character that is at most a block before a column, and its own column.
func (l *Lines) approach(line Span, column int, unit Unit) (int, int) {
	if column <= blockSize {
		return line.Start, 0
	}
	before := l.widthBefore(line.Start, unit)
	block := sort.Search(line.End/blockSize+1, func(i int) bool { return l.totals[i][unit]-before > column }) - 1
	offset := max(line.Start, block*blockSize)
	for offset > line.Start && offset < line.End && !utf8.RuneStart(l.text[offset]) {
		offset--
	}
	return offset, l.widthBefore(offset, unit) - before
}

func (l *Lines) widthBefore(offset int, unit Unit) int {
	l.countOnce.Do(func() {
		l.totals = make([][CodePoints + 1]int, len(l.text)/blockSize+1)
		for i := 1; i < len(l.totals); i++ {
			for unit := Bytes; unit <= CodePoints; unit++ {
				l.totals[i][unit] = l.totals[i-1][unit] + width(l.text[(i-1)*blockSize:i*blockSize], unit)
			}
		}
	})
	block := offset / blockSize
	return l.totals[block][unit] + width(l.text[block*blockSize:offset], unit)
}

// width counts by leading bytes, so s may begin or end inside a character.
func width(s string, unit Unit) int {
	if unit == Bytes {
		return len(s)
	}
	count := 0
	for i := range len(s) {
		if utf8.RuneStart(s[i]) {
			count++
		}
		if unit == UTF16 && s[i] >= 0xF0 {
			count++
		}
	}
	return count
}
