// Package picture writes and reads numbers and times by the picture strings of
// XPath 3.1 (https://www.w3.org/TR/xpath-functions-31/), in English.
package picture

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

type numbering uint8

const (
	decimal numbering = iota
	alphabetic
	roman
	words
)

type letterCase uint8

const (
	lower letterCase = iota
	upper
	title
)

// caseOf returns the case in which a presentation such as w, W or Ww is written.
func caseOf(presentation string) letterCase {
	switch presentation {
	case strings.ToLower(presentation):
		return lower
	case strings.ToUpper(presentation):
		return upper
	}
	return title
}

// apply changes text from title case.
func (c letterCase) apply(text string) string {
	switch c {
	case lower:
		return strings.ToLower(text)
	case upper:
		return strings.ToUpper(text)
	}
	return text
}

// Integer is a parsed picture of fn:format-integer.
type Integer struct {
	numbering numbering
	letters   letterCase
	ordinal   bool

	zero                rune
	mandatory, optional int // digits
	grouping            grouping
}

// ParseInteger parses a picture.
func ParseInteger(picture string) (*Integer, error) {
	f := &Integer{zero: '0'}
	if i := strings.LastIndexByte(picture, ';'); i >= 0 {
		picture, f.ordinal = picture[:i], strings.HasPrefix(picture[i+1:], "o")
	}
	f.letters = caseOf(picture)
	switch picture {
	case "a", "A":
		f.numbering = alphabetic
	case "i", "I":
		f.numbering = roman
	case "w", "W", "Ww":
		f.numbering = words
	default:
		return f, f.parseDigits(picture)
	}
	return f, nil
}

func (f *Integer) parseDigits(picture string) error {
	for _, r := range slices.Backward([]rune(picture)) {
		switch {
		case r == '#':
			f.optional++
		case !unicode.IsDigit(r):
			f.grouping.separators = append(f.grouping.separators, separator{f.mandatory + f.optional, r})
		case f.mandatory > 0 && zeroOf(r) != f.zero:
			return errors.New("the picture mixes the digits of different scripts")
		default:
			f.zero = zeroOf(r)
			f.mandatory++
		}
	}
	if f.mandatory == 0 {
		return fmt.Errorf("the picture %q has no digit, and is none of a, A, i, I, w, W and Ww", picture)
	}
	f.grouping.extrapolate()
	return nil
}

// zeroOf relies on Unicode keeping each script's digits in a run of ten.
func zeroOf(digit rune) rune {
	first := digit
	for unicode.IsDigit(first - 1) {
		first--
	}
	return digit - (digit-first)%10
}

// Format writes a finite whole number.
func (f *Integer) Format(n float64) string {
	if n < 0 {
		return "-" + f.Format(-n)
	}
	const largestRoman = 1e6
	digits := strconv.FormatFloat(math.Abs(n), 'f', -1, 64)
	switch {
	case f.numbering == words:
		return f.letters.apply(spell(digits, f.ordinal))
	case f.numbering == roman && n <= largestRoman:
		return f.letters.apply(toRoman(int(n)))
	case f.numbering == alphabetic && n < 1<<53:
		return f.letters.apply(toLetters(int64(n)))
	}
	text := f.grouping.write(padLeft(digits, f.mandatory), f.zero)
	if f.ordinal {
		text += ordinalSuffix(digits)
	}
	return text
}

func padLeft(digits string, width int) string {
	return strings.Repeat("0", max(width-len(digits), 0)) + digits
}

func ordinalSuffix(digits string) string {
	digits = padLeft(digits, 2)
	if tens, units := digits[len(digits)-2], digits[len(digits)-1]; tens != '1' && '1' <= units && units <= '3' {
		return [...]string{"st", "nd", "rd"}[units-'1']
	}
	return "th"
}

// Read is the inverse of Format.
func (f *Integer) Read(text string) (n float64, ok bool) {
	text, negative := strings.CutPrefix(text, "-")
	switch f.numbering {
	case words:
		n, ok = readWords(strings.ToLower(text))
	case roman:
		n, ok = fromRoman(strings.ToUpper(text))
	case alphabetic:
		n, ok = fromLetters(strings.ToUpper(text))
	default:
		n, ok = f.readDigits(text)
	}
	if negative {
		n = -n
	}
	return n, ok && !math.IsInf(n, 0)
}

func (f *Integer) readDigits(text string) (float64, bool) {
	if f.ordinal && len(text) > 2 && slices.Contains([]string{"st", "nd", "rd", "th"}, strings.ToLower(text[len(text)-2:])) {
		text = text[:len(text)-2]
	}
	var digits []byte
	for _, r := range text {
		if f.zero <= r && r <= f.zero+9 {
			digits = append(digits, byte('0'+r-f.zero))
		} else if digits == nil || !slices.ContainsFunc(f.grouping.separators, func(s separator) bool { return s.symbol == r }) {
			return 0, false
		}
	}
	n, err := strconv.ParseFloat(string(digits), 64)
	return n, err == nil
}

// separator is a grouping separator, with the number of digits to its right.
type separator struct {
	position int
	symbol   rune
}

type grouping struct {
	separators []separator // from right to left
	regular    bool        // the first repeats without end
}

func (g *grouping) extrapolate() {
	for i, s := range g.separators {
		if first := g.separators[0]; s.symbol != first.symbol || s.position != (i+1)*first.position || s.position == 0 {
			return
		}
	}
	g.regular = len(g.separators) > 0
}

// write puts separators among ASCII digits, and moves those to the script of zero.
func (g *grouping) write(digits string, zero rune) string {
	var out []rune
	pending := g.separators
	for position := range len(digits) {
		if g.regular && position > 0 && position%pending[0].position == 0 {
			out = append(out, pending[0].symbol)
		}
		for ; !g.regular && len(pending) > 0 && pending[0].position == position; pending = pending[1:] {
			out = append(out, pending[0].symbol)
		}
		out = append(out, zero+rune(digits[len(digits)-1-position]-'0'))
	}
	slices.Reverse(out)
	return string(out)
}
