package jsonata

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
)

func substring(a arguments) any {
	text, start := a.str(0), optional(a, 1, 0.0)
	if start < 0 {
		start = float64(max(toInt(start)+length(text), 0))
	}
	text = text[offsetOf(text, toInt(start)):]
	if a.has(2) {
		return text[:offsetOf(text, toInt(start+a.number(2))-toInt(start))]
	}
	return text
}

func substringBefore(a arguments) any {
	if !a.has(1) {
		return a.argument(0)
	}
	before, _, _ := strings.Cut(a.str(0), a.str(1))
	return before
}

func substringAfter(a arguments) any {
	if _, after, found := strings.Cut(a.str(0), optional(a, 1, "")); found {
		return after
	}
	return a.argument(0)
}

// The mappings of package strings keep the number of characters, so they would leave ß as it is.
func uppercase(a arguments) any { return cases.Upper(language.Und).String(a.str(0)) }
func lowercase(a arguments) any { return cases.Lower(language.Und).String(a.str(0)) }

func trim(a arguments) any {
	var out []byte
	for word := range strings.FieldsFuncSeq(a.str(0), func(r rune) bool { return strings.ContainsRune(" \t\n\r", r) }) {
		if out != nil {
			out = append(out, ' ')
		}
		out = append(out, word...)
	}
	return string(out)
}

func pad(a arguments) any {
	text, width, filler := a.str(0), toInt(optional(a, 1, 0.0)), optional(a, 2, "")
	if length(filler) == 0 {
		filler = " "
	}
	missing := max(width, -width) - length(text)
	if missing <= 0 {
		return text
	}
	repeats, rest := missing/length(filler), filler[:offsetOf(filler, missing%length(filler))]
	a.allowText(len(text)+len(rest), repeats*len(filler))
	if width < 0 {
		return strings.Repeat(filler, repeats) + rest + text
	}
	return text + strings.Repeat(filler, repeats) + rest
}

func join(a arguments) any {
	var out []byte
	for i, item := range a.list(0) {
		if i > 0 {
			out = a.write(out, optional(a, 1, ""))
		}
		out = a.write(out, item.(string))
	}
	return string(out)
}

// base64Encode takes each character as one byte, as btoa does.
func base64Encode(a arguments) any {
	var bytes []byte
	for _, r := range a.str(0) {
		if r > 0xFF {
			a.fail("$base64encode takes only characters up to U+00FF, not %U", r)
		}
		bytes = append(bytes, byte(r))
	}
	a.allowText(0, base64.StdEncoding.EncodedLen(len(bytes)))
	return base64.StdEncoding.EncodeToString(bytes)
}

// base64Decode gives one character for each byte, as atob does.
func base64Decode(a arguments) any {
	standard := strings.NewReplacer("-", "+", "_", "/", " ", "", "\t", "", "=", "").Replace(a.str(0))
	bytes, err := base64.RawStdEncoding.DecodeString(standard)
	if err != nil {
		a.fail("the argument of $base64decode is not Base64")
	}
	var out []byte
	for _, b := range bytes {
		out = utf8.AppendRune(out, rune(b))
	}
	return string(out)
}

const urlDelimiters = "#$&+,/:;=?@"

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

func urlEncoder(spared string) func(arguments) any {
	spared += "-_.!~*'()"
	return func(a arguments) any {
		text := a.str(0)
		if !utf8.ValidString(text) {
			a.fail("a URL cannot hold half of a surrogate pair")
		}
		var out []byte
		for _, c := range []byte(text) {
			a.allowText(len(out), 3)
			if isLetter(c) || isDigit(c) || strings.IndexByte(spared, c) >= 0 {
				out = append(out, c)
			} else {
				out = fmt.Appendf(out, "%%%02X", c)
			}
		}
		return string(out)
	}
}

func urlDecoder(spared string) func(arguments) any {
	return func(a arguments) any {
		var out []byte
		for rest := a.str(0); ; {
			before, after, found := strings.Cut(rest, "%")
			out = append(out, before...)
			if !found {
				break
			}
			decoded, err := hex.DecodeString(after[:min(2, len(after))])
			if err != nil || len(decoded) == 0 {
				a.fail("the URL has a %% that two hexadecimal digits do not follow")
			}
			if strings.IndexByte(spared, decoded[0]) >= 0 {
				decoded = []byte("%" + after[:2])
			}
			out, rest = append(out, decoded...), after[2:]
		}
		if !utf8.Valid(out) {
			a.fail("the escapes of the URL are not UTF-8")
		}
		return string(out)
	}
}
