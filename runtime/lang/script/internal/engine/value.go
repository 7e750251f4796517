package engine

import (
	"errors"
	"unsafe"

	"modernc.org/libc"
	lib "modernc.org/libquickjs"
)

// Value is a JavaScript value in an engine.
type Value struct{ raw lib.TJSValue }

// Undefined is JavaScript's undefined.
var Undefined = tagged(lib.EJS_TAG_UNDEFINED)

// A value is two words: its payload, then its tag.
func (v *Value) words() *[2]uintptr { return (*[2]uintptr)(unsafe.Pointer(v)) }

func (v Value) payload() uintptr { return v.words()[0] }

// tag may be any large number for a float, on a 32-bit machine.
func (v Value) tag() int { return int(v.words()[1]) }

func tagged(tag int) (v Value) {
	v.words()[1] = uintptr(tag)
	return v
}

// IsUndefined reports whether v is undefined.
func (v Value) IsUndefined() bool { return v.tag() == lib.EJS_TAG_UNDEFINED }

// IsNull reports whether v is null.
func (v Value) IsNull() bool { return v.tag() == lib.EJS_TAG_NULL }

// IsString reports whether v is a string.
func (v Value) IsString() bool {
	return v.tag() == lib.EJS_TAG_STRING || v.tag() == lib.EJS_TAG_STRING_ROPE
}

// IsObject reports whether v is an object, an array or a function.
func (v Value) IsObject() bool { return v.tag() == lib.EJS_TAG_OBJECT }

// Thrown is a JavaScript exception.
type Thrown struct{ Value Value }

func (*Thrown) Error() string { return "the script threw" }

func (e *Engine) thrown() error { return &Thrown{Value{lib.XJS_GetException(e.tls, e.context)}} }

// check takes what a function of QuickJS returned.
func (e *Engine) check(raw lib.TJSValue) (Value, error) {
	if v := (Value{raw}); v.tag() != lib.EJS_TAG_EXCEPTION {
		return v, nil
	}
	return Undefined, e.thrown()
}

// throw makes err the pending exception. After Done, no code can catch it.
func (e *Engine) throw(err error) lib.TJSValue {
	var thrown *Thrown
	if !errors.As(err, &thrown) {
		thrown = &Thrown{e.newError(err.Error())}
	}
	exception := lib.XJS_Throw(e.tls, e.context, thrown.Value.raw)
	lib.XJS_SetUncatchableException(e.tls, e.context, libc.BoolInt32(e.Stopped()))
	return exception
}

// newError gives null if there is no memory left, as QuickJS does.
func (e *Engine) newError(message string) Value {
	object, noObject := e.check(lib.XJS_NewError(e.tls, e.context))
	text, noText := e.String(message)
	if noObject != nil || noText != nil {
		return tagged(lib.EJS_TAG_NULL)
	}
	key := e.cString("message")
	defer libc.Xfree(e.tls, key)
	lib.XJS_DefinePropertyValueStr(e.tls, e.context, object.raw, key, text.raw, lib.MJS_PROP_WRITABLE|lib.MJS_PROP_CONFIGURABLE)
	return object
}

// Free releases a value before Restore would.
func (e *Engine) Free(v Value) { lib.XFreeValue(e.tls, e.context, v.raw) }

// String returns text as a JavaScript string.
func (e *Engine) String(text string) (Value, error) {
	address := e.cString(text)
	defer libc.Xfree(e.tls, address)
	return e.check(lib.XJS_NewStringLen(e.tls, e.context, address, libc.Tsize_t(len(text))))
}

// ParseJSON is JSON.parse.
func (e *Engine) ParseJSON(text string) (Value, error) {
	address := e.cString(text)
	defer libc.Xfree(e.tls, address)
	noName := address + uintptr(len(text))
	return e.check(lib.XJS_ParseJSON(e.tls, e.context, address, libc.Tsize_t(len(text)), noName))
}

// Text converts v to a string, as JavaScript does. A lone surrogate keeps its three-byte form.
func (e *Engine) Text(v Value) (string, error) {
	size := e.tls.Alloc(wordSize)
	defer e.tls.Free(wordSize)
	address := lib.XJS_ToCStringLen2(e.tls, e.context, size, v.raw, 0)
	if address == 0 {
		return "", e.thrown()
	}
	defer lib.XJS_FreeCString(e.tls, e.context, address)
	return string(bytesAt(address, int(*at[libc.Tsize_t](size)))), nil
}

func (e *Engine) number(v Value) (float64, error) {
	result := e.tls.Alloc(wordSize)
	defer e.tls.Free(wordSize)
	if lib.XJS_ToFloat64(e.tls, e.context, result, v.raw) < 0 {
		return 0, e.thrown()
	}
	return *at[float64](result), nil
}

// Get returns a property of v.
func (e *Engine) Get(v Value, key string) (Value, error) {
	address := e.cString(key)
	defer libc.Xfree(e.tls, address)
	return e.check(lib.XJS_GetPropertyStr(e.tls, e.context, v.raw, address))
}

// Call calls a function with no `this`.
func (e *Engine) Call(function Value, arguments ...Value) (Value, error) {
	return e.callMethod(function, Undefined, arguments...)
}

func (e *Engine) callMethod(function, this Value, arguments ...Value) (Value, error) {
	size := (len(arguments) + 1) * int(unsafe.Sizeof(Value{}))
	address := e.tls.Alloc(size)
	defer e.tls.Free(size)
	copy(unsafe.Slice(at[Value](address), len(arguments)), arguments)
	return e.check(lib.XJS_Call(e.tls, e.context, function.raw, this.raw, int32(len(arguments)), address))
}

// Pending reports whether promise has yet to settle.
func (e *Engine) Pending(promise Value) bool {
	return lib.XJS_PromiseState(e.tls, e.context, promise.raw) == lib.EJS_PROMISE_PENDING
}

// Result returns the value of a settled promise, or its reason as a *Thrown.
func (e *Engine) Result(promise Value) (Value, error) {
	result := Value{lib.XJS_PromiseResult(e.tls, e.context, promise.raw)}
	if lib.XJS_PromiseState(e.tls, e.context, promise.raw) == lib.EJS_PROMISE_REJECTED {
		return Undefined, &Thrown{result}
	}
	return result, nil
}
