// Package engine drives QuickJS, which libquickjs translates from C.
//
// Starting an engine costs far more than running a short script. So an engine
// is started once and its memory saved, and after each use that memory is
// copied back. All of QuickJS's state is in it, so nothing of one use reaches
// the next, and a Value needs no freeing.
package engine

import (
	"errors"
	"sync"
	"unsafe"

	"modernc.org/libc"
	lib "modernc.org/libquickjs"
)

// Engine is a JavaScript runtime with one global scope. One goroutine at a time may use it.
type Engine struct {
	Hooks
	tls              *libc.TLS
	runtime, context uintptr
	heap             heap
	rejections       rejections
}

// Hooks are what running code asks of the engine's user. Restore clears them.
type Hooks struct {
	// Done stops the code when it is closed.
	Done <-chan struct{}
	// Host answers the function that HostFunction returns. Its error is thrown.
	Host func(arguments []Value) (Value, error)
	// Resolve returns the file that specifier means to the module importer. Its error is thrown.
	Resolve func(importer, specifier string) (file string, err error)
	// Source returns the code of a file that Resolve has named.
	Source func(file string) string
}

// engines finds an engine by its *libc.TLS, which QuickJS passes to every callback.
var engines sync.Map

func engineOf(tls *libc.TLS) *Engine {
	e, _ := engines.Load(tls)
	return e.(*Engine)
}

// New starts an engine whose stack may have that many frames.
func New(maxStack int) (*Engine, error) { return start(maxStack, lib.XJS_NewContext) }

// NewCompiler is New for an engine that only compiles. It starts sooner, since it lacks most of the built-in objects.
func NewCompiler(maxStack int) (*Engine, error) {
	return start(maxStack, func(tls *libc.TLS, runtime uintptr) uintptr {
		context := lib.XJS_NewContextRaw(tls, runtime)
		if context == 0 || lib.XJS_AddIntrinsicEval(tls, context) != 0 {
			return 0
		}
		lib.XJS_AddIntrinsicRegExpCompiler(tls, context)
		lib.XJS_SetStripInfo(tls, runtime, lib.MJS_STRIP_DEBUG) // Only code that runs needs its source and its table of lines.
		return context
	})
}

func start(maxStack int, newContext func(tls *libc.TLS, runtime uintptr) uintptr) (*Engine, error) {
	e := &Engine{tls: libc.NewTLS(), heap: heap{blocks: map[uintptr]int{}}}
	engines.Store(e.tls, e)
	if e.runtime = e.newRuntime(); e.runtime != 0 {
		e.context = newContext(e.tls, e.runtime)
	}
	if e.context == 0 {
		e.Close()
		return nil, errors.New("cannot start the script engine: out of memory")
	}
	lib.XJS_SetMaxStackSize(e.tls, e.runtime, libc.Tsize_t(maxStack))
	lib.XJS_SetInterruptHandler(e.tls, e.runtime, cFunction(interrupt), 0)
	lib.XJS_SetHostPromiseRejectionTracker(e.tls, e.runtime, cFunction(trackRejection), 0)
	lib.XJS_SetModuleLoaderFunc(e.tls, e.runtime, cFunction(resolveModule), cFunction(loadModule), 0)
	return e, nil
}

// Close frees the engine.
func (e *Engine) Close() {
	e.heap.close(e.tls)
	engines.Delete(e.tls)
	e.tls.Close()
}

// Stopped reports whether Done is closed.
func (e *Engine) Stopped() bool {
	select {
	case <-e.Done:
		return true
	default:
		return false
	}
}

func interrupt(tls *libc.TLS, _, _ uintptr) int32 { return libc.BoolInt32(engineOf(tls).Stopped()) }

// RunJob runs the next promise job, and reports whether there was one.
func (e *Engine) RunJob() (ran bool, err error) {
	context := e.tls.Alloc(wordSize)
	defer e.tls.Free(wordSize)
	status := lib.XJS_ExecutePendingJob(e.tls, e.runtime, context)
	if status < 0 {
		return true, e.thrown()
	}
	return status > 0, nil
}

// SeedRandom seeds the engine's own Math.random.
func (e *Engine) SeedRandom(seed uint64) {
	at[lib.TJSContext](e.context).Frandom_state = max(seed, 1) // Zero would give only zeros.
}

// HostFunction returns the function that calls Hooks.Host.
func (e *Engine) HostFunction() (Value, error) {
	name := e.cString("host")
	defer libc.Xfree(e.tls, name)
	return e.check(lib.XJS_NewCFunction2(e.tls, e.context, cFunction(callHost), name, 0, lib.EJS_CFUNC_generic, 0))
}

func callHost(tls *libc.TLS, _ uintptr, _ lib.TJSValue, count int32, arguments uintptr) lib.TJSValue {
	e := engineOf(tls)
	result, err := e.Host(unsafe.Slice(at[Value](arguments), count))
	if err != nil {
		return e.throw(err)
	}
	return result.raw
}

// wordSize is room for any scalar or pointer that QuickJS returns through an argument.
const wordSize = 8

// at returns the variable at an address in C's memory.
func at[T any](address uintptr) *T { return (*T)(unsafe.Add(nil, address)) }

func bytesAt(address uintptr, size int) []byte { return unsafe.Slice(at[byte](address), size) }

// cFunction returns a top-level function as translated C calls it.
func cFunction[F any](function F) uintptr { return *(*uintptr)(unsafe.Pointer(&function)) }

// cString copies text to C's memory, for the caller to free.
func (e *Engine) cString(text string) uintptr {
	address, err := libc.CString(text)
	if err != nil {
		panic(err)
	}
	return address
}
