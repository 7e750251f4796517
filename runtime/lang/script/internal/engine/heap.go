package engine

import (
	"unsafe"

	"modernc.org/libc"
	lib "modernc.org/libquickjs"
)

// heap knows every block of memory that an engine holds. QuickJS packs small
// objects into blocks of its own, so there are only dozens at the start.
type heap struct {
	// blocks has those allocated since Save, by address, with the sizes that were asked for. The allocator
	// rounds a size up to a power of two, and counting that would leave a script about half of its limit.
	blocks map[uintptr]int
	// saved has the contents of the older ones, which are never freed or moved.
	saved map[uintptr][]byte
	// refused says that a request has passed the limit.
	refused bool
}

// Save makes the engine's present state the one that Restore returns to. It is called once.
func (e *Engine) Save() {
	h := &e.heap
	h.saved = make(map[uintptr][]byte, len(h.blocks))
	for address := range h.blocks {
		h.saved[address] = append([]byte(nil), bytesAt(address, int(usableSize(e.tls, address)))...)
	}
	h.blocks = map[uintptr]int{}
}

// Restore undoes all that has happened since Save. Only Values from before it remain valid.
func (e *Engine) Restore() {
	e.heap.freeBlocks(e.tls)
	for address, contents := range e.heap.saved {
		copy(bytesAt(address, len(contents)), contents)
	}
	e.heap.refused, e.Hooks, e.rejections = false, Hooks{}, rejections{}
}

// LimitMemory sets the number of bytes that the engine may hold.
func (e *Engine) LimitMemory(limit int) {
	lib.XJS_SetMemoryLimit(e.tls, e.runtime, libc.Tsize_t(max(limit, 0)))
}

// Memory returns the number of bytes that the engine holds.
func (e *Engine) Memory() int {
	return int(at[lib.TJSRuntime](e.runtime).Fmalloc_ctx.Fmalloc_state.Fmalloc_size)
}

// RanOutOfMemory reports whether the engine was refused memory since it was restored.
func (e *Engine) RanOutOfMemory() bool { return e.heap.refused }

func (h *heap) freeBlocks(tls *libc.TLS) {
	for address := range h.blocks {
		libc.Xfree(tls, address)
	}
	h.blocks = map[uintptr]int{} // Clearing would keep the room that a greedy script took.
}

func (h *heap) close(tls *libc.TLS) {
	h.freeBlocks(tls)
	for address := range h.saved {
		libc.Xfree(tls, address)
	}
}

func (e *Engine) newRuntime() uintptr {
	const size = int(unsafe.Sizeof(lib.TJSMallocFunctions{}))
	functions := e.tls.Alloc(size)
	defer e.tls.Free(size)
	*at[lib.TJSMallocFunctions](functions) = lib.TJSMallocFunctions{
		Fjs_malloc:             cFunction(allocate),
		Fjs_free:               cFunction(free),
		Fjs_realloc:            cFunction(reallocate),
		Fjs_malloc_usable_size: cFunction(usableSize),
	}
	return lib.XJS_NewRuntime2(e.tls, functions, 0)
}

func allocate(tls *libc.TLS, state uintptr, size libc.Tsize_t) uintptr {
	return reallocate(tls, state, 0, size)
}

func free(tls *libc.TLS, state, address uintptr) {
	h := &engineOf(tls).heap
	if size, ok := h.blocks[address]; ok {
		at[lib.TJSMallocState](state).Fmalloc_size -= libc.Tsize_t(size)
		delete(h.blocks, address)
		libc.Xfree(tls, address)
	}
}

// reallocate keeps the count in state, by which QuickJS decides when to collect garbage.
func reallocate(tls *libc.TLS, state, old uintptr, size libc.Tsize_t) (address uintptr) {
	if size == 0 {
		free(tls, state, old)
		return 0
	}
	e := engineOf(tls)
	h, count := &e.heap, at[lib.TJSMallocState](state)
	oldSize, movable := h.blocks[old]
	others := count.Fmalloc_size - libc.Tsize_t(oldSize)
	if size > count.Fmalloc_limit || others > count.Fmalloc_limit-size {
		h.refused = true
		guardNames(size, true)
		return 0
	}
	if movable {
		address = libc.Xrealloc(tls, old, size)
	} else if address = libc.Xmalloc(tls, size); address != 0 {
		copy(bytesAt(address, int(size)), bytesAt(old, len(h.saved[old])))
	}
	if address != 0 {
		delete(h.blocks, old)
		h.blocks[address], count.Fmalloc_size = int(size), others+size
		guardNames(usableSize(tls, address), false)
		e.collectBeforeLimit(count)
	}
	return address
}

// collectBeforeLimit has garbage collected halfway to the limit at the latest.
// QuickJS waits until the heap has grown by half, which may be past the limit.
func (e *Engine) collectBeforeLimit(count *lib.TJSMallocState) {
	left := count.Fmalloc_limit - count.Fmalloc_size
	if left < count.Fmalloc_size && left > count.Fmalloc_limit/16 {
		threshold := &at[lib.TJSRuntime](e.runtime).Fmalloc_gc_threshold
		*threshold = min(*threshold, count.Fmalloc_size+left/2)
	}
}

func usableSize(tls *libc.TLS, address uintptr) libc.Tsize_t {
	return libc.Xmalloc_usable_size(tls, address)
}
