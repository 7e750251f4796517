package script

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"bgltools/runtime/lang/script/internal/engine"
	"bgltools/schema/value"
)

// Error is a fault of a script.
type Error struct {
	// Name is that of the thrown Error, such as "TypeError", or "" if none was thrown.
	Name string
	// Message is that of the thrown Error, or else says what went wrong.
	Message string
	// Line counts from one in the code as it was given, and is 0 where there is none.
	Line int
	// Module names the module that Line is in. It is "" for a Function.
	Module string
	// Cause tells of the last capability that failed before, which the code may have tripped over.
	Cause string
}

func (e *Error) Error() string {
	text := e.Message
	if e.Name != "" && e.Name != "Error" {
		text = e.Name + ": " + text
	}
	switch {
	case e.Line > 0 && e.Module == "":
		text = fmt.Sprintf("%s (line %d of the script)", text, e.Line)
	case e.Line > 0:
		text = fmt.Sprintf("%s (line %d of the module %q)", text, e.Line, e.Module)
	}
	if e.Cause != "" {
		text += "; before that, " + e.Cause
	}
	return text
}

// withCause adds the last failure of a capability to a fault that does not quote it already.
func (s *sandbox) withCause(err error) error {
	_, failure, _ := strings.Cut(s.lastFailure, ": ")
	if fault, ok := errors.AsType[*Error](err); ok && !strings.Contains(fault.Message, failure) {
		fault.Cause = s.lastFailure
	}
	return err
}

func (s *sandbox) explainUnhandled(reason error) error {
	err := s.explain(reason)
	if fault, ok := errors.AsType[*Error](err); ok {
		fault.Message += ", in a promise that nothing awaits"
	}
	return err
}

func notJSON(cause error) error {
	fault := &Error{Message: cause.Error()}
	errors.As(cause, &fault)
	fault.Name, fault.Message = "", "the returned value cannot be passed through JSON: "+fault.Message
	return fault
}

// thrownError is what can be read of a thrown Error, or of an object like one.
type thrownError struct{ name, message, stack string }

func readThrown(e *engine.Engine, thrown engine.Value) thrownError {
	// Reading takes memory, of which the script may have left none.
	e.LimitMemory(e.Memory() + MaxMemory/16)
	text := func(key string) (text string) {
		if property, err := e.Get(thrown, key); err == nil && property.IsString() {
			text, _ = e.Text(property) // What cannot be read counts as absent.
		}
		return text
	}
	return thrownError{text("name"), text("message"), text("stack")}
}

// outOfMemory allows for an error that had no room for its own message.
func (t thrownError) outOfMemory() bool {
	return t.name == "InternalError" && (strings.HasPrefix(t.message, "out of memory") || t.message == "string too long" || t.message == "")
}

func (t thrownError) stackOverflow() bool {
	return t.name != "Error" && strings.HasSuffix(t.message, "stack overflow")
}

// explain turns what the script threw into an *Error, and leaves any other error as it is.
func (s *sandbox) explain(err error) error {
	var exception *engine.Thrown
	if !errors.As(err, &exception) {
		return err
	}
	// The engine throws null when it has no room even for an error.
	if exception.Value.IsNull() && s.RanOutOfMemory() {
		return &Error{Message: memoryMessage()}
	}
	thrown := readThrown(s.Engine, exception.Value)
	fault := &Error{Name: thrown.name, Message: plainly(thrown.message)}
	switch {
	case thrown.outOfMemory():
		fault = &Error{Message: memoryMessage()}
	case thrown.stackOverflow():
		fault = &Error{Message: fmt.Sprintf("the script passed the stack limit of %d frames; does a function call itself without end?", MaxStack)}
	case s.modules != nil && s.modules.caused(thrown.message):
		return &Error{Message: thrown.message}
	case thrown.message == "" && thrown.stack == "":
		return &Error{Message: "the script threw " + s.quote(exception.Value)}
	case thrown.message == "":
		fault = &Error{Message: fmt.Sprintf("the script threw %s with no message", thrown.name)}
	}
	fault.Module, fault.Line = s.locate(thrown.stack)
	return fault
}

// quote shows a thrown value that is not an Error. It cuts nothing, since half a secret could not be masked.
func (s *sandbox) quote(thrown engine.Value) string {
	exported, err := s.Export(thrown)
	if err == nil {
		return value.JSON(exported)
	}
	if limit := engine.LimitError(""); errors.As(err, &limit) {
		return "a value that cannot be shown: " + limit.Error()
	}
	if !thrown.IsObject() {
		if text, err := s.Text(thrown); err == nil {
			return text
		}
	}
	return "a value that JSON cannot hold"
}

// plainly mends those of the engine's own messages that would puzzle an author.
func plainly(message string) string {
	if message == "unexpected token in expression: ''" {
		return "unexpected end of the code"
	}
	return strings.ReplaceAll(message, "'"+moduleFile, "'")
}

// locate returns the innermost place in the caller's own code.
func (s *sandbox) locate(stack string) (module string, line int) {
	for frame := range strings.Lines(stack) {
		file, line, _ := placeOf(frame)
		_, module, inModule := strings.Cut(file, moduleFile)
		if line > 0 && (inModule || s.modules == nil && strings.HasSuffix(file, scriptFile)) {
			return module, line
		}
	}
	return "", 0
}

// placeOf reads a frame of a stack: "at name (file:line:column)" or "at file:line:column".
func placeOf(frame string) (file string, line, column int) {
	place, column := cutNumber(strings.TrimRight(frame, ")\n"))
	file, line = cutNumber(place)
	return file, line, column
}

// cutNumber splits ":number" off the end of text.
func cutNumber(text string) (rest string, number int) {
	colon := strings.LastIndexByte(text, ':')
	number, _ = strconv.Atoi(text[colon+1:])
	return text[:max(colon, 0)], number
}
