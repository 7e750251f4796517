package serve

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"bgltools/runtime/loader"
)

const (
	maxBody = 32 << 20
	// smallBody is the size up to which a body is read without a claim on a budget.
	smallBody = 64 << 10
	// maxBudget is the most bytes that one budget lends.
	maxBudget = 512 << 20
)

// budget bounds the memory that callers can make the server hold.
type budget struct{ lent atomic.Int64 }

func (b *budget) take(size int64) bool {
	if b.lent.Add(size) > maxBudget {
		b.lent.Add(-size)
		return false
	}
	return true
}

func (b *budget) giveBack(size int64) { b.lent.Add(-size) }

// readBody returns a request's body, and how much it took from the budget.
func readBody(w http.ResponseWriter, r *http.Request, from *budget) (content []byte, taken int64, refusal *ending) {
	tooLarge := func() *ending {
		return failure(http.StatusRequestEntityTooLarge, "the body is larger than the limit of %d MB", maxBody>>20)
	}
	if r.ContentLength > maxBody {
		return nil, 0, tooLarge()
	}
	body := http.MaxBytesReader(w, r.Body, maxBody)
	content, err := io.ReadAll(io.LimitReader(body, smallBody))
	if err == nil && len(content) == smallBody {
		if taken = r.ContentLength; taken < 0 {
			taken = maxBody
		}
		if !from.take(taken) {
			return nil, 0, busy("too many large requests are under way")
		}
		content, err = io.ReadAll(io.MultiReader(bytes.NewReader(content), body))
	}
	if _, passed := errors.AsType[*http.MaxBytesError](err); passed {
		return nil, taken, tooLarge()
	}
	if err != nil {
		return nil, taken, failure(http.StatusBadRequest, "the body broke off, or did not arrive within %v", readLimit)
	}
	return content, taken, nil
}

// envelope is a body, split into what is meant for the server and what is meant for the board.
type envelope struct {
	key, start, next    string
	stream, diagnostics bool
	// values is the JSON object of all other members.
	values string
}

// A lone surrogate is taken, as JavaScript takes it.
var asJavaScript = jsontext.AllowInvalidUTF8(true)

// openEnvelope builds no value, so a body costs little before its key is known. The result is never nil.
func openEnvelope(content []byte) (*envelope, error) {
	e := &envelope{values: "{}"}
	text, err := loader.Text(content)
	if err != nil || !utf8.ValidString(text) {
		return e, errors.New("the body is not UTF-8")
	}
	if text == "" {
		return e, nil
	}
	if err := e.read(jsontext.NewDecoder(strings.NewReader(text), asJavaScript)); err != nil {
		return e, errors.New("the body must be a JSON object: " + strings.TrimPrefix(err.Error(), "jsontext: "))
	}
	return e, nil
}

func (e *envelope) read(decoder *jsontext.Decoder) error {
	if first, err := decoder.ReadToken(); err != nil {
		return err
	} else if first.Kind() != '{' {
		return errors.New(`it does not begin with "{"`)
	}
	values := []byte("{")
	for decoder.PeekKind() != '}' {
		quoted, err := decoder.ReadValue()
		if err != nil {
			return err
		}
		name, before := unquote(quoted), len(values)
		values = append(values, quoted...)
		member, err := decoder.ReadValue()
		if err != nil {
			return err
		}
		switch own, err := e.set(name, member); {
		case err != nil:
			return err
		case own:
			values = values[:before]
		default:
			values = append(values, ':')
			values = append(values, member...)
			values = append(values, ',')
		}
	}
	e.values = string(bytes.TrimSuffix(values, []byte(","))) + "}"
	_, _ = decoder.ReadToken() // The brace that was peeked at.
	if _, err := decoder.ReadToken(); !errors.Is(err, io.EOF) {
		return errors.New("more text follows it")
	}
	return nil
}

// set takes a member if it is one of the server's.
func (e *envelope) set(name string, member jsontext.Value) (own bool, err error) {
	var text *string
	isOn := member.Kind() != 'f' && member.Kind() != 'n' // Breadboard's client may send "top".
	switch name {
	case "$key":
		text = &e.key
	case "$start":
		text = &e.start
	case "$next":
		text = &e.next
	case "$stream":
		e.stream = isOn
	case "$diagnostics":
		e.diagnostics = isOn
	default:
		return false, nil
	}
	if text == nil || member.Kind() == 'n' {
		return true, nil
	}
	if member.Kind() != '"' {
		return true, errors.New(name + " must be a string")
	}
	*text = unquote(member)
	return true, nil
}

func unquote(quoted jsontext.Value) string {
	text, _ := jsontext.AppendUnquote(nil, quoted) // Only a lone surrogate can fail here, and it is replaced.
	return string(text)
}
