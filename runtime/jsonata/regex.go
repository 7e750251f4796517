package jsonata

import (
	"strings"

	"github.com/dlclark/regexp2"
)

type regex struct{ *regexp2.Regexp }

func compileRegex(source, flags string, at span) *regex {
	if source == "" {
		reject(at, "a regular expression cannot be empty")
	}
	options := regexp2.RegexOptions(regexp2.ECMAScript)
	if strings.Contains(flags, "i") {
		options |= regexp2.IgnoreCase
	}
	if strings.Contains(flags, "m") {
		options |= regexp2.Multiline
	}
	compiled, err := regexp2.Compile(source, options)
	if err != nil {
		reject(at, "this regular expression is not valid: %v", err)
	}
	return &regex{compiled}
}
