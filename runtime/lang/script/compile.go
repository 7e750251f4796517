package script

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"unicode/utf8"

	lru "github.com/hashicorp/golang-lru/v2"
	"modernc.org/quickjs"
)

// SyntaxError says why code does not compile.
type SyntaxError struct {
	// Offset counts bytes in the code as it was given.
	Offset  int
	Message string
}

// CheckFunction returns nil if the code of a Function compiles, unless it
// neither begins with a function nor so much as mentions name. Pass "" for a
// name that is unknown. It runs no code, and is safe for concurrent use.
func CheckFunction(code, name string) *SyntaxError {
	p := prepare(code)
	if fault := compile(p.source, quickjs.EvalGlobal).fault; fault != nil {
		return &SyntaxError{Offset: p.codeOffset(fault.Offset), Message: fault.Message}
	}
	if p.leading == "" && !strings.Contains(code, name) {
		return &SyntaxError{Message: unboundMessage(name)}
	}
	return nil
}

// CheckModule returns nil if the code compiles as an ES module, whatever it
// imports. It runs none of it, and is safe for concurrent use.
func CheckModule(code string) *SyntaxError {
	if fault := compile(code, quickjs.EvalModule).fault; fault != nil {
		return &SyntaxError{Offset: fault.Offset, Message: fault.Message}
	}
	return nil
}

const (
	cachedUnits     = 512
	maxCachedSource = 64 << 10
	idleCompilers   = 8
	// A compiler keeps every module it has seen, so it is replaced after this many bytes of them.
	compilerLifetime = 256 << 10
)

// unit is a script or a module, as the mode says.
type unit struct {
	source string
	mode   int
}

type compiled struct {
	bytecode []byte
	fault    *SyntaxError
}

// compiler is an engine that never runs code, and so can be used again.
type compiler struct {
	vm          *quickjs.VM
	moduleBytes int
}

var (
	cache = sync.OnceValue(func() *lru.Cache[unit, compiled] {
		units, _ := lru.New[unit, compiled](cachedUnits) // Fails only for a size below one.
		return units
	})
	idle = sync.OnceValue(func() chan *compiler { return make(chan *compiler, idleCompilers) })
)

func compile(source string, mode int) compiled {
	if result, ok := cache().Get(unit{source, mode}); ok {
		return result
	}
	bytecode, err := compileAfresh(source, mode)
	result := compiled{bytecode: bytecode}
	if err != nil {
		result.fault = syntaxError(source, err)
	}
	if len(source) <= maxCachedSource {
		// The source may be a slice of a whole file, which the cache must not keep alive.
		cache().Add(unit{strings.Clone(source), mode}, result)
	}
	return result
}

func compileAfresh(source string, mode int) ([]byte, error) {
	c, err := takeCompiler()
	if err != nil {
		return nil, err
	}
	bytecode, err := c.vm.Compile(source, mode)
	if mode == quickjs.EvalModule {
		c.moduleBytes += len(source)
	}
	c.release()
	return bytecode, err
}

func takeCompiler() (*compiler, error) {
	select {
	case c := <-idle():
		return c, nil
	default:
	}
	vm, err := newVM()
	if err != nil {
		return nil, err
	}
	// Compiling a module loads its imports, so one empty module stands in for them all.
	vm.SetModuleLoader(
		func(*quickjs.VM, string) (string, error) { return "", nil },
		func(*quickjs.VM, string, string) (string, error) { return "import", nil })
	return &compiler{vm: vm}, nil
}

func (c *compiler) release() {
	if c.moduleBytes < compilerLifetime {
		select {
		case idle() <- c:
			return
		default:
		}
	}
	c.vm.Close()
}

func syntaxError(source string, err error) *SyntaxError {
	var thrown *quickjs.Error
	if !errors.As(err, &thrown) {
		return &SyntaxError{Message: err.Error()}
	}
	fault := &SyntaxError{Offset: offsetAt(source, thrown.LineNumber, thrown.ColumnNumber), Message: plainly(thrown.Message)}
	switch {
	case outOfMemory(thrown):
		fault.Message = memoryMessage()
	case strings.HasSuffix(thrown.Message, stackOverflow):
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
			if column--; column <= 0 {
				break
			}
		}
	}
	return offset
}
