// Package words holds what the messages of all the programs share: near names, lists of names and plurals.
package words

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"bgltools/schema/lists"
	"bgltools/schema/printable"
)

// QuotedList returns names for a message, in quotes, and cut short if there are many.
func QuotedList(names []string) string {
	const most = 10
	quoted := lists.Map(names[:min(len(names), most)], strconv.Quote)
	if len(names) > most {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(names)-most))
	}
	return strings.Join(quoted, ", ")
}

// Series returns items as in "a, b and c", with conjunction before the last. It gives each of the first few as show does, and counts the rest.
func Series[T any](items []T, conjunction string, show func(T) string) string {
	const most = 5
	shown := lists.Map(items[:min(len(items), most+1)], show)
	if len(items) > len(shown) {
		shown[most] = fmt.Sprintf("%d more", len(items)-most)
	}
	if len(shown) < 2 {
		return strings.Join(shown, "")
	}
	return strings.Join(shown[:len(shown)-1], ", ") + " " + conjunction + " " + shown[len(shown)-1]
}

// Plural returns one for a count of 1, and otherwise many.
func Plural(count int, one, many string) string {
	if count == 1 {
		return one
	}
	return many
}

// Count returns a number with its noun, as in "1 wire" or "2 wires".
func Count(count int, noun string) string {
	return fmt.Sprint(count, " ", noun, Plural(count, "", "s"))
}

// Distinct keeps the first of each name, in place.
func Distinct(names []string) []string {
	return lists.Distinct(names, func(name string) string { return name })
}

// HasWord reports whether code holds a name that is not part of a longer one.
func HasWord(code, name string) bool {
	joins := func(r rune, _ int) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
	for start := 0; name != ""; start++ {
		i := strings.Index(code[start:], name)
		if i < 0 {
			break
		}
		start += i
		if !joins(utf8.DecodeLastRuneInString(code[:start])) && !joins(utf8.DecodeRuneInString(code[start+len(name):])) {
			return true
		}
	}
	return false
}

// Titled returns a node's name with its title, if it has one, and any other notes, as in `"ask-2f1c" (Ask the user)`.
// It cuts a long title short, so the caller masks that first.
func Titled(name, title string, notes ...string) string {
	const longestTitle = 40
	if title != "" {
		notes = append([]string{printable.Line(printable.Cut(title, longestTitle))}, notes...)
	}
	if len(notes) == 0 {
		return name
	}
	return name + " (" + strings.Join(notes, ", ") + ")"
}
