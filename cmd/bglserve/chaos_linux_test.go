package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"
)

const till = "/boards/till.bgl.api/run"

// fleet is two servers behind a client that tries either, until one gives a whole answer.
type fleet struct {
	t       *testing.T
	servers [2]atomic.Pointer[server]
}

func (f *fleet) send(body string) response {
	for deadline := time.Now().Add(3 * time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		got, err := send(f.t.Context(), f.servers[rand.N(2)].Load().url+till, body)
		if err == nil && got.status != 503 && !strings.Contains(got.text, "try again shortly") {
			return got
		}
	}
	return response{text: "no server answered"}
}

// converse buys an item in each turn. It reports whether the conversation reached its end, rather than an unknown outcome.
func (f *fleet) converse(id, turns int, pause time.Duration) bool {
	turn := f.send(`{}`)
	for n := 1; n <= turns; n++ {
		time.Sleep(rand.N(pause))
		item := fmt.Sprintf("%d-%d", id, n)
		body := turn.next(fmt.Sprintf(`"item": %q`, item))
		turn = f.send(body)
		if again := f.send(body); again.text != turn.text {
			f.t.Errorf("the same request gave %s and then %s", turn.text, again.text)
		}
		if strings.Contains(turn.text, "outcome is unknown") {
			return false
		}
		if want := fmt.Sprintf(`"outputs":{"count":%d,"paid":"/pay/%s"}`, n, item); strings.Count(turn.text, want) != 1 || turn.token() == "" {
			f.t.Errorf("item %s: got %d %s", item, turn.status, turn.text)
			return false
		}
	}
	return true
}

// TestChaos kills servers and workers at random, and crashes the database once. BGL_TEST_LONG gives it 200 conversations.
func TestChaos(t *testing.T) {
	conversations, turns, pause, kills := 10, 3, 300*time.Millisecond, 3
	if os.Getenv("BGL_TEST_LONG") != "" {
		conversations, turns, pause, kills = 200, 6, 10*time.Second, 40
	}
	service := newStandIn(t)
	service.delay = 50 * time.Millisecond
	folder, store := boards(t, service, "till"), "--store="+newSchema(t)
	f := &fleet{t: t}
	for i := range f.servers {
		f.servers[i].Store(start(t, folder, store, service.grant()))
	}
	var callers sync.WaitGroup
	var finished atomic.Int64
	for id := range conversations {
		callers.Go(func() {
			if f.converse(id, turns, pause) {
				finished.Add(1)
			}
		})
	}
	for kill := range kills {
		time.Sleep(rand.N(pause * time.Duration(turns) / time.Duration(kills)))
		victim := &f.servers[rand.N(2)]
		if workers := victim.Load().workers(); kill%2 == 0 && len(workers) > 0 {
			_ = syscall.Kill(workers[rand.N(len(workers))], syscall.SIGKILL)
		} else {
			victim.Load().kill()
			victim.Store(start(t, folder, store, service.grant()))
		}
		if restart := os.Getenv("BGL_TEST_POSTGRES_RESTART"); kill == kills/2 && restart != "" {
			if err := exec.Command(restart).Run(); err != nil {
				t.Errorf("restarting the database: %v", err)
			}
		}
	}
	callers.Wait()
	service.Close()
	for path, count := range service.seen {
		if count > 1 && strings.HasPrefix(path, "/pay/") {
			t.Errorf("%s was sent %d times", path, count)
		}
	}
	t.Logf("%d of %d conversations reached their end, and the others named an unknown outcome; %d payments", finished.Load(), conversations, len(service.seen)-1)
}
