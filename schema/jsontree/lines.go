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
	// text has an LF in place of each lone CR.
	text string
	// breaks counts the line ends before each block. That is many times faster to find than where each line starts.
	breaks []int
	count  int

	// Running totals at each block keep a column cheap on a very long line.
	countOnce sync.Once
	totals    [][CodePoints + 1]int
}

const blockSize = 1024

// NewLines indexes text.
func NewLines(text string) *Lines {
	if returns := strings.Count(text, "\r"); returns > 0 && returns > strings.Count(text, "\r\n") {
		text = strings.NewReplacer("\r\n", "\r\n", "\r", "\n").Replace(text)
	}
	l := &Lines{text: text, breaks: make([]int, len(text)/blockSize+1)}
	for i := 1; i < len(l.breaks); i++ {
		l.breaks[i] = l.breaks[i-1] + strings.Count(text[(i-1)*blockSize:i*blockSize], "\n")
	}
	l.count = l.Line(len(text)) + 1
	return l
}

// Count returns the number of lines, which is at least 1.
func (l *Lines) Count() int { return l.count }

// Line returns the line that holds offset.
func (l *Lines) Line(offset int) int {
	offset = min(max(offset, 0), len(l.text))
	block := offset / blockSize
	return l.breaks[block] + strings.Count(l.text[block*blockSize:offset], "\n")
}

// start returns the offset at which a line starts.
func (l *Lines) start(line int) int {
	block := max(sort.SearchInts(l.breaks, line)-1, 0)
	offset := block * blockSize
	for range line - l.breaks[block] {
		offset = l.After(offset)
	}
	return offset
}

// After returns where the line after an offset starts. In the last line it returns the offset.
func (l *Lines) After(offset int) int { return offset + strings.IndexByte(l.text[offset:], '\n') + 1 }

// Span returns a line without its line end.
func (l *Lines) Span(line int) Span {
	start := l.start(line)
	if line+1 == l.count {
		return Span{start, len(l.text)}
	}
	return Span{start, start + len(strings.TrimRight(l.text[start:l.After(start)], "\r\n"))}
}

// Position returns the position of offset.
func (l *Lines) Position(offset int, unit Unit) Position {
	const shortLine = 200
	offset = min(max(offset, 0), len(l.text))
	line, near := l.Line(offset), l.text[max(offset-shortLine, 0):offset]
	if i := strings.LastIndexByte(near, '\n'); i >= 0 {
		return Position{line, width(near[i+1:], unit)}
	}
	start := l.start(line)
	if offset-start <= blockSize {
		return Position{line, width(l.text[start:offset], unit)}
	}
	return Position{line, l.widthBefore(offset, unit) - l.widthBefore(start, unit)}
}

// Offset returns the offset of a position. One past the end of its line or of the text is moved back to that end.
func (l *Lines) Offset(at Position, unit Unit) int {
	if at.Line >= l.count {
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
