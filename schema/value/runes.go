package value

import "unicode/utf8"

// DecodeRune is utf8.DecodeRuneInString, but reads a lone surrogate as one code point.
func DecodeRune(s string) (r rune, size int) {
	if surrogate, ok := surrogateAt(s); ok {
		return surrogate, 3
	}
	return utf8.DecodeRuneInString(s)
}

// Runes returns the code points of s, lone surrogates included.
func Runes(s string) []rune {
	runes := make([]rune, 0, len(s))
	for s != "" {
		r, size := DecodeRune(s)
		runes, s = append(runes, r), s[size:]
	}
	return runes
}
