package script

import (
	"slices"
	"strings"
)

// A test holds these lists to what the sandbox has.
const (
	languageGlobals = `AggregateError Array ArrayBuffer Atomics BigInt BigInt64Array BigUint64Array Boolean DataView Date Error
		EvalError FinalizationRegistry Float16Array Float32Array Float64Array Function Infinity Int16Array Int32Array Int8Array
		InternalError Iterator JSON Map Math NaN Number Object Promise Proxy RangeError ReferenceError Reflect RegExp Set
		SharedArrayBuffer String Symbol SyntaxError TypeError URIError Uint16Array Uint32Array Uint8Array Uint8ClampedArray
		WeakMap WeakRef WeakSet decodeURI decodeURIComponent encodeURI encodeURIComponent escape eval globalThis isFinite isNaN
		parseFloat parseInt undefined unescape`
	webGlobals = `TextDecoder TextEncoder URL URLSearchParams __name atob btoa clearTimeout console crypto performance
		queueMicrotask self setTimeout structuredClone`
)

// Globals returns, in order, the names that a script or a module may read without declaring them.
func Globals() []string {
	return slices.Sorted(strings.FieldsSeq(languageGlobals + " " + webGlobals))
}
