package jsonata

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"bgltools/runtime/lang/jsonata/picture"
	"bgltools/schema/value"
)

func toNumber(a arguments) any {
	switch v := a.argument(0).(type) {
	case bool:
		if v {
			return 1.0
		}
		return 0.0
	case string:
		n, ok := parseNumber(v)
		if !ok {
			a.fail("$number cannot read %q as a number", v)
		}
		return n
	}
	return a.argument(0)
}

// parseNumber reads a decimal number, or a whole one after 0x, 0o or 0b.
func parseNumber(text string) (float64, bool) {
	const longestFinite = 1100 // binary digits
	if len(text) > 2 && len(text) < longestFinite && text[0] == '0' && strings.IndexByte("xob", text[1]|0x20) >= 0 {
		whole, ok := new(big.Int).SetString(text, 0)
		if !ok || strings.Contains(text, "_") {
			return 0, false
		}
		n, _ := whole.Float64()
		return n, isFinite(n)
	}
	unsigned := strings.TrimPrefix(text, "-")
	n, err := strconv.ParseFloat(text, 64)
	return n, err == nil && isDigit(unsigned[0]) && numberLength(unsigned) == len(unsigned)
}

func round(a arguments) any { return picture.Round(a.number(0), toInt(optional(a, 1, 0.0))) }

func power(a arguments) any {
	result := math.Pow(a.number(0), a.number(1))
	if !isFinite(result) {
		a.fail("%s to the power of %s is out of the range of numbers", value.JSON(a.number(0)), value.JSON(a.number(1)))
	}
	return result
}

func squareRoot(a arguments) any {
	if a.number(0) < 0 {
		a.fail("a negative number has no square root")
	}
	return math.Sqrt(a.number(0))
}

func sum(numbers []any) (total float64) {
	for _, n := range numbers {
		total += n.(float64)
	}
	return total
}

func average(a arguments) any {
	if numbers := a.list(0); len(numbers) > 0 {
		return sum(numbers) / float64(len(numbers))
	}
	return undefined
}

func extreme(choose func(a, b float64) float64) func(arguments) any {
	return func(a arguments) any {
		numbers := a.list(0)
		if len(numbers) == 0 {
			return undefined
		}
		best := numbers[0].(float64)
		for _, n := range numbers {
			best = choose(best, n.(float64))
		}
		return best
	}
}

func formatBase(a arguments) any {
	radix := toInt(math.RoundToEven(optional(a, 1, 10.0)))
	if radix < 2 || radix > 36 {
		a.fail("the radix of $formatBase must be from 2 to 36")
	}
	whole, _ := big.NewFloat(math.RoundToEven(a.finite(a.number(0)))).Int(nil)
	return whole.Text(radix)
}

// picture returns the picture string at i.
func (a arguments) picture(i int) string {
	if len(a.str(i)) > maxPictureBytes {
		a.fail("the picture is longer than the limit of %d bytes", maxPictureBytes)
	}
	a.spend(len(a.str(i)) * stepCost)
	return a.str(i)
}

func formatNumber(a arguments) any {
	options := map[string]string{}
	for name, symbol := range optional[*value.Object](a, 2, nil).All() {
		options[name] = a.text(symbol, false)
	}
	text, err := picture.FormatNumber(a.finite(a.number(0)), a.picture(1), options)
	a.check(err)
	return text
}

func formatInteger(a arguments) any {
	format, err := picture.ParseInteger(a.picture(1))
	a.check(err)
	return format.Format(math.Floor(a.finite(a.number(0))))
}

func parseInteger(a arguments) any {
	format, err := picture.ParseInteger(a.picture(1))
	a.check(err)
	if n, ok := format.Read(a.str(0)); ok {
		return n
	}
	return undefined
}
