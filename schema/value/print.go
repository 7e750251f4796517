package value

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"unicode/utf8"
)

// JSON returns v as JSON.stringify prints it.
func JSON(v Value) string { return string(AppendJSON(nil, v)) }

// IndentedJSON returns v as JSON.stringify prints it with an indent of two spaces.
func IndentedJSON(v Value) string { return string(appendValue(makeRoom(nil, v, 2), v, true, 0)) }

// AppendJSON appends the compact JSON of v.
func AppendJSON(out []byte, v Value) []byte { return appendValue(makeRoom(out, v, 0), v, false, 0) }

// Text returns a string as it is, and any other value as compact JSON.
func Text(v Value) string {
	if text, ok := v.(string); ok {
		return text
	}
	return JSON(v)
}

// Escaped returns a text as it stands between the quotes of a JSON string.
func Escaped(text string) string {
	quoted := JSON(text)
	return quoted[1 : len(quoted)-1]
}

// FormatNumber returns a finite number as JavaScript prints it.
func FormatNumber(n float64) string { return string(appendNumber(nil, n)) }

func appendValue(out []byte, v Value, indented bool, depth int) []byte {
	limitSize(len(out)) // Escapes and long numbers can outgrow the estimate.
	switch v := v.(type) {
	case nil:
		return append(out, "null"...)
	case bool:
		return strconv.AppendBool(out, v)
	case float64:
		return appendNumber(out, v)
	case string:
		return appendString(out, v)
	case []Value:
		out = append(out, '[')
		for i, item := range v {
			out = appendSeparator(out, i > 0, indented, depth+1)
			out = appendValue(out, item, indented, depth+1)
		}
		return append(appendSeparator(out, false, indented && len(v) > 0, depth), ']')
	case *Object:
		out = append(out, '{')
		for i, m := range v.Members() {
			out = appendSeparator(out, i > 0, indented, depth+1)
			out = append(appendString(out, m.Key), ':')
			if indented {
				out = append(out, ' ')
			}
			out = appendValue(out, m.Value, indented, depth+1)
		}
		return append(appendSeparator(out, false, indented && v.Len() > 0, depth), '}')
	}
	// An embedder may print what it has built from Go's own types.
	text, err := json.Marshal(v)
	if err != nil {
		panic(Unprintable(fmt.Sprintf("a value of the Go type %T is not JSON", v)))
	}
	return append(out, text...)
}

func appendSeparator(out []byte, comma, newline bool, depth int) []byte {
	if comma {
		out = append(out, ',')
	}
	if newline {
		out = append(out, '\n')
		for range depth {
			out = append(out, "  "...)
		}
	}
	return out
}

func appendNumber(out []byte, n float64) []byte {
	switch size := math.Abs(n); {
	case math.IsNaN(n) || math.IsInf(n, 0):
		return append(out, "null"...)
	case size == 0:
		return append(out, '0')
	case size >= 1e-6 && size < 1e21:
		return strconv.AppendFloat(out, n, 'f', -1, 64)
	}
	out = strconv.AppendFloat(out, n, 'e', -1, 64)
	if end := len(out); out[end-4] == 'e' && out[end-2] == '0' { // Go pads the exponent: 1e-07.
		out = append(out[:end-2], out[end-1])
	}
	return out
}

var shortEscapes = [...]byte{'\b': 'b', '\t': 't', '\n': 'n', '\f': 'f', '\r': 'r', '"': '"', '\\': '\\'}

func appendString(out []byte, s string) []byte {
	out = append(out, '"')
	copied := 0
	for i := 0; i < len(s); {
		c := s[i]
		if c >= ' ' && c < utf8.RuneSelf && c != '"' && c != '\\' {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		if size > 1 {
			i += size
			continue
		}
		out = append(out, s[copied:i]...)
		if surrogate, ok := surrogateAt(s[i:]); ok {
			r, size = surrogate, 3
		}
		if int(r) < len(shortEscapes) && shortEscapes[r] != 0 {
			out = append(out, '\\', shortEscapes[r])
		} else {
			out = fmt.Appendf(out, `\u%04x`, r)
		}
		i += size
		copied = i
	}
	return append(append(out, s[copied:]...), '"')
}

// AppendRune appends r as UTF-8, keeping a lone surrogate instead of replacing it.
func AppendRune(out []byte, r rune) []byte {
	if r < 0xD800 || r > 0xDFFF {
		return utf8.AppendRune(out, r)
	}
	return append(out, 0xED, 0x80|byte(r>>6)&0x3F, 0x80|byte(r)&0x3F)
}

func surrogateAt(s string) (rune, bool) {
	if len(s) < 3 || s[0] != 0xED || s[1]&0xE0 != 0xA0 || s[2]&0xC0 != 0x80 {
		return 0, false
	}
	return 0xD000 | rune(s[1]&0x3F)<<6 | rune(s[2]&0x3F), true
}
