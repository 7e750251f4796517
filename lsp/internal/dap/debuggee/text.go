package debuggee

import (
	"bgltools/schema/printable"
	"bgltools/schema/value"
)

// How much is shown: of a name in characters, and of the others in bytes.
const (
	longestName  = 200
	longestValue = 10_000
	longestText  = 1 << 20
	longestCopy  = 8 << 20
)

func shownText(masked string) string { return printable.Text(printable.CutBytes(masked, longestText)) }

// shownJSON returns a masked value as JSON. Text that was cut is not valid JSON, so it cannot be set as a value by mistake.
func shownJSON(v value.Value, most int) string {
	return printable.JSON(printable.CutBytes(string(appendStart(nil, v, most)), most))
}

// appendStart appends v's JSON, and leaves off soon after out has passed that size.
func appendStart(out []byte, v value.Value, most int) []byte {
	if text, isText := v.(string); isText {
		return value.AppendJSON(out, printable.CutBytes(text, most))
	}
	if partCount(v) == 0 {
		return value.AppendJSON(out, v)
	}
	brackets := "[]"
	_, isObject := v.(*value.Object)
	if isObject {
		brackets = "{}"
	}
	out = append(out, brackets[0])
	for i := 0; i < partCount(v) && len(out) <= most; i++ {
		if i > 0 {
			out = append(out, ',')
		}
		key, part := partAt(v, i)
		if isObject {
			out = append(appendStart(out, key, most), ':')
		}
		out = appendStart(out, part, most)
	}
	return append(out, brackets[1])
}
