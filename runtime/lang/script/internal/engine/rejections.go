package engine

import (
	"math"

	"modernc.org/libc"
	lib "modernc.org/libquickjs"
)

// rejection is a promise that was rejected and has no handler yet.
// It holds a reference to the promise, so that no new one takes its address.
type rejection struct {
	number int
	reason Value
	// previous is the promise that was rejected just before.
	previous Value
}

type rejections struct {
	unhandled map[Value]rejection
	count     int
	latest    Value
}

func trackRejection(tls *libc.TLS, context uintptr, promise, reason lib.TJSValue, handled int32, _ uintptr) {
	e := engineOf(tls)
	r := &e.rejections
	if handled != 0 {
		e.noteHandled(Value{promise})
		return
	}
	if r.unhandled == nil {
		r.unhandled = map[Value]rejection{}
	}
	r.count++
	r.unhandled[Value{lib.XDupValue(tls, context, promise)}] = rejection{r.count, Value{reason}, r.latest}
	r.latest = Value{promise}
}

func (e *Engine) noteHandled(promise Value) {
	unhandled := e.rejections.unhandled
	handled, tracked := unhandled[promise]
	if !tracked {
		return
	}
	delete(unhandled, promise)
	e.Free(promise)
	// An imported module that throws rejects a promise of the engine's own, and then the one that is handled.
	if inner, tracked := unhandled[handled.previous]; tracked && inner.reason.IsObject() && inner.reason == handled.reason {
		delete(unhandled, handled.previous)
		e.Free(handled.previous)
	}
}

// Unhandled returns, as a *Thrown, the reason of the first promise that was rejected and has no handler. It is nil if there is none.
func (e *Engine) Unhandled() (reason error) {
	first := math.MaxInt
	for _, r := range e.rejections.unhandled {
		if r.number < first {
			first, reason = r.number, &Thrown{r.reason}
		}
	}
	return reason
}
