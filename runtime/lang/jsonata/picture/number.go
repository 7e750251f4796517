package picture

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// shift multiplies by a power of ten without the error of binary arithmetic.
func shift(n float64, places int) float64 {
	mantissa, exponent, finite := strings.Cut(strconv.FormatFloat(n, 'e', -1, 64), "e")
	if !finite {
		return n
	}
	power, _ := strconv.Atoi(exponent)
	shifted, _ := strconv.ParseFloat(mantissa+"e"+strconv.Itoa(power+places), 64) // Out of range is infinite.
	return shifted
}

// Round rounds n, as it is written in decimal, to that many places. A half goes to the even digit.
func Round(n float64, places int) float64 {
	if places == 0 {
		return math.RoundToEven(n)
	}
	shifted := shift(n, places)
	if math.Abs(shifted) >= 1<<53 {
		return n
	}
	return shift(math.RoundToEven(shifted), -places)
}

// symbols are the properties of a decimal format.
type symbols struct {
	point, group, exponent, zero, digit rune
	minus, percent, perMille, divider   string
}

func symbolsOf(options map[string]string) symbols {
	character := func(name, fallback string) rune {
		r, _ := utf8.DecodeRuneInString(cmp.Or(options[name], fallback))
		return r
	}
	return symbols{
		point:    character("decimal-separator", "."),
		group:    character("grouping-separator", ","),
		exponent: character("exponent-separator", "e"),
		zero:     character("zero-digit", "0"),
		digit:    character("digit", "#"),
		minus:    cmp.Or(options["minus-sign"], "-"),
		percent:  cmp.Or(options["percent"], "%"),
		perMille: cmp.Or(options["per-mille"], "‰"),
		divider:  cmp.Or(options["pattern-separator"], ";"),
	}
}

func (s symbols) isMandatory(r rune) bool { return s.zero <= r && r <= s.zero+9 }
func (s symbols) isDigit(r rune) bool     { return r == s.digit || s.isMandatory(r) }
func (s symbols) isActive(r rune) bool    { return r == s.point || r == s.group || s.isDigit(r) }

// numberFormat is one sub-picture of fn:format-number.
type numberFormat struct {
	symbols
	prefix, suffix  string
	places          int // by which a percent or per-mille sign moves the point
	whole, fraction digitRun
	scale           int // the digits before the point, beside an exponent
	exponentDigits  int
}

// digitRun is the part of a picture on one side of the point, read away from it.
type digitRun struct {
	least, most int
	grouping    grouping
}

// FormatNumber writes a finite number. The options are named as the properties of a decimal format.
func FormatNumber(n float64, picture string, options map[string]string) (string, error) {
	s := symbolsOf(options)
	var formats []*numberFormat
	for part := range strings.SplitSeq(picture, s.divider) {
		f, err := parseNumberFormat(part, s)
		if err == nil && len(formats) == 2 {
			err = errors.New("more than two parts")
		}
		if err != nil {
			return "", fmt.Errorf("the picture %q has %w", picture, err)
		}
		formats = append(formats, f)
	}
	f := formats[0]
	if n < 0 && len(formats) == 2 {
		f = formats[1]
	} else if n < 0 {
		f.prefix = s.minus + f.prefix
	}
	if n = shift(math.Abs(n), f.places); math.IsInf(n, 0) {
		return f.prefix + cmp.Or(options["infinity"], "Infinity") + f.suffix, nil
	}
	return f.prefix + f.digits(n) + f.suffix, nil
}

func parseNumberFormat(picture string, s symbols) (*numberFormat, error) {
	if !strings.ContainsFunc(picture, s.isDigit) {
		return nil, errors.New("no digit")
	}
	rest := strings.TrimLeftFunc(picture, func(r rune) bool { return !s.isActive(r) })
	active := strings.TrimRightFunc(rest, func(r rune) bool { return !s.isActive(r) })
	f := &numberFormat{symbols: s, prefix: picture[:len(picture)-len(rest)], suffix: rest[len(active):]}

	percents, perMilles := strings.Count(picture, s.percent), strings.Count(picture, s.perMille)
	f.places = 2*percents + 3*perMilles
	mantissa, exponent, scientific := strings.Cut(active, string(s.exponent))
	f.exponentDigits = utf8.RuneCountInString(exponent)
	switch {
	case percents+perMilles > 1:
		return nil, errors.New("more than one percent or per-mille sign")
	case scientific && f.places > 0:
		return nil, errors.New("both an exponent and a percent or per-mille sign")
	case strings.ContainsFunc(exponent, func(r rune) bool { return !s.isMandatory(r) }):
		return nil, errors.New("something other than digits in its exponent")
	case !strings.ContainsFunc(mantissa, s.isDigit):
		return nil, errors.New("no digit before its exponent")
	}

	whole, fraction, _ := strings.Cut(mantissa, string(s.point))
	if err := cmp.Or(f.whole.parse([]rune(reversed(whole)), s), f.fraction.parse([]rune(fraction), s)); err != nil {
		return nil, err
	}
	f.whole.grouping.extrapolate()
	f.adjust()
	return f, nil
}

func (d *digitRun) parse(run []rune, s symbols) error {
	for i, r := range run {
		switch {
		case r == s.point:
			return errors.New("more than one decimal separator")
		case r == s.group && (i == 0 || run[i-1] == s.group):
			return errors.New("a grouping separator that is not between digits")
		case r == s.group:
			d.grouping.separators = append(d.grouping.separators, separator{d.most, r})
		case r == s.digit:
			d.most++
		case !s.isMandatory(r):
			return fmt.Errorf("%q among its digits", r)
		case d.least < d.most:
			return errors.New("an optional digit between a mandatory one and the decimal separator")
		default:
			d.least++
			d.most++
		}
	}
	return nil
}

// adjust makes sure that some digit is written, by the rules of section 4.7.4.
func (f *numberFormat) adjust() {
	scientific := f.exponentDigits > 0
	f.scale = f.whole.least
	if f.whole.least == 0 && f.fraction.most == 0 {
		if scientific {
			f.fraction.least, f.fraction.most = 1, 1
		} else {
			f.whole.least = 1
		}
	}
	if scientific && f.whole.least == 0 && f.whole.most > 0 {
		f.whole.least = 1
	}
	if f.whole.least == 0 && f.fraction.least == 0 {
		f.fraction.least = 1
	}
}

// digits writes a number that is not negative.
func (f *numberFormat) digits(n float64) string {
	exponent := 0
	if f.exponentDigits > 0 && n != 0 {
		_, power, _ := strings.Cut(strconv.FormatFloat(n, 'e', -1, 64), "e")
		exponent, _ = strconv.Atoi(power)
		exponent += 1 - f.scale
		n = min(shift(n, -exponent), math.MaxFloat64)
	}
	whole, fraction, _ := strings.Cut(strconv.FormatFloat(Round(n, f.fraction.most), 'f', -1, 64), ".")
	text := f.whole.grouping.write(padLeft(strings.TrimLeft(whole, "0"), f.whole.least), f.zero)
	fraction += strings.Repeat("0", max(f.fraction.least-len(fraction), 0))
	if fraction != "" {
		text += string(f.point) + reversed(f.fraction.grouping.write(reversed(fraction), f.zero))
	}
	if f.exponentDigits > 0 {
		text += string(f.exponent)
		if exponent < 0 {
			text += f.minus
		}
		text += new(grouping).write(padLeft(strconv.Itoa(max(exponent, -exponent)), f.exponentDigits), f.zero)
	}
	return text
}

func reversed(text string) string {
	runes := []rune(text)
	slices.Reverse(runes)
	return string(runes)
}
