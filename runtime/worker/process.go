package worker

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"bgltools/runtime/worker/rpc"
)

// process is a worker, as its pool sees it.
type process struct {
	peer   *rpc.Peer
	stderr crashLog
	// kill ends the process, and returns how it exited.
	kill func() error

	// The pool's mutex guards these.
	jobs    int
	retired bool
	idle    *time.Timer
}

func startProcess(handle rpc.Handler) (*process, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	p := &process{}
	child := exec.Command(program, Flag)
	child.Stderr = &p.stderr
	toChild, err := child.StdinPipe()
	if err != nil {
		return nil, err
	}
	fromChild, err := child.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := child.Start(); err != nil {
		return nil, err
	}
	p.peer = connect(fromChild, toChild)
	p.peer.Listen(handle)
	p.kill = sync.OnceValue(func() error {
		_ = child.Process.Kill()
		defer p.peer.End(nil)
		return child.Wait()
	})
	return p, nil
}

// explain names the cause of a call's error, where that is the end of the process.
func (p *process) explain(err error) error {
	switch broken := context.Cause(p.peer.Context()); {
	case err == nil || broken == nil:
		return err
	case errors.Is(broken, rpc.ErrTooLarge):
		return broken
	}
	how := "exit status 0"
	if exit := p.kill(); exit != nil {
		how = exit.Error()
	}
	for _, cause := range []string{"stack overflow", "out of memory"} {
		if strings.Contains(string(p.stderr), cause) {
			how = cause
		}
	}
	return fmt.Errorf("its process ended unexpectedly (%s)", how)
}

// crashLog keeps the start of what a dying child prints. It is never passed on whole, since nothing has masked it.
type crashLog []byte

func (w *crashLog) Write(printed []byte) (int, error) {
	const most = 4 << 10
	*w = append(*w, printed[:min(len(printed), most-len(*w))]...)
	return len(printed), nil
}
