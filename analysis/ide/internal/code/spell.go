package code

import (
	"slices"
	"strings"
	"unicode"

	"bgltools/runtime/component"
	"bgltools/schema/jsontree"
)

// IsPlain reports whether a name can be a variable of a script, or a field of an expression, without quotes.
func IsPlain(language component.Content, name string) bool {
	tokens := Scan(language, name)
	if len(tokens) != 1 || tokens[0].Class != Word || tokens[0].Text != name || name[0] == '`' {
		return false
	}
	if language == component.JSONata {
		return name[0] != '$'
	}
	return name != "arguments" && name != "eval" && !unicode.IsDigit([]rune(name)[0])
}

// IsQuotable reports whether a name can stand between any of the languages' quotes as it is.
func IsQuotable(name string) bool {
	return !strings.ContainsFunc(name, func(r rune) bool { return strings.ContainsRune("\"'`\\", r) || !unicode.IsPrint(r) })
}

// IsPlaceholder reports whether a template of a language can have a placeholder of that name.
func IsPlaceholder(language component.Content, name string) bool {
	text := "{" + name + "}"
	if language == component.Template {
		text = "{" + text + "}"
	}
	found := slices.Collect(Placeholders(language, text))
	return len(found) == 1 && found[0].Name == name
}

// Respell returns what to replace, and with what, to give a key or a member another name, which must be quotable.
func Respell(language component.Content, text string, word jsontree.Span, name string) (jsontree.Span, string) {
	before := strings.TrimRightFunc(text[:word.Start], unicode.IsSpace)
	switch {
	case IsPlain(language, name), word.Start > 0 && strings.ContainsRune("\"'`", rune(text[word.Start-1])):
		return word, name
	case language == component.JSONata:
		return word, "`" + name + "`"
	case strings.HasSuffix(before, "?."):
		return word, `["` + name + `"]`
	case strings.HasSuffix(before, "."):
		return jsontree.Span{Start: len(before) - len("."), End: word.End}, `["` + name + `"]`
	}
	return word, `"` + name + `"`
}
