package edit

import (
	"cmp"
	"strings"
)

// sampleBytes is how much text on each side of a place tells its style.
const sampleBytes = 600

// style is how an author writes JSON. The zero style writes {"a": [1, 2]}.
type style struct {
	// compact is for {"a":[1,2]}.
	compact bool
	// padded is for { "a": [1, 2] }.
	padded bool
	// expanded gives every child a line of its own, as JSON.stringify does. Otherwise a short container takes one line.
	expanded bool
}

// styleAt reads the style of the text around an offset.
func styleAt(text string, offset int) style {
	sample := text[max(offset-sampleBytes, 0):min(offset+sampleBytes, len(text))]
	padded, tight := strings.Count(sample, `{ "`), strings.Count(sample, `{"`)
	opened := strings.Count(sample, "{\n") + strings.Count(sample, "{\r")
	s := style{compact: 2*strings.Count(sample, `": `) < strings.Count(sample, `":`)}
	s.expanded = padded+tight == 0 && opened > 1
	s.padded = !s.compact && (padded > tight || tight == 0 && opened > 0)
	return s
}

// space is what follows a comma or a colon.
func (s style) space() string {
	if s.compact {
		return ""
	}
	return " "
}

// pad is what stands inside the braces of an object on one line.
func (s style) pad() string {
	if s.padded {
		return " "
	}
	return ""
}

// indentStep returns one level of a file's indentation, which is that of its first key.
func indentStep(text string) string {
	lineStart := lineStartBefore(text, max(strings.IndexByte(text, '"'), 0))
	return cmp.Or(strings.TrimLeft(lineStart, "\r\n"), "  ")
}
