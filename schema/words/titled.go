package words

import (
	"strings"

	"bgltools/schema/printable"
)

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
