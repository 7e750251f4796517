package words

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// IsIdentifier reports whether a name has the form of one in JavaScript. A keyword has.
func IsIdentifier(name string) bool {
	first, _ := utf8.DecodeRuneInString(name)
	begins := first == '_' || first == '$' || unicode.In(first, unicode.L, unicode.Nl)
	return begins && strings.TrimLeftFunc(name, IsIdentifierPart) == ""
}

// IsIdentifierPart reports whether a character may follow the first one of such a name.
func IsIdentifierPart(r rune) bool {
	const nonJoiner, joiner = '\u200C', '\u200D'
	return unicode.IsLetter(r) || r == '$' || r == nonJoiner || r == joiner || unicode.In(r, unicode.Nd, unicode.Pc, unicode.Mn, unicode.Mc, unicode.Nl)
}
