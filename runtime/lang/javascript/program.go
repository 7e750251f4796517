// Package javascript reads scripts and modules without running them.
//
// Parsing lowers the syntax tree to a few kinds of expression, with names resolved and
// control flow dropped. Reading then finds, for every variable and every object that the
// code makes, all that it may ever hold. An object that reaches code which is not
// followed has escaped, and nothing more is claimed about it.
package javascript

import (
	"slices"
	"strings"
	"sync"

	"bgltools/runtime/lang/reading"
	"bgltools/runtime/lang/script"
	"bgltools/runtime/lang/textcache"
	"bgltools/schema/shape"
)

const (
	// Longer code is not read.
	longestCode    = 512 << 10
	cachedReadings = 8
)

// Program is a parsed script or module. It is safe for concurrent use.
type Program struct {
	// Imports lists a module's imports, and its exports from other modules.
	Imports []Import
	// Exports lists the names that a module exports.
	Exports []reading.Word
	// ExportsAll is set if it also exports whatever another module does.
	ExportsAll bool

	code     string
	isModule bool
	parsing  sync.Once
	// fault is the engine's verdict on the code.
	fault     *script.SyntaxError
	compiling sync.Once
	// main is the top level, or nil if the code could not be read.
	main *function
	// leading holds the function that a script begins with, or a module's default export.
	leading   *variable
	variables []*variable
	functions int
	scopes    scopes
	// words are the expressions that hold a name, and size counts all of them.
	words []*expr
	size  int
	// calls are those of anything but a method.
	calls []*expr
	// namesPrototype is set if the code may add to what values inherit.
	namesPrototype bool
	// reassigned are the places that assign to a const.
	reassigned []reading.Word
	// dynamic is set where names can come and go while the code runs, as with eval.
	dynamic bool
	// importsCode is set if values can come from code that is not read here.
	importsCode bool

	// uses is what memberUses gives.
	uses     map[string]int
	counting sync.Once

	mutex    sync.Mutex
	readings []cachedReading
}

// Import is what a module takes from another.
type Import struct {
	// From is the specifier.
	From reading.Word
	// Names are the exports that it needs. The span of "default" may be that of its local name.
	Names []reading.Word
	// namespace is the local name in "* as name", or "".
	namespace string
}

type cachedReading struct {
	function string
	argument *shape.Shape
	reading  *reading.Reading
}

var scripts, modules textcache.Cache[*Program]

// Script parses the code of a script node, in any form that can be run.
func Script(code string) *Program { return load(&scripts, code, false) }

// Module parses an ES module.
func Module(code string) *Program { return load(&modules, code, true) }

func load(cache *textcache.Cache[*Program], code string, isModule bool) *Program {
	if len(code) > longestCode {
		return &Program{code: code, isModule: isModule}
	}
	program, _ := cache.Get(code, func(code string) (*Program, error) { return &Program{code: code, isModule: isModule}, nil })
	program.parsing.Do(program.parse) // Files that are checked side by side often have the same script.
	return program
}

// SyntaxError returns why the engine cannot compile the code, or nil.
func (p *Program) SyntaxError() *script.SyntaxError {
	p.compiling.Do(func() {
		if p.isModule {
			p.fault = script.CheckModule(p.code)
		} else {
			p.fault = script.CheckFunction(p.code)
		}
	})
	return p.fault
}

// Parsed reports whether the code could be read. If not, nothing is known of it: it need not be wrong.
func (p *Program) Parsed() bool { return p.main != nil }

// Read tells what a call with such an argument does. For a script, function is the
// name to call, or "" if that is unknown. A module's default export is called.
func (p *Program) Read(function string, argument *shape.Shape) *reading.Reading {
	argument = argument.Only(shape.Object) // An unknown argument and an unknown object are read alike.
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, cached := range p.readings {
		if cached.function == function && shape.Equal(cached.argument, argument) {
			return cached.reading
		}
	}
	argument = argument.Detached()
	result := p.read(function, argument, nil, false)
	if len(p.readings) == cachedReadings {
		p.readings = slices.Delete(p.readings, 1, 2) // The first is asked for most: it gives the ports.
	}
	p.readings = append(p.readings, cachedReading{strings.Clone(function), argument, result})
	return result
}

// Inspect is Read, with the reading's Names filled in.
func (p *Program) Inspect(function string, argument *shape.Shape) *reading.Reading {
	return p.read(function, argument, nil, true)
}

// Lacks reports whether a script surely has no function to call under that name.
func (p *Program) Lacks(function string) bool {
	return p.Parsed() && !p.dynamic && function != "" && p.entry(function) == nil
}

// TopLevel lists the names that the code declares outside any function or block.
func (p *Program) TopLevel() (names []reading.Word) {
	for _, v := range p.variables {
		if v.scope == p.scopes.root && v.word.Span.End > v.word.Span.Start {
			names = append(names, v.word)
		}
	}
	return names
}

// onlyTopLevel returns the script's one top-level variable, which is all that any name can call, or nil.
func (p *Program) onlyTopLevel() (only *variable) {
	for _, v := range p.variables {
		if v.scope == p.scopes.root && only != nil {
			return nil
		} else if v.scope == p.scopes.root {
			only = v
		}
	}
	return only
}

// entry returns the variable that holds the function to call, or nil.
func (p *Program) entry(function string) *variable {
	if p.isModule {
		return p.leading
	}
	if function == "" {
		return p.onlyTopLevel()
	}
	if declared := p.scopes.find(p.scopes.root, function); declared != nil {
		return declared
	}
	return p.leading
}
