package template

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"bgltools/schema/jsontree"
)

const mostTags = 200

var tag = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\{\{\{[^{}\n]+\}\}\}|\{\{[^{}\n]+\}\}|\{%[^{}\n]+%\}`)
})

// Tags returns the first places where a text has a tag of any template language, such as "{{#if a}}" or "{% if a %}". Each span includes the braces.
func Tags(text string) (tags []jsontree.Span) {
	if !strings.Contains(text, "{{") && !strings.Contains(text, "{%") {
		return nil
	}
	for _, at := range tag().FindAllStringIndex(text, mostTags) {
		// Doubled braces around JSON are how Python's templates write single ones.
		if !strings.Contains(text[at[0]:at[1]], `":`) {
			tags = append(tags, jsontree.Span{Start: at[0], End: at[1]})
		}
	}
	return tags
}

// IsPlaceholder reports whether a tag is exactly "{{name}}".
func IsPlaceholder(tag string) bool {
	return strings.HasPrefix(tag, "{{") && len(tag) > len("{{}}") && strings.TrimLeftFunc(tag[len("{{"):], isNamePart) == "}}"
}

// IsBlock reports whether a tag opens a condition or a loop.
func IsBlock(tag string) bool { return strings.HasPrefix(tag, "{{#") || strings.HasPrefix(tag, "{%") }

// Tripled returns the name in a tag that is Mustache's "{{{name}}}". After a word, as in LaTeX's \emph{{{name}}}, the outer braces are meant.
func Tripled(text string, tag jsontree.Span) (name string, found bool) {
	inner := text[tag.Start+1 : tag.End-1]
	if !IsPlaceholder(inner) || tag.Start > 0 && (isNamePart(rune(text[tag.Start-1])) || strings.IndexByte("$^}]", text[tag.Start-1]) >= 0) {
		return "", false
	}
	return strings.Trim(inner, "{}"), true
}

// NamesIn lists the words of a tag.
func NamesIn(tag string) []string {
	return strings.FieldsFunc(tag, func(r rune) bool { return !isNamePart(r) && !unicode.IsLetter(r) })
}
