package script

import (
	"embed"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

// hostFunction is the global through which the files under js reach answer.
// A script that calls it gains nothing that they do not give it.
const hostFunction = "__host"

var (
	//go:embed js/prelude.js
	preludeSource string
	//go:embed js/globals
	globalSources embed.FS
)

// answer serves a call of hostFunction: a request and up to two strings. Bytes
// travel as strings of code points below 256, and null means invalid input.
func (s *sandbox) answer(arguments []any) (any, error) {
	var texts [3]string
	for i := range min(len(arguments), len(texts)) {
		texts[i], _ = arguments[i].(string)
	}
	request, first, second := texts[0], texts[1], texts[2]
	switch request {
	case "source":
		source, err := globalSources.ReadFile("js/globals/" + first + ".js")
		return string(source), err
	case "log", "info", "debug", "warn", "error":
		return nil, s.write(request, first)
	case "capability":
		return s.callCapability(first, second)
	case "btoa":
		if data, ok := toBytes(first); ok {
			return base64.StdEncoding.EncodeToString([]byte(data)), nil
		}
	case "atob":
		if data, err := decodeBase64(first); err == nil {
			return fromBytes(string(data))
		}
	case "encode":
		return fromBytes(first)
	case "decode":
		if data, ok := toBytes(first); ok && (second != "fatal" || utf8.ValidString(data)) {
			return unicode.UTF8.NewDecoder().String(data)
		}
	}
	return nil, nil
}

func (s *sandbox) write(level, text string) error {
	if s.log == nil || s.logged > MaxLogLines {
		return nil
	}
	if s.logged++; s.logged > MaxLogLines {
		level, text = "warn", fmt.Sprintf("the script passed the limit of %d log messages; the rest are dropped", MaxLogLines)
	}
	return s.onCaller(func() { s.log(level, shorten(text, MaxLogLine)) })
}

func (s *sandbox) callCapability(name, argumentJSON string) (string, error) {
	if s.modules == nil {
		return "", errors.New("only a module has capabilities")
	}
	decoded, _ := jsontree.Decode(argumentJSON) // What is not JSON is no object either.
	argument, ok := decoded.(*value.Object)
	if !ok {
		return value.JSON(value.ObjectOf("$error", fmt.Sprintf("the capability @%s takes one JSON object", name))), nil
	}
	var result *value.Object
	ctx := s.nestedContext()
	if err := s.onCaller(func() { result = s.modules.Capability(ctx, name, argument) }); err != nil {
		return "", err
	}
	return value.JSON(result), nil
}

func toBytes(binary string) (string, bool) {
	data, err := charmap.ISO8859_1.NewEncoder().String(binary)
	return data, err == nil
}

func fromBytes(data string) (string, error) { return charmap.ISO8859_1.NewDecoder().String(data) }

// decodeBase64 is the web's "forgiving" decoding: white space is skipped, and padding is whole or absent.
func decodeBase64(text string) ([]byte, error) {
	text = strings.NewReplacer(" ", "", "\t", "", "\n", "", "\f", "", "\r", "").Replace(text)
	if strings.HasSuffix(text, "=") {
		return base64.StdEncoding.DecodeString(text)
	}
	return base64.RawStdEncoding.DecodeString(text)
}
