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

	"bgltools/runtime/lang/script/internal/engine"
	"bgltools/schema/value"
)

//go:embed js/lazy
var lazySources embed.FS

// maxRandomBytes is the web's limit for crypto.getRandomValues.
const maxRandomBytes = 65_536

// answer serves the function `host` of the files under js, which takes a request and up
// to three values. A script that calls it gains nothing that those files do not give it.
func (s *sandbox) answer(arguments []engine.Value) (engine.Value, error) {
	var given [4]value.Value
	var err error
	for i := 0; i < min(len(arguments), len(given)) && err == nil; i++ {
		given[i], err = s.Export(arguments[i])
	}
	request, _ := given[0].(string)
	first, _ := given[1].(string)
	var result value.Value
	switch {
	case request == "capability":
		return s.fromJSON(s.callCapability(first, given[2], err))
	case err != nil:
	case request == "deferred":
		return s.fromJSON(s.deferredJSON(first))
	case request == "load":
		source, err := lazySources.ReadFile("js/lazy/" + first + ".js")
		if err != nil {
			return engine.Undefined, err
		}
		return s.Run(builtInFile, string(source))
	default:
		result, err = s.compute(request, given[1:])
	}
	if err != nil {
		return engine.Undefined, err
	}
	if text, ok := result.(string); ok {
		return s.String(text)
	}
	return s.ParseJSON(value.JSON(result))
}

func (s *sandbox) fromJSON(json string, err error) (engine.Value, error) {
	if err != nil {
		return engine.Undefined, err
	}
	return s.ParseJSON(json)
}

// compute answers the requests that need no more than JSON. Bytes travel as
// strings of code points below 256, and null means invalid input.
func (s *sandbox) compute(request string, given []value.Value) (value.Value, error) {
	first, _ := given[0].(string)
	second, _ := given[1].(string)
	third, _ := given[2].(string)
	number, _ := given[0].(float64)
	switch request {
	case "log", "info", "debug", "warn", "error":
		return nil, s.write(request, first)
	case "now":
		now, err := s.now()
		return float64(now.UnixMilli()), err
	case "elapsed":
		return s.elapsed()
	case "sleep":
		return nil, s.sleep(number)
	case "seed":
		generator, err := s.random()
		if err == nil {
			s.SeedRandom(generator.Uint64())
		}
		return nil, err
	case "random":
		generator, err := s.random()
		if err != nil || number < 0 || number > maxRandomBytes {
			return nil, err
		}
		data := make([]byte, int(number))
		_, _ = generator.Read(data) // It never fails.
		return fromBytes(string(data))
	case "parseURL":
		return parseURL(first, given[1]), nil
	case "changeURL":
		return changeURL(first, second, third), nil
	case "compare":
		return s.compare(first, second, third), nil
	case "format":
		return formatLocally(first, second, given[2])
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

// callCapability returns JSON. The fault is why the argument could not be passed through JSON, if so.
func (s *sandbox) callCapability(name string, given value.Value, fault error) (string, error) {
	if s.modules == nil {
		return "", errors.New("only a module has capabilities")
	}
	if s.late {
		s.lateCall = name
		return "", errors.New("the module has returned")
	}
	answer, err := s.askCapability(name, given, fault)
	if failure := answer.Get("$error"); !value.Empty(failure) {
		s.lastFailure = fmt.Sprintf("@%s had failed: %s", name, value.Text(failure))
	}
	// Printing panics on a value past the limits, which only the caller can recover from.
	return onCaller(s, func() (string, error) { return value.JSON(answer), err })
}

func (s *sandbox) askCapability(name string, given value.Value, fault error) (*value.Object, error) {
	argument, ok := given.(*value.Object)
	if fault != nil || !ok {
		refusal := fmt.Sprintf("the capability @%s takes one JSON object", name)
		if limit := engine.LimitError(""); errors.As(fault, &limit) {
			refusal = fmt.Sprintf("the capability @%s refuses its argument: %v", name, limit)
		}
		return value.ObjectOf("$error", refusal), nil
	}
	ctx := s.nestedContext()
	return onCaller(s, func() (*value.Object, error) { return s.modules.Capability(ctx, name, argument), nil })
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
