package uritemplate

import (
	"fmt"
	"strings"
	"unicode/utf16"

	"bgltools/schema/lists"
	"bgltools/schema/value"
)

const maxBytes = 128 << 20

// Expand fills a template. A variable that is absent, null or an empty array or object is skipped.
func Expand(template string, values *value.Object) (string, error) {
	var out []byte
	for literal, expression := range parts(template) {
		out = escape(out, literal, reserved+"{}")
		if expression == "" {
			break
		}
		op, list := cutOperator(expression)
		lead := op.first
		for text := range strings.SplitSeq(list, ",") {
			v := parseVariable(text)
			if members := definedMembers(values.Get(v.name)); len(members) > 0 {
				out, lead = op.expand(append(out, lead...), v, values.Get(v.name), members), op.separator
			}
			if len(out) > maxBytes {
				return "", fmt.Errorf("the URL would be longer than the limit of %d MB", maxBytes>>20)
			}
		}
	}
	return string(out), nil
}

// definedMembers returns what a value holds, or else the value itself, but for nulls.
func definedMembers(v value.Value) []value.Member {
	members := []value.Member{{Value: v}}
	if value.IsContainer(v) {
		members = value.Parts(v)
	}
	return lists.Filter(members, func(m value.Member) bool { return m.Value != nil })
}

func (op operator) expand(out []byte, v variable, whole value.Value, members []value.Member) []byte {
	_, isMap := whole.(*value.Object)
	if !value.IsContainer(whole) {
		return op.pair(out, v.name, op.named, prefix(value.Text(whole), v.prefix))
	}
	separator := op.separator
	if !v.explode {
		separator = ","
		if op.named {
			out = append(op.escape(out, v.name), '=')
		}
	}
	for i, m := range members {
		if len(out) > maxBytes { // A long name is repeated for every item.
			break
		}
		if i > 0 {
			out = append(out, separator...)
		}
		switch text := value.Text(m.Value); {
		case isMap && v.explode:
			out = op.pair(out, m.Key, true, text)
		case isMap:
			out = op.escape(append(op.escape(out, m.Key), ','), text)
		default:
			out = op.pair(out, v.name, op.named && v.explode, text)
		}
	}
	return out
}

func (op operator) pair(out []byte, name string, named bool, text string) []byte {
	if named {
		out = op.escape(out, name)
		if text == "" && op.named {
			return append(out, op.ifEmpty...)
		}
		out = append(out, '=')
	}
	return op.escape(out, text)
}

// prefix keeps that many UTF-16 units, but never half of a character.
func prefix(text string, units int) string {
	if units < 0 {
		return text
	}
	for end := 0; end < len(text); {
		r, size := value.DecodeRune(text[end:])
		units -= max(utf16.RuneLen(r), 1)
		if units < 0 {
			return text[:end]
		}
		end += size
	}
	return text
}

const (
	reserved  = ":/?#[]@!$&'()*+,;="
	hexDigits = "0123456789ABCDEFabcdef"
)

func (op operator) escape(out []byte, text string) []byte {
	if op.keepsReserved {
		return escape(out, text, reserved)
	}
	return escape(out, text, "")
}

// escape keeps unreserved characters and the spared ones. If there are any of those, it keeps escapes too.
func escape(out []byte, text, spared string) []byte {
	for text != "" {
		r, size := value.DecodeRune(text)
		isEscape := r == '%' && spared != "" && len(text) > 2 && strings.Trim(text[1:3], hexDigits) == ""
		if isUnreserved(r) || isEscape || strings.ContainsRune(spared, r) {
			out = append(out, text[0])
		} else {
			for _, b := range []byte(string(r)) {
				out = append(out, '%', hexDigits[b>>4], hexDigits[b&0xF])
			}
		}
		text = text[size:]
	}
	return out
}

func isUnreserved(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || strings.ContainsRune("-._~", r)
}
