package script

import (
	"sync/atomic"
	"time"
)

// leftBehind counts the engines that still run though their calls have returned.
var leftBehind atomic.Int64

func leaveBehind(done <-chan outcome) {
	leftBehind.Add(1)
	go func() {
		<-done
		leftBehind.Add(-1)
	}()
}

// IsStuck reports whether the engine of some cancelled call keeps running for that long. Only ending the process may free it.
func IsStuck(patience time.Duration) bool {
	for deadline := time.Now().Add(patience); leftBehind.Load() > 0; time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			return true
		}
	}
	return false
}
