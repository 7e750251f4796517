package picture

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

var romanNumerals = [...]struct {
	symbol string
	worth  int
}{
	{"M", 1000}, {"CM", 900}, {"D", 500}, {"CD", 400}, {"C", 100}, {"XC", 90},
	{"L", 50}, {"XL", 40}, {"X", 10}, {"IX", 9}, {"V", 5}, {"IV", 4}, {"I", 1},
}

func toRoman(n int) (text string) {
	for _, numeral := range romanNumerals {
		text += strings.Repeat(numeral.symbol, n/numeral.worth)
		n %= numeral.worth
	}
	return text
}

func fromRoman(text string) (n float64, ok bool) {
	for _, numeral := range romanNumerals {
		for ; strings.HasPrefix(text, numeral.symbol); text = text[len(numeral.symbol):] {
			n += float64(numeral.worth)
		}
	}
	return n, text == ""
}

// toLetters counts as the columns of a spreadsheet do.
func toLetters(n int64) (text string) {
	for ; n > 0; n = (n - 1) / 26 {
		text = string(rune('A'+(n-1)%26)) + text
	}
	return text
}

func fromLetters(text string) (n float64, ok bool) {
	for _, r := range text {
		if r < 'A' || r > 'Z' {
			return 0, false
		}
		n = n*26 + float64(r-'A'+1)
	}
	return n, true
}

var (
	smallNumbers = [...]string{
		"Zero", "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine", "Ten",
		"Eleven", "Twelve", "Thirteen", "Fourteen", "Fifteen", "Sixteen", "Seventeen", "Eighteen", "Nineteen",
	}
	tens   = [...]string{2: "Twenty", "Thirty", "Forty", "Fifty", "Sixty", "Seventy", "Eighty", "Ninety"}
	scales = [...]scale{{"Trillion", 12}, {"Billion", 9}, {"Million", 6}, {"Thousand", 3}, {"Hundred", 2}}
)

type scale struct {
	name  string
	zeros int
}

// spell writes a number, given by its digits, in title case.
func spell(digits string, ordinal bool) string {
	text := cardinal(digits)
	if !ordinal {
		return text
	}
	last := strings.LastIndexAny(text, " -") + 1
	return text[:last] + ordinalOf(text[last:])
}

func cardinal(digits string) string {
	for _, scale := range scales {
		split := len(digits) - scale.zeros
		if split <= 0 {
			continue
		}
		text := cardinal(digits[:split]) + " " + scale.name
		switch rest := strings.TrimLeft(digits[split:], "0"); len(rest) {
		case 0:
			return text
		case 1, 2:
			return text + " and " + cardinal(rest)
		default:
			return text + ", " + cardinal(rest)
		}
	}
	switch n, _ := strconv.Atoi(digits); {
	case n < len(smallNumbers):
		return smallNumbers[n]
	case n%10 == 0:
		return tens[n/10]
	default:
		return tens[n/10] + "-" + smallNumbers[n%10]
	}
}

func ordinalOf(word string) string {
	irregular := [...]string{1: "First", 2: "Second", 3: "Third", 5: "Fifth", 8: "Eighth", 9: "Ninth", 12: "Twelfth"}
	if i := slices.Index(smallNumbers[:len(irregular)], word); i >= 0 && irregular[i] != "" {
		return irregular[i]
	}
	if stem, ok := strings.CutSuffix(word, "y"); ok {
		return stem + "ieth"
	}
	return word + "th"
}

// worthOf returns the value of one cardinal or ordinal word.
func worthOf(word string) (float64, bool) {
	names := func(name string) bool {
		return name != "" && (strings.EqualFold(word, name) || strings.EqualFold(word, ordinalOf(name)))
	}
	if i := slices.IndexFunc(smallNumbers[:], names); i >= 0 {
		return float64(i), true
	}
	if i := slices.IndexFunc(tens[:], names); i >= 0 {
		return float64(10 * i), true
	}
	if i := slices.IndexFunc(scales[:], func(s scale) bool { return names(s.name) }); i >= 0 {
		return math.Pow10(scales[i].zeros), true
	}
	return 0, false
}

func readWords(text string) (float64, bool) {
	const longest = 2000 // more than any finite number needs
	if text == "" || len(text) > longest || strings.Trim(text, " ,-") != text || strings.HasSuffix(text, "and") && !strings.HasSuffix(text, "thousand") {
		return 0, false
	}
	// A scale multiplies all the terms before it that it does not stand under, as "two hundred" in "two hundred thousand".
	type term struct{ worth, scale float64 }
	var terms []term
	for _, word := range strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" ,-", r) }) {
		worth, ok := worthOf(word)
		switch {
		case word == "and" && terms != nil:
		case !ok:
			return 0, false
		case worth < 100:
			terms = append(terms, term{worth, 1})
		default:
			count := 0.0
			for ; len(terms) > 0 && terms[len(terms)-1].scale <= worth; terms = terms[:len(terms)-1] {
				count += terms[len(terms)-1].worth
			}
			terms = append(terms, term{shift(max(count, 1), int(math.Round(math.Log10(worth)))), worth})
		}
	}
	total := 0.0
	for _, t := range terms {
		total += t.worth
	}
	return total, true
}
