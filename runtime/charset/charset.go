// Package charset converts between text and a body in the charset that its content type declares.
package charset

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode reads a body as a browser reads a page: by its byte order mark, else its declared charset,
// else as UTF-8. If the charset is unknown and the body is not UTF-8, the text comes with an error.
func Decode(body []byte, contentType string) (string, error) {
	declared, unknown := lookUp(contentType)
	text, _, _ := transform.Bytes(unicode.BOMOverride(declared.NewDecoder()), body) // It replaces what is invalid, and never fails.
	if unknown != "" && !utf8.Valid(body) {
		return string(text), fmt.Errorf("its charset %q is not supported", unknown)
	}
	return strings.ToValidUTF8(string(text), "\uFFFD"), nil
}

// Encode returns a body that Decode reads as text.
func Encode(text, contentType string) []byte {
	declared, _ := lookUp(contentType)
	body, err := declared.NewEncoder().Bytes([]byte(text))
	if err != nil {
		return []byte("\uFEFF" + text)
	}
	return body
}

// parameter is lenient, as browsers are. mime.ParseMediaType drops the charset if any other parameter is malformed, or the header came twice.
var parameter = regexp.MustCompile(`(?i);\s*charset\s*=\s*["']?([^\s"',;]+)`)

func lookUp(contentType string) (declared encoding.Encoding, unknown string) {
	label := ""
	if found := parameter.FindStringSubmatch(contentType); found != nil {
		label = found[1]
	}
	// ASCII is what a data URL declares by default, whatever it holds, and is a part of UTF-8.
	if label == "" || strings.EqualFold(label, "us-ascii") {
		return unicode.UTF8, ""
	}
	declared, err := htmlindex.Get(label)
	if err != nil || declared == encoding.Replacement {
		return unicode.UTF8, label
	}
	return declared, ""
}
