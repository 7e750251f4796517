package script

import (
	"errors"
	"sync"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"
	"modernc.org/quickjs"
	"modernc.org/quickjs/intl"

	"bgltools/schema/value"
)

// compare orders two strings by the collation that a language tag names.
func (s *sandbox) compare(a, b, tag string) float64 {
	if s.collator == nil || s.collation != tag {
		s.collator, s.collation = collate.New(language.Make(tag)), tag
	}
	return float64(s.collator.CompareString(a, b))
}

const formatSource = `(kind, text, options) => {
  const [type, method] = kind.split(".");
  const subject = type === "Date" ? new Date(Number(text)) : type === "BigInt" ? BigInt(text) : Number(text);
  return subject[method]("en-US", JSON.parse(options));
}`

// formatter is an engine with the intl package, which cannot be installed in
// a sandbox's. It runs no code of a script's, so all calls can share it.
var (
	formatterLock sync.Mutex
	formatter     = sync.OnceValues(func() (format quickjs.Value, err error) {
		vm, err := quickjs.NewVM()
		if err == nil {
			err = intl.Register(vm)
		}
		if err != nil {
			return format, err
		}
		return vm.EvalValue(formatSource, quickjs.EvalGlobal)
	})
)

// formatLocally calls a method such as "Date.toLocaleString", in US English, on the
// number that text spells. It gives a string, or the name and message of what was thrown.
func formatLocally(kind, text string, options value.Value) (value.Value, error) {
	formatterLock.Lock()
	defer formatterLock.Unlock()
	format, err := formatter()
	if err != nil {
		return nil, err
	}
	result, err := format.Call(quickjs.UndefinedValue, kind, text, value.JSON(options))
	if thrown := (*quickjs.Error)(nil); errors.As(err, &thrown) {
		return value.ObjectOf("name", thrown.Name, "message", thrown.Message), nil
	}
	formatted, _ := result.(string)
	return formatted, err
}
