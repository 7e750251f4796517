package script

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"modernc.org/quickjs"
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
}

func (e *Error) Error() string {
	text := e.Message
	if e.Name != "" && e.Name != "Error" {
		text = e.Name + ": " + text
	}
	switch {
	case e.Line == 0:
		return text
	case e.Module == "":
		return fmt.Sprintf("%s (line %d of the script)", text, e.Line)
	}
	return fmt.Sprintf("%s (line %d of the module %q)", text, e.Line, e.Module)
}

// maxQuoted bounds how much of a thrown value that is not an Error goes into a message.
const maxQuoted = 500

func notJSON(cause error) error {
	fault := &Error{Message: cause.Error()}
	errors.As(cause, &fault)
	fault.Name, fault.Message = "", "the returned value cannot be passed through JSON: "+fault.Message
	return fault
}

// explainValue returns the error for a promise's reason of rejection.
func (s *sandbox) explainValue(reason quickjs.Value) error {
	// Reading the reason takes memory, of which the script may have left none.
	s.vm.SetMemoryLimit(MaxMemory + MaxMemory/16)
	thrown := quickjs.ErrorFromValue(reason)
	if thrown.Stack == "" && thrown.Message == "" && thrown.Name != "InternalError" {
		if text, err := reason.MarshalJSON(); err == nil && string(text) != "undefined" {
			return notAnError(string(text))
		}
	}
	return s.explain(thrown)
}

// explain rewords an error of the engine.
func (s *sandbox) explain(err error) error {
	var thrown *quickjs.Error
	if !errors.As(err, &thrown) {
		return err
	}
	fault := &Error{Name: thrown.Name, Message: plainly(thrown.Message)}
	switch {
	case outOfMemory(thrown):
		fault = &Error{Message: memoryMessage()}
	case thrown.Message == stackOverflow && thrown.Name != "Error":
		fault = &Error{Message: fmt.Sprintf("the script passed the stack limit of %d frames; does a function call itself without end?", MaxStack)}
	case s.modules != nil && s.modules.caused(thrown):
		return &Error{Message: s.modules.failure.Error()}
	case thrown.Message == "" && thrown.Stack == "":
		return notAnError(thrown.Error())
	case thrown.Message == "":
		fault = &Error{Message: fmt.Sprintf("the script threw %s with no message", thrown.Name)}
	}
	fault.Module, fault.Line = s.locate(thrown.Stack)
	return fault
}

// plainly mends those of the engine's own messages that would puzzle an author.
func plainly(message string) string {
	if message == "unexpected token in expression: ''" {
		return "unexpected end of the code"
	}
	return strings.ReplaceAll(message, "'"+moduleFile, "'")
}

func notAnError(thrown string) error {
	if thrown == "null" || thrown == "" {
		// The engine throws null when it has no room even for an error.
		return &Error{Message: "null or an empty value was thrown, by the code or because " + memoryMessage()}
	}
	return &Error{Message: "the script threw " + shorten(thrown, maxQuoted)}
}

// locate returns the innermost place in the caller's own code, from frames
// that read "at name (file:line:column)" or "at file:line:column".
func (s *sandbox) locate(stack string) (module string, line int) {
	for frame := range strings.Lines(stack) {
		place, _ := cutNumber(strings.TrimRight(frame, ")\n"))
		file, line := cutNumber(place)
		_, module, inModule := strings.Cut(file, moduleFile)
		if line > 0 && (inModule || s.modules == nil && strings.HasSuffix(file, scriptFile)) {
			return module, line
		}
	}
	return "", 0
}

// cutNumber splits ":number" off the end of text.
func cutNumber(text string) (rest string, number int) {
	colon := strings.LastIndexByte(text, ':')
	number, _ = strconv.Atoi(text[colon+1:])
	return text[:max(colon, 0)], number
}

// shorten cuts text to about limit bytes, and says so, with the mark by which masking finds what is left of a secret.
func shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return fmt.Sprintf("%s… (cut at %d of %d bytes)", strings.ToValidUTF8(text[:limit], ""), limit, len(text))
}
