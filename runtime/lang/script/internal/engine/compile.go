package engine

import (
	"fmt"
	"strings"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"
	"modernc.org/libc"
	lib "modernc.org/libquickjs"
)

// Unit is a script or a module.
type Unit struct {
	// File names it in stack traces, and tells a module from the others.
	File   string
	Source string
	Module bool
}

const (
	cachedUnits     = 512
	maxCachedSource = 256 << 10
)

// bytecodes serves all engines.
var bytecodes = sync.OnceValue(func() *lru.Cache[Unit, string] {
	cache, _ := lru.New[Unit, string](cachedUnits) // Fails only for a size below one.
	return cache
})

// Run runs a script, and returns the value of its last statement.
func (e *Engine) Run(file, source string) (Value, error) {
	compiled, err := e.compileOnce(Unit{File: file, Source: source})
	if err != nil {
		return Undefined, err
	}
	return e.check(lib.XJS_EvalFunction(e.tls, e.context, compiled.raw))
}

// Compile runs none of the unit. The engine does load and compile a module's imports.
func (e *Engine) Compile(u Unit) (Value, error) {
	var flags int32 = lib.MJS_EVAL_FLAG_COMPILE_ONLY | lib.MJS_EVAL_TYPE_GLOBAL
	if u.Module {
		flags = lib.MJS_EVAL_FLAG_COMPILE_ONLY | lib.MJS_EVAL_TYPE_MODULE
	}
	source, file := e.cString(u.Source), e.cString(u.File)
	defer libc.Xfree(e.tls, source)
	defer libc.Xfree(e.tls, file)
	return e.check(lib.XJS_Eval(e.tls, e.context, source, libc.Tsize_t(len(u.Source)), file, flags))
}

func (e *Engine) compileOnce(u Unit) (Value, error) {
	if bytecode, ok := bytecodes().Get(u); ok {
		address := e.cString(bytecode)
		defer libc.Xfree(e.tls, address)
		return e.check(lib.XJS_ReadObject(e.tls, e.context, address, libc.Tsize_t(len(bytecode)), lib.MJS_READ_OBJ_BYTECODE))
	}
	compiled, err := e.Compile(u)
	if err != nil || len(u.Source) > maxCachedSource {
		return compiled, err
	}
	size := e.tls.Alloc(wordSize)
	defer e.tls.Free(wordSize)
	address := lib.XJS_WriteObject(e.tls, e.context, size, compiled.raw, lib.MJS_WRITE_OBJ_BYTECODE)
	if address == 0 {
		return Undefined, e.thrown()
	}
	defer lib.Xjs_free(e.tls, e.context, address)
	u.Source = strings.Clone(u.Source) // It may be a slice of a whole file, which the cache must not keep alive.
	bytecodes().Add(u, string(bytesAt(address, int(*at[libc.Tsize_t](size)))))
	return compiled, nil
}

func resolveModule(tls *libc.TLS, context, importer, specifier, _ uintptr) uintptr {
	e := engineOf(tls)
	if e.Resolve == nil {
		e.throw(fmt.Errorf("could not load module %q: only a module can import", libc.GoString(specifier)))
		return 0
	}
	file, err := e.Resolve(libc.GoString(importer), libc.GoString(specifier))
	if err != nil {
		e.throw(err)
		return 0
	}
	address := e.cString(file)
	defer libc.Xfree(tls, address)
	return lib.Xjs_strdup(tls, context, address)
}

func loadModule(tls *libc.TLS, _, name, _ uintptr) uintptr {
	e, file := engineOf(tls), libc.GoString(name)
	module, err := e.compileOnce(Unit{File: file, Source: e.Source(file), Module: true})
	if err != nil {
		e.throw(err)
		return 0
	}
	e.Free(module) // The engine's list of modules holds it.
	return module.payload()
}
