package mask

import (
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Encoders disagree on which characters they escape, so a secret is matched one
// character at a time, and each may be plain, percent-encoded or JSON-escaped.
const (
	// maxNesting is how often text may have been encoded over again, as is a URL in a query.
	maxNesting     = 3
	maxBackslashes = 1 << maxNesting
	// shortestRemnant is how much of a secret must stand before "…" to count as cut from it.
	shortestRemnant = 4
	ellipsis        = "…"
	// shortestToken is the same for a start that stands in single quotes, as a parser's error gives the token that it stopped at.
	shortestToken = 8
)

// match returns where the longest spelling of secret that begins at start ends, or 0.
func match(text string, start int, secret string) int {
	if c := text[start]; c != secret[0] && c != '%' && c != '\\' && c != '+' {
		return 0
	}
	// "%" and "\" are prefixes of their own escapes, so several readings may be open at once.
	var first, second [4]int
	ends, next := append(first[:0], start), second[:0]
	cut := 0
	for matched := 0; matched < len(secret); {
		_, size := utf8.DecodeRuneInString(secret[matched:])
		for _, at := range ends {
			next = appendSpellings(next, text, at, secret[matched:matched+size])
			if matched >= shortestRemnant {
				cut = max(cut, cutAt(text, at))
			}
			if matched >= shortestToken && strings.HasSuffix(text[:start], "'") && strings.HasPrefix(text[at:], "'") {
				cut = max(cut, at)
			}
		}
		if len(next) == 0 {
			return cut
		}
		slices.Sort(next)
		ends, next = slices.Compact(next), ends[:0]
		matched += size
	}
	return ends[len(ends)-1]
}

// cutAt returns the offset of an ellipsis that stands at that place, or after half an escape there, or 0.
func cutAt(text string, at int) int {
	rest := text[at:]
	switch {
	case strings.HasPrefix(rest, ellipsis):
		return at
	case strings.HasPrefix(rest, "%"), strings.HasPrefix(rest, `\`):
		if i := strings.Index(rest[:min(len(rest), len(`\ud83d\ude0`+ellipsis))], ellipsis); i >= 0 {
			return at + i
		}
	}
	return 0
}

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
	switch character {
	case " ":
		keep(skipByte(text, at, '+'))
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
		if i := strings.IndexRune("\"\\/'\b\f\n\r\t\a\v", r); i >= 0 {
			keep(skipByte(text, at, `"\/'bfnrtav`[i]))
		}
		keep(skipUnicodeEscape(text, at, r, '\\'))
		if r <= 0xFF {
			keep(skipHex(text, skipByte(text, at, 'x'), r, 2))
		}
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
