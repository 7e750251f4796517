// Package words holds what the messages of all the programs share: near names, lists of names and plurals.
package words

import (
	"fmt"
	"strings"
)

// QuotedList returns names for a message, in quotes, and cut short if there are many.
func QuotedList(names []string) string {
	const most = 10
	quoted := make([]string, min(len(names), most))
	for i := range quoted {
		quoted[i] = fmt.Sprintf("%q", names[i])
	}
	if len(names) > most {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(names)-most))
	}
	return strings.Join(quoted, ", ")
}
