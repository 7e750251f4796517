//go:build unix

package main

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// payingBoard gets a price for the input "n", and pays it with a random key and the time.
func payingBoard(t *testing.T, server *httptest.Server) string {
	code := `import fetch from '@fetch';
		export default async ({n}) => {
			const {response: price} = await fetch({url: '` + server.URL + `/price/' + n});
			const {response: receipt} = await fetch({url: '` + server.URL + `/pay/' + n, method: 'POST', body: crypto.randomUUID() + Date.now()});
			return {price, receipt};
		};`
	return boardFile(t, fmt.Sprintf(`{"main": "m", "modules": {"m": {"code": %q}}}`, code))
}

// TestKilledBatchPaysNothingTwice kills the process as many times as BGL_KILLS says.
func TestKilledBatchPaysNothingTwice(t *testing.T) {
	kills, err := strconv.Atoi(os.Getenv("BGL_KILLS"))
	if err != nil {
		kills = 12
	}
	var mutex sync.Mutex
	// paid counts the payments that arrived, less those that --resend allowed.
	paid, arrived := map[string]int{}, make(chan struct{}, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mutex.Lock()
		defer mutex.Unlock()
		if r.Method == http.MethodPost {
			paid[r.URL.Path]++
		}
		select {
		case arrived <- struct{}{}:
		default:
		}
		fmt.Fprint(w, r.URL.Path)
	}))
	defer server.Close()
	board := payingBoard(t, server)

	const lines = 40
	var given, want strings.Builder
	random, unknown := rand.New(rand.NewPCG(1, 2)), 0
	for batch := 0; kills > 0; batch++ {
		given.Reset()
		want.Reset()
		for n := batch * lines; n < (batch+1)*lines; n++ {
			fmt.Fprintf(&given, "{\"n\": %d}\n", n)
			fmt.Fprintf(&want, `{"price":"/price/%d","receipt":"/pay/%[1]d"}`+"\n", n)
		}
		state, concurrency := filepath.Join(t.TempDir(), "run.db"), [][]string{nil, {"--concurrency", "4"}}[batch%2]
		command := func(flags ...string) *exec.Cmd {
			flags = append(append(flags, concurrency...), "--batch", "-", "--allow-host", server.Listener.Addr().String(), board)
			c := exec.CommandContext(t.Context(), "bglrun", flags...)
			c.Stdin = strings.NewReader(given.String())
			return c
		}
		for round, flag := 0, "--state"; round < 6 && kills > 0; round, flag = round+1, "--resume" {
			// The first process is killed once it is at work. A later one may still be opening the journal.
			requests, delay := random.IntN(6), time.Duration(random.IntN(2000))*time.Microsecond
			if round == 0 {
				requests++
			} else if requests == 0 {
				delay *= 15
			}
			if killAfter(t, command(flag, state), arrived, requests, delay) {
				kills--
			}
		}

		got, _ := command("--resume", state).Output()
		refused := regexp.MustCompile(`(/pay/\d+) [^{}]* outcome is unknown`).FindAllStringSubmatch(string(got), -1)
		mutex.Lock()
		for _, match := range refused {
			paid[match[1]] = max(paid[match[1]]-1, 0)
		}
		mutex.Unlock()
		if unknown += len(refused); len(refused) > 0 {
			got, _ = command("--resume", state, "--resend").Output()
		}
		if string(got) != want.String() {
			t.Fatalf("batch %d gave\n%s", batch, got)
		}
	}
	server.Close()
	for path, count := range paid {
		if count > 1 {
			t.Errorf("%s was paid %d times", path, count)
		}
	}
	t.Logf("%d payments, %d of them with an unknown outcome", len(paid), unknown)
}

// killAfter starts a command, and kills it a delay after that many requests. It reports whether it still ran.
func killAfter(t *testing.T, command *exec.Cmd, arrived <-chan struct{}, requests int, delay time.Duration) bool {
	select {
	case <-arrived:
	default:
	}
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		_ = command.Wait()
	}()
	for range requests {
		select {
		case <-arrived:
		case <-ended:
		}
	}
	time.Sleep(delay)
	_ = command.Process.Kill()
	<-ended
	if command.ProcessState.ExitCode() == 2 {
		t.Fatal("the journal could not be opened")
	}
	return !command.ProcessState.Exited()
}

func TestCtrlCLetsAPaymentEndAndASecondDoesNot(t *testing.T) {
	for name, c := range map[string]struct {
		twice bool
		want  string
	}{"once": {false, "receipt: /pay/1"}, "twice": {true, "outcome is unknown"}} {
		t.Run(name, func(t *testing.T) {
			paying, release := make(chan struct{}), make(chan struct{})
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if r.Method == http.MethodPost {
					close(paying) // A second payment would panic.
					_, _ = io.Copy(io.Discard, r.Body)
					select {
					case <-release:
					case <-r.Context().Done():
					}
				}
				fmt.Fprint(w, r.URL.Path)
			}))
			defer server.Close()
			board, state := payingBoard(t, server), filepath.Join(t.TempDir(), "run.db")
			term := onTerminal(t, "--state", state, "--allow-host", server.Listener.Addr().String(), "--input", `{"n": 1}`, board)
			<-paying
			if out, _ := exec.Command("bglrun", "--resume", state, board).CombinedOutput(); !strings.Contains(string(out), "in use by another process") {
				t.Errorf("a second process got %s", out)
			}
			term.answer("", "\x03")
			if c.twice {
				term.answer("Waiting for the reply", "\x03")
			} else {
				term.answer("Waiting for the reply", "")
				time.Sleep(600 * time.Millisecond) // A run gets less than this to notice a stop.
				close(release)
				term.answer("To go on: bglrun --resume", "")
			}
			wantExit(t, term.command, 130)
			if out, _ := exec.Command("bglrun", "--resume", state, board).CombinedOutput(); !strings.Contains(string(out), c.want) {
				t.Errorf("got %s, want %s", out, c.want)
			}
		})
	}
}
