package mask

import (
	"html"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

const (
	// escapeMarks begin the escapes of URLs, forms, JSON and HTML.
	escapeMarks = `%+\&`
	// escapable are the characters that a backslash and the letter at the same place stand for.
	escapable     = "\"\\/'\b\f\n\r\t\a\v"
	escapeLetters = `"\/'bfnrtav`
	// maxNesting is how often text may have been encoded over again, as is a URL in a query.
	maxNesting     = 3
	maxBackslashes = 1 << maxNesting
	longestEntity  = 12
)

// appendSpellings appends the end of each spelling of one character that begins at that offset.
func appendSpellings(ends []int, text string, at int, character string) []int {
	keep := func(end int) {
		if end >= 0 {
			ends = append(ends, end)
		}
	}
	end := at
	for i := range len(character) {
		end = skipByte(text, end, character[i])
	}
	keep(end)
	if at >= len(text) || strings.IndexByte(escapeMarks, text[at]) < 0 {
		return ends
	}
	ends = appendEntities(ends, text, at, character)
	switch character {
	case " ":
		keep(skipByte(text, at, '+'))
		ends = appendEntities(ends, text, at, "+")
	case "%":
		for n := 0; n < maxNesting && end >= 0 && strings.HasPrefix(text[end:], "25"); n++ {
			end += len("25")
			keep(end)
		}
	}
	r, _ := utf8.DecodeRuneInString(character)
	// JavaScript's escape() writes %E9 and %u20AC.
	if afterPercent := skipByte(text, at, '%'); r > 0xFF {
		keep(skipUnicodeEscape(text, afterPercent, r, '%'))
	} else if r >= utf8.RuneSelf {
		keep(skipHex(text, afterPercent, r, 2))
	}
	for range maxBackslashes {
		if at = skipByte(text, at, '\\'); at < 0 {
			break
		}
		if i := strings.IndexRune(escapable, r); i >= 0 {
			keep(skipByte(text, at, escapeLetters[i]))
			ends = appendEntities(ends, text, at, character)
		}
		keep(skipUnicodeEscape(text, at, r, '\\'))
		if r <= 0xFF {
			keep(skipHex(text, skipByte(text, at, 'x'), r, 2))
		}
	}
	return ends
}

// appendEntities is appendSpellings for HTML's character references, whose own marks may be escaped.
func appendEntities(ends []int, text string, at int, character string) []int {
	at = max(skipByte(text, at, '&'), skipUnicodeEscape(text, skipByte(text, at, '\\'), '&', '\\'))
	for n := 0; n < maxNesting && at >= 0; n++ {
		opening := "&"
		if digits := skipByte(text, at, '#'); digits >= 0 {
			opening, at = "&#", digits
		}
		length := strings.IndexAny(text[at:min(len(text), at+longestEntity)], ";%")
		end := skipByte(text, at+length, ';')
		if length < 1 || end < 0 {
			break
		}
		meant := html.UnescapeString(opening + text[at:at+length] + ";")
		if meant == character {
			ends = append(ends, end)
		}
		if meant != "&" {
			break
		}
		at = end
	}
	return ends
}

// The skip functions return the offset after what they expect, or -1 if it is not there or at is -1.

// skipByte expects c, plain or percent-encoded.
func skipByte(text string, at int, c byte) int {
	switch {
	case at < 0 || at >= len(text):
		return -1
	case text[at] == c:
		return at + 1
	case text[at] != '%':
		return -1
	}
	at++
	for n := 1; n < maxNesting && strings.HasPrefix(text[at:], "25"); n++ {
		at += len("25")
	}
	return skipHex(text, at, rune(c), 2)
}

// skipUnicodeEscape expects what follows the first mark in the \u or %u escape of r.
func skipUnicodeEscape(text string, at int, r rune, mark byte) int {
	if utf16.RuneLen(r) == 2 {
		high, low := utf16.EncodeRune(r)
		at, r = skipByte(text, skipUnicodeEscape(text, at, high, mark), mark), low
		for n := 1; n < maxBackslashes && skipByte(text, at, mark) >= 0; n++ {
			at = skipByte(text, at, mark)
		}
	}
	return skipHex(text, skipByte(text, at, 'u'), r, 4)
}

// skipHex expects n as that many hexadecimal digits, in either case.
func skipHex(text string, at int, n rune, digits int) int {
	if at < 0 || at+digits > len(text) {
		return -1
	}
	for i := range digits {
		digit := n >> (4 * (digits - 1 - i)) & 0xF
		if c := text[at+i]; c != "0123456789abcdef"[digit] && c != "0123456789ABCDEF"[digit] {
			return -1
		}
	}
	return at + digits
}
