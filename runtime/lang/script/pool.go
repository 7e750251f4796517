package script

import (
	_ "embed"
	"fmt"
	"sync"

	"bgltools/runtime/lang/script/internal/engine"
)

// maxIdle bounds the engines that a pool keeps, at about half a megabyte each.
const maxIdle = 16

// ready is an engine in its saved state, with the functions that prelude.js returned there.
type ready struct {
	*engine.Engine
	beginFunction, turnFunction engine.Value
}

// pool keeps engines for the next call.
type pool struct {
	start func() (ready, error)
	mu    sync.Mutex
	idle  []ready
}

var runners, compilers = pool{start: startRunner}, pool{start: startCompiler}

func startRunner() (r ready, err error) {
	if r.Engine, err = engine.New(MaxStack); err != nil {
		return r, err
	}
	if err = r.runPrelude(); err != nil {
		r.Close()
	}
	return r, err
}

func startCompiler() (r ready, err error) {
	r.Engine, err = engine.NewCompiler(MaxStack)
	return r, err
}

//go:embed js/prelude.js
var preludeSource string

func (p *pool) take() (r ready, err error) {
	p.mu.Lock()
	if last := len(p.idle) - 1; last >= 0 {
		r, p.idle = p.idle[last], p.idle[:last]
	}
	p.mu.Unlock()
	if r.Engine != nil {
		return r, nil
	}
	if r, err = p.start(); err != nil {
		return r, err
	}
	r.LimitMemory(MaxMemory)
	r.Save()
	return r, nil
}

// put takes an engine of whose last use nothing is left.
func (p *pool) put(r ready) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.idle) < maxIdle {
		p.idle = append(p.idle, r)
	} else {
		r.Close()
	}
}

// abandon gives up an engine that has panicked, and says why it did.
func (r ready) abandon(cause any) error {
	if cause != (engine.TooManyNames{}) {
		// The engine is translated C. After a fault in it nothing may touch its memory, even to free it.
		return fmt.Errorf("the script engine failed: %v", cause)
	}
	defer r.Close()
	if r.RanOutOfMemory() {
		return &Error{Message: memoryMessage()}
	}
	return &Error{Message: fmt.Sprintf("the code passed the limit of %d variables for one function, globals included; keep the values in an object or an array", engine.MaxNames)}
}

func (r *ready) runPrelude() error {
	prelude, err := r.Run(builtInFile, preludeSource)
	if err != nil {
		return err
	}
	host, err := r.HostFunction()
	if err != nil {
		return err
	}
	functions, err := r.Call(prelude, host)
	if err != nil {
		return err
	}
	if r.beginFunction, err = r.Get(functions, "begin"); err != nil {
		return err
	}
	r.turnFunction, err = r.Get(functions, "turn")
	return err
}
