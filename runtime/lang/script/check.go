package script

import (
	"errors"
	"fmt"
	"runtime/debug"
	"strings"
	"unicode/utf8"

	"bgltools/runtime/lang/script/internal/engine"
)

// SyntaxError says why code does not compile.
type SyntaxError struct {
	// Offset counts bytes in the code as it was given.
	Offset  int
	Message string
}

// CheckFunction returns nil if the code of a Function compiles. It runs none of it, and is safe for concurrent use.
func CheckFunction(code string) *SyntaxError {
	p := Prepare(code)
	if fault := compile(engine.Unit{File: scriptFile, Source: p.Source}); fault != nil {
		return &SyntaxError{Offset: p.CodeOffset(fault.Offset), Message: fault.Message}
	}
	return nil
}

// CheckModule returns nil if the code compiles as an ES module, whatever it
// imports. It runs none of it, and is safe for concurrent use.
func CheckModule(code string) *SyntaxError {
	if fault := compile(engine.Unit{File: moduleFile, Source: code, Module: true}); fault != nil {
		return &SyntaxError{Offset: fault.Offset, Message: fault.Message}
	}
	return nil
}

// mostKept is the memory at which a compiler is restored. That takes longer than compiling most scripts, and so does freeing each.
const mostKept = 256 << 10

func compile(unit engine.Unit) (fault *SyntaxError) {
	compiler, err := compilers.take()
	if err != nil {
		return &SyntaxError{Message: err.Error()}
	}
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			fault = &SyntaxError{Message: compiler.abandon(cause).Error()}
		}
	}()
	// Compiling a module loads its imports, so one empty module stands in for them all.
	compiler.Resolve = func(_, _ string) (string, error) { return builtInFile, nil }
	compiler.Source = func(string) string { return "" }
	var exception *engine.Thrown
	_, err = compiler.Compile(unit)
	if errors.As(err, &exception) {
		fault = syntaxError(unit.Source, readThrown(compiler.Engine, exception.Value), compiler.RanOutOfMemory())
	}
	// A script that compiles leaves only its bytecode behind.
	if err != nil || unit.Module || compiler.Memory() > mostKept {
		compiler.Restore()
	}
	compilers.put(compiler)
	return fault
}

func syntaxError(source string, thrown thrownError, outOfMemory bool) *SyntaxError {
	frame, _, _ := strings.Cut(thrown.stack, "\n")
	_, line, column := placeOf(frame)
	fault := &SyntaxError{Offset: offsetAt(source, line, column), Message: plainly(thrown.message)}
	switch {
	case outOfMemory:
		fault.Message = memoryMessage()
	case thrown.stackOverflow():
		fault.Message = fmt.Sprintf("the code is nested too deeply for the stack limit of %d frames", MaxStack)
	}
	return fault
}

// offsetAt converts the engine's position, which counts line feeds and code points from one.
func offsetAt(source string, line, column int) int {
	rest := source
	for ; line > 1; line-- {
		_, rest, _ = strings.Cut(rest, "\n")
	}
	offset := len(source) - len(rest)
	for ; offset < len(source); offset++ {
		if utf8.RuneStart(source[offset]) {
			column--
			if column <= 0 {
				break
			}
		}
	}
	return offset
}
