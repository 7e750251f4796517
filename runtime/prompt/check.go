package prompt

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"time"

	"bgltools/runtime/component"
	"bgltools/runtime/standard"
	"bgltools/schema/jsontree"
	"bgltools/schema/printable"
	"bgltools/schema/value"
)

// checkTimeLimit bounds a check, since a schema's references can make it take exponential time.
const checkTimeLimit = 10 * time.Second

// check holds a value to its port's schema, by the rules of validateJson. A schema that cannot be used forbids nothing.
func (f Field) check(v value.Value) error {
	// In real boards, a schema often misdescribes a port that takes a board, and even the port's own default or example.
	if f.property.Lists("behavior", "board") || f.Prefill != "" && f.Format(v) == f.Prefill {
		return nil
	}
	// Boards often give these keywords in a form that would make the whole schema unusable.
	constraints := f.property.Without("default", "examples", "format")
	if constraints.List("required") == nil {
		constraints = constraints.Without("required")
	}
	if constraints.Len() == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), checkTimeLimit)
	defer cancel()
	_, err := standard.Registry().Lookup("validateJson").Run(ctx, nil, value.ObjectOf("json", value.JSON(v), "schema", constraints))
	if failure, ok := errors.AsType[*component.Failure](err); ok {
		if details, _ := failure.Value.(*value.Object); details.Text("type") == "validation" {
			if fault, isNested := strings.CutPrefix(failure.Message, "data/"); isNested {
				return errors.New("its part /" + fault)
			}
			return errors.New("it" + strings.TrimPrefix(failure.Message, "data"))
		}
	}
	if ctx.Err() != nil {
		return fmt.Errorf("its schema could not be checked within %v", checkTimeLimit)
	}
	return nil
}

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
		_, err := parseNumber(node.Text)
		return err
	}
	for i := range node.Children {
		if err := checkNumbers(&node.Children[i]); err != nil {
			return err
		}
	}
	return nil
}
