package prompt

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"

	"bgltools/schema/jsontree"
	"bgltools/schema/printable"
	"bgltools/schema/value"
)

// decimal matches what people type for a number, which is more than JSON allows: ".5", "+5", "5." and "007".
var decimal = regexp.MustCompile(`^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$`)

func parseNumber(text string) (float64, error) {
	if text = strings.TrimSpace(text); !decimal.MatchString(text) {
		return 0, errors.New("it must be a number, such as 2 or 0.5")
	}
	number, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return 0, fmt.Errorf("%s is too large for a number", printable.Cut(text, 40))
	}
	// From 2^53 on, a number cannot hold every integer.
	if math.Abs(number) >= 1<<53 {
		typed, _ := new(big.Rat).SetString(text)
		kept, _ := new(big.Rat).SetString(value.FormatNumber(number))
		if typed == nil || typed.Cmp(kept) != 0 {
			return 0, fmt.Errorf("%s has too many digits for a number, and would become %s", printable.Cut(text, 40), value.FormatNumber(number))
		}
	}
	return number, nil
}

// CheckNumbers refuses JSON text in which a number would lose whole digits.
func CheckNumbers(text string) error {
	root, _ := jsontree.Parse(text)
	return checkNumbers(root)
}

func checkNumbers(node *jsontree.Node) error {
	if node.ValueKind() == jsontree.Number {
		_, err := parseNumber(node.Text())
		return err
	}
	for i := range node.Children() {
		if err := checkNumbers(&node.Children()[i]); err != nil {
			return err
		}
	}
	return nil
}
