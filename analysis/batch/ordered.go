package batch

import (
	"iter"
	"sync"
	"sync/atomic"
)

// Each worker may be this many results ahead of the reader, which bounds memory.
const lookahead = 64

// inOrder yields work(0) to work(count-1) in that order, computing them on several goroutines.
// When the loop is left, work that has begun is waited for, so that no file is left half written.
func inOrder[T any](count, workers int, work func(int) T) iter.Seq[T] {
	return func(yield func(T) bool) {
		if workers = min(workers, count); workers <= 1 {
			for i := 0; i < count && yield(work(i)); i++ {
			}
			return
		}
		slots := make([]chan T, min(workers*lookahead, count))
		queue := make(chan int, len(slots))
		for i := range slots {
			slots[i] = make(chan T, 1)
			queue <- i
		}
		var running sync.WaitGroup
		var stopped atomic.Bool
		for range workers {
			running.Go(func() {
				for i := range queue {
					if !stopped.Load() {
						slots[i%len(slots)] <- work(i)
					}
				}
			})
		}
		for i := 0; i < count && yield(<-slots[i%len(slots)]); i++ {
			if next := i + len(slots); next < count {
				queue <- next
			}
		}
		stopped.Store(true)
		close(queue)
		running.Wait()
	}
}
