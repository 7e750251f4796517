package engine

import (
	"runtime"
	"unsafe"

	"modernc.org/libc"
	lib "modernc.org/libquickjs"
)

// QuickJS keeps two tables for each function: of its own variables, and of the global and outer ones that it uses. Its
// compiler does not always notice when one can take no more, and goes on to corrupt memory. The allocator is the last
// place from which it can be stopped, and one that sees the code of eval and Function too.

// MaxNames is how many names a table always takes. It grows by half at a time, so it may take some more.
const MaxNames = 40_000

// The sizes, in bytes, at which the tables could be filled. The first is the smaller.
const (
	fullOuterNames = libc.Tsize_t(lib.MJS_MAX_LOCAL_VARS * unsafe.Sizeof(lib.TJSClosureVar{}))
	fullOwnNames   = libc.Tsize_t(lib.MJS_MAX_LOCAL_VARS * unsafe.Sizeof(lib.TJSVarDef{}))
)

// TooManyNames is what an engine panics with when a table cannot grow. Only Close may be called afterwards.
type TooManyNames struct{}

// guardNames panics if the allocation under way is for a table, and was refused or would let the table be filled.
func guardNames(size libc.Tsize_t, refused bool) {
	if size < fullOuterNames && !refused {
		return
	}
	var callers [16]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers[:])])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if frame.Function == "modernc.org/libquickjs._add_closure_var" ||
			frame.Function == "modernc.org/libquickjs._add_var" && (refused || size >= fullOwnNames) {
			panic(TooManyNames{})
		}
	}
}
