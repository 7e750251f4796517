package report

import (
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"bgltools/runtime/host/apikey"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/printable"
)

const (
	// A longer line is cut to a window of this many bytes, of which windowLead come before the mark.
	windowSize = 140
	windowLead = 50

	ellipsis = "..."
	tab      = "    "
)

// source is a file that excerpts are taken from.
type source struct {
	*schema.Document
	secrets []apikey.Key
}

// excerpt is a line as it is shown, in three parts.
type excerpt struct{ before, marked, after string }

// excerptOf returns a line, or a window of it, with the part that span covers as marked.
func (s source) excerptOf(line int, span jsontree.Span) excerpt {
	whole := s.Lines().Span(line)
	start := min(max(span.Start, whole.Start), whole.End)
	from := s.runeStart(max(whole.Start, min(start-windowLead, whole.End-windowSize)), whole.Start)
	to := s.runeStart(min(whole.End, from+windowSize), start)
	end := min(max(span.End, start), to)

	e := excerpt{s.shown(from, start), s.shown(start, end), s.shown(end, to)}
	if from > whole.Start {
		e.before = ellipsis + e.before
	}
	if to < whole.End {
		e.after += ellipsis
	}
	// A workflow command may straddle two parts.
	if row := "|" + e.before + e.marked + e.after; printable.Line(row) != row {
		escape := func(part string) string { return strings.ReplaceAll(part, "#", `\x23`) }
		e = excerpt{escape(e.before), escape(e.marked), escape(e.after)}
	}
	return e
}

// runeStart moves offset back to the start of a character, but not before floor.
func (s source) runeStart(offset, floor int) int {
	floor = max(floor, offset-utf8.UTFMax+1)
	for offset > floor && offset < len(s.Text) && !utf8.RuneStart(s.Text[offset]) {
		offset--
	}
	return offset
}

// shown returns a piece of the text with secrets masked, also those that it holds only in part.
func (s source) shown(from, to int) string {
	if from == to {
		return ""
	}
	first := sort.Search(len(s.secrets), func(i int) bool { return s.secrets[i].End > from })
	return Inert(strings.ReplaceAll(mask(s.Text, jsontree.Span{Start: from, End: to}, s.secrets[first:]), "\t", tab))
}

// marker returns the line that goes under the excerpt, as its indentation and its marks.
func (e excerpt) marker() (indent, marks string) {
	return strings.Repeat(" ", cells(e.before)), "^" + strings.Repeat("~", max(cells(e.marked)-1, 0))
}

// cells returns how many columns of a terminal s takes.
func cells(s string) (count int) {
	for _, r := range s {
		if r < utf8.RuneSelf {
			count++
		} else if !unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf) {
			count++
			if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
				count++
			}
		}
	}
	return count
}
