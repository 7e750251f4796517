package jsonata

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"bgltools/schema/shape"
	"bgltools/schema/value"
)

// During evaluation a value is a JSON value, a function, undefined or one of these kinds of array.
type (
	// sequence is a list of matches. As a result, an empty one is undefined and one of a single item is that item.
	sequence []any
	// kept is a sequence that [] has told to stay an array.
	kept []any
	// row is an array that a step of a path has constructed, which paths do not flatten.
	row []any
	// document is an array that is the whole input. It is only ever a focus, and paths start from it as one item.
	document []any

	nothing struct{}
)

var undefined any = nothing{}

func documentFocus(input any) any {
	if items, ok := arrayOf(input); ok {
		return document(items)
	}
	return input
}

// focusValue returns what $ stands for.
func focusValue(focus any) any {
	if items, ok := focus.(document); ok {
		return []any(items)
	}
	return focus
}

func arrayOf(v any) ([]any, bool) {
	switch v := v.(type) {
	case []any:
		return v, true
	case sequence:
		return v, true
	case kept:
		return v, true
	case row:
		return v, true
	}
	return nil, false
}

// itemsOf returns the items of an array, none for undefined, and any other value as the only item.
func itemsOf(v any) []any {
	if items, ok := arrayOf(v); ok || v == undefined {
		return items
	}
	return []any{focusValue(v)}
}

func collapse(v any) any {
	if items, ok := v.(sequence); ok && len(items) < 2 {
		if len(items) == 0 {
			return undefined
		}
		return items[0]
	}
	return v
}

func keepArray(v any) any {
	if items, ok := v.(sequence); ok && len(items) > 0 {
		return kept(items)
	}
	return v
}

// extend appends the items of an array, or any other defined value.
func (e *evaluator) extend(list []any, v any) []any {
	if items, ok := arrayOf(v); ok || v == undefined {
		return e.push(list, items...)
	}
	return e.push(list, v)
}

func (e *evaluator) pushDefined(list []any, v any) []any {
	if v == undefined {
		return list
	}
	return e.push(list, v)
}

// eachLeaf visits v or, if it is an array, what it holds at any depth of arrays.
func (e *evaluator) eachLeaf(v any, visit func(any)) {
	e.descend()
	if items, ok := arrayOf(v); ok {
		for _, item := range items {
			e.eachLeaf(item, visit)
		}
	} else if v != undefined {
		visit(v)
	}
	e.ascend()
}

func kindOf(v any) kinds {
	switch v.(type) {
	case string:
		return stringKind
	case float64:
		return numberKind
	case bool:
		return booleanKind
	case nil:
		return nullKind
	case *value.Object:
		return objectKind
	case nothing:
		return undefinedKind
	case []any, sequence, kept, row:
		return arrayKind
	}
	return functionKind
}

// names returns the types' names, as $type gives them.
func (k kinds) names() []string {
	var names []string
	for i, name := range [...]string{"string", "number", "boolean", "null", "object", "array", "function"} {
		if k&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return names
}

// String returns the types in words, as in "a string or an array".
func (k kinds) String() string {
	text := shape.Kinds(k).String() // A shape's kinds have the same bits.
	if k&functionKind != 0 {
		text = strings.TrimPrefix(text+" or a function", " or ")
	}
	return cmp.Or(text, "nothing")
}

func (e *evaluator) truthy(v any) bool {
	switch v := v.(type) {
	case bool:
		return v
	case string:
		return v != ""
	case float64:
		return v != 0 && !math.IsNaN(v)
	case *value.Object:
		return v.Len() > 0
	}
	items, _ := arrayOf(v)
	e.descend()
	defer e.ascend()
	return slices.ContainsFunc(items, e.truthy)
}

func (e *evaluator) equal(a, b any) bool {
	kind := kindOf(a)
	if kind != kindOf(b) {
		return false
	}
	if kind&(arrayKind|objectKind) == 0 {
		if text, ok := a.(string); ok {
			e.spend(min(len(text), len(b.(string))))
		}
		e.spend(itemCost)
		return a == b
	}
	e.descend()
	defer e.ascend()
	if kind == arrayKind {
		return slices.EqualFunc(itemsOf(a), itemsOf(b), e.equal)
	}
	left, right := a.(*value.Object), b.(*value.Object)
	return left.Len() == right.Len() && !slices.ContainsFunc(left.Members(), func(m value.Member) bool {
		other, ok := right.Lookup(m.Key)
		return !ok || !e.equal(m.Value, other)
	})
}

// compare orders two numbers or two strings.
func (e *evaluator) compare(a, b any) int {
	e.requireComparable(a)
	e.requireComparable(b)
	if kindOf(a) != kindOf(b) {
		e.fail("cannot compare %v with %v", kindOf(a), kindOf(b))
	}
	if left, ok := a.(string); ok {
		e.spend(itemCost + min(len(left), len(b.(string))))
		return compareUTF16(left, b.(string))
	}
	e.spend(itemCost)
	return cmp.Compare(a.(float64), b.(float64))
}

func (e *evaluator) requireComparable(v any) {
	if kind := kindOf(v); kind&(stringKind|numberKind|undefinedKind) == 0 {
		e.fail("only numbers and strings can be compared, not %v", kind)
	}
}

// compareUTF16 orders as JavaScript does, which puts U+E000 to U+FFFF after the code points above them.
func compareUTF16(a, b string) int {
	rank := func(lead byte) int {
		if lead == 0xEE || lead == 0xEF {
			return int(lead) + 0x100
		}
		return int(lead)
	}
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			return cmp.Compare(rank(a[i]), rank(b[i]))
		}
	}
	return cmp.Compare(len(a), len(b))
}

// text returns v as $string does, and undefined as "".
func (e *evaluator) text(v any, indented bool) string {
	switch kindOf(v) {
	case stringKind:
		return v.(string)
	case undefinedKind, functionKind:
		return ""
	case numberKind:
		return value.FormatNumber(significant(e.finite(v.(float64))))
	}
	printable, _ := (&exporter{evaluator: e, asText: true, indented: indented}).export(v, 0)
	if indented {
		return value.IndentedJSON(printable)
	}
	return value.JSON(printable)
}

func (e *evaluator) finite(n float64) float64 {
	if !isFinite(n) {
		e.fail("a number is out of range: is there a division by zero?")
	}
	return n
}

func isFinite(n float64) bool { return math.Abs(n) <= math.MaxFloat64 }

// significant rounds to the 15 digits that a number keeps as text.
func significant(n float64) float64 {
	if n == math.Trunc(n) && math.Abs(n) < 1e15 {
		return n
	}
	// JavaScript rounds an exact half away from zero, and Go to even.
	if exact := strconv.FormatFloat(math.Abs(n), 'e', 40, 64); strings.TrimRight(exact[16:42], "0") == "5" {
		n = math.Nextafter(n, 2*n)
	}
	rounded, err := strconv.ParseFloat(strconv.FormatFloat(n, 'e', 14, 64), 64)
	if err != nil {
		return n
	}
	return rounded
}

// length counts code points.
func length(text string) int {
	count := 0
	for i := range len(text) {
		if utf8.RuneStart(text[i]) {
			count++
		}
	}
	return count
}

// offsetOf returns where the code point at index starts, or the end of text.
func offsetOf(text string, index int) int {
	for i := range len(text) {
		if utf8.RuneStart(text[i]) {
			index--
			if index < 0 {
				return i
			}
		}
	}
	return len(text)
}

// toInt drops the fraction of n, and clamps it far outside any length.
func toInt(n float64) int {
	if math.IsNaN(n) {
		return 0
	}
	return int(max(min(n, 1<<29), -1<<29))
}
