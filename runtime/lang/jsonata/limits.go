package jsonata

import (
	"context"
	"runtime"
	"runtime/metrics"
)

const (
	maxExpressionBytes = 16 << 20
	maxNesting         = 1_000  // of an expression's brackets, and of a result
	maxChain           = 10_000 // operators in a row
	maxDepth           = 50_000 // of evaluation; a call that is not a tail call takes about three levels
	maxItems           = 10_000_000
	maxTextBytes       = 128 << 20
	maxResultBytes     = 256 << 20
	maxHeapGrowth      = 512 << 20
	maxPictureBytes    = 10_000
)

// Work is counted in the bytes that it reads or allocates, roughly.
const (
	stepCost           = 64
	itemCost           = 16
	checkpointInterval = 1 << 20
)

// spend accounts for work. Whatever loops or allocates calls it, so that it can be stopped.
func (e *evaluator) spend(cost int) {
	e.spent += cost
	if e.spent > checkpointInterval {
		e.checkpoint()
	}
}

func (e *evaluator) checkpoint() {
	e.spent = 0
	e.check(context.Cause(e.ctx))
	// The heap is measured, since a sum of allocations cannot tell a long loop from a hoard.
	if e.heapGrowth() > maxHeapGrowth*3/2 {
		runtime.GC()
		if e.heapGrowth() > maxHeapGrowth {
			e.fail("the expression needs more memory than the limit of %d MB", maxHeapGrowth>>20)
		}
	}
}

// heapGrowth returns how far the heap is above the least that this evaluation has seen.
func (e *evaluator) heapGrowth() uint64 {
	sample := [1]metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample[:])
	heap := sample[0].Value.Uint64()
	if e.leastHeap == 0 || heap < e.leastHeap {
		e.leastHeap = heap
	}
	return heap - e.leastHeap
}

// release collects the garbage of a large evaluation, which the next would otherwise count as its starting point.
func (e *evaluator) release() {
	if e.leastHeap > 0 && e.heapGrowth() > maxHeapGrowth/2 {
		runtime.GC()
	}
}

// descend begins a level of recursion, which ascend ends.
func (e *evaluator) descend() {
	e.depth++
	if e.depth > maxDepth {
		e.fail("the evaluation is nested deeper than the limit of %d levels: does a function call itself without end?", maxDepth)
	}
	e.spend(stepCost)
}

func (e *evaluator) ascend() { e.depth-- }

// allowItems is called before an array that has that many items gains more.
func (e *evaluator) allowItems(has, more int) {
	if has+more > maxItems {
		e.fail("an array would have more than the limit of %d items", maxItems)
	}
	e.spend(more * itemCost)
}

// allowText is called before a string that has that many bytes gains more.
func (e *evaluator) allowText(has, more int) {
	if has+more > maxTextBytes {
		e.fail("a string would be longer than the limit of %d MB", maxTextBytes>>20)
	}
	e.spend(more)
}

func (e *evaluator) push(list []any, items ...any) []any {
	e.allowItems(len(list), len(items))
	return append(list, items...)
}

func (e *evaluator) write(out []byte, text string) []byte {
	e.allowText(len(out), len(text))
	return append(out, text...)
}
