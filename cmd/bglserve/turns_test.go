package main

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

const (
	chat   = "/boards/chat.bgl.api/run"
	refund = "/boards/refund.bgl.api/run"
	login  = "/boards/login.bgl.api/run"
)

func TestAConversationMovesBetweenServersAndOutlivesItsBoard(t *testing.T) {
	onEachStore(t, func(t *testing.T, store string) {
		first := start(t, boards(t, nil, "chat"), store)
		later := start(t, boards(t, nil, "double"), store)
		turn := first.expect(chat, `{"text": "a"}`, 200, `"all":["a"]`, `"inputArguments":{"schema":{"type":"object"`)
		all := `"a"`
		for _, s := range []*server{later, first, first, later, later} {
			all += `,"\ud800 é"`
			turn = s.expect(chat, turn.next(`"text": "\ud800 é"`), 200, `"all":[`+all+`]`)
			if strings.Count(turn.text, "data: ") != 2 {
				t.Errorf("a turn should show nothing of the earlier ones: %s", turn.text)
			}
		}
		later.expect(double+"/run", turn.next(`"text": "b"`), 404)
		forged := strings.Replace(turn.next(`"text": "b"`), ".7.", ".6.", 1)
		later.expect(chat, forged, 404)
	})
}

func TestATokenTakesOneAnswer(t *testing.T) {
	onEachStore(t, func(t *testing.T, store string) {
		service := newStandIn(t)
		folder := boards(t, service, "refund")
		servers := []*server{start(t, folder, store, service.grant()), start(t, folder, store, service.grant())}
		asked := servers[0].expect(refund, `{"id": "1"}`, 200, `"price":"/price/1"`)
		for _, s := range servers {
			s.expect(refund, asked.next(`"approved": "yes"`), 400, "approved")
			s.expect(refund, asked.next(`"approved": true, "url": "elsewhere"`), 400, "url")
		}
		release := service.hold("/pay/1")
		replies := make([]response, 6)
		var callers sync.WaitGroup
		for i := range replies {
			callers.Go(func() { replies[i] = servers[i%2].expect(refund, asked.next(`"approved": true`), 200, "/receipt/1") })
		}
		service.await(t, "/pay/1", 1)
		for _, s := range servers {
			s.expect(refund, asked.next(`"approved": false`), 409)
		}
		release()
		callers.Wait()
		for _, reply := range append(replies, servers[1].send(refund, `{ "approved" : true, "$next": "`+asked.token()+`" }`)) {
			if reply.text != replies[0].text {
				t.Errorf("the same request gave %s and %s", reply.text, replies[0].text)
			}
		}
		servers[0].expect(refund, asked.next(`"approved": false`), 409)
		for _, path := range []string{"/price/1", "/pay/1", "/receipt/1"} {
			if service.count(path) != 1 {
				t.Errorf("%s was sent %d times", path, service.count(path))
			}
		}
	})
}

func TestACrashInMidTurnPaysOnce(t *testing.T) {
	onEachStore(t, func(t *testing.T, store string) {
		service := newStandIn(t)
		folder := boards(t, service, "refund")
		s := start(t, folder, store, service.grant())
		service.hold("/pay/unknown")
		release := service.hold("/receipt/paid")
		unknown := s.expect(refund, `{"id": "unknown"}`, 200).next(`"approved": true`)
		paid := s.expect(refund, `{"id": "paid"}`, 200).next(`"approved": true`)
		for _, body := range []string{unknown, paid} {
			go func(url string) { _, _ = send(t.Context(), url, body) }(s.url + refund)
		}
		service.await(t, "/pay/unknown", 1)
		service.await(t, "/receipt/paid", 1)
		s.kill()
		release()

		s = start(t, folder, store, service.grant())
		s.expect(refund, strings.Replace(paid, "true", "false", 1), 409)
		s.expect(refund, paid, 200, "/receipt/paid")
		if failure := s.expect(refund, unknown, 500, "unknown"); s.send(refund, unknown).text != failure.text {
			t.Error("a failure should be the same the next time")
		}
		if service.count("/pay/paid") != 1 || service.count("/pay/unknown") != 1 {
			t.Errorf("sent %v", service.seen)
		}
	})
}

func TestATurnGoesOnAfterItsCallerHungUp(t *testing.T) {
	onEachStore(t, func(t *testing.T, store string) {
		service := newStandIn(t)
		s := start(t, boards(t, service, "refund"), store, service.grant())
		body := s.expect(refund, `{"id": "1"}`, 200).next(`"approved": true`)
		release := service.hold("/pay/1")
		ctx, hangUp := context.WithCancel(t.Context())
		go func() { _, _ = send(ctx, s.url+refund, body) }()
		service.await(t, "/pay/1", 1)
		hangUp()
		eventually(t, "the request to end", func() bool { return strings.Contains(s.said(), "status=503") })
		release()
		s.expect(refund, body, 200, "/receipt/1")
		if service.count("/pay/1") != 1 || service.count("/receipt/1") != 1 {
			t.Errorf("sent %v", service.seen)
		}
	})
}

func TestARunIsKeptForSoLong(t *testing.T) {
	onEachStore(t, func(t *testing.T, store string) {
		s := start(t, boards(t, nil, "chat"), store, "--keep=50ms")
		turn := s.expect(chat, `{}`, 200)
		time.Sleep(60 * time.Millisecond)
		s.expect(chat, turn.next(`"text": "late"`), 404)
	})
}

func TestAPasswordIsNeverStored(t *testing.T) {
	t.Parallel()
	const password = "correct-horse-battery"
	folder := boards(t, nil, "login")
	s := start(t, folder)
	signIn := s.expect(login, `{}`, 200).next(`"password": "` + password + `"`)
	turn := s.expect(login, signIn, 200, `["input"`)
	s.expect(login, signIn, 200, turn.text)
	s.expect(login, turn.next(`"text": "hello"`), 200, "hello")
	unfinished := s.expect(login, `{"password": "`+password+`"}`, 200)
	s.kill()

	stored, _ := filepath.Glob(filepath.Join(folder, ".bgl", "*"))
	for _, path := range stored {
		if content, _ := os.ReadFile(path); strings.Contains(string(content), password) {
			t.Errorf("%s holds the password", path)
		}
	}
	if ignored, _ := os.ReadFile(filepath.Join(folder, ".bgl", ".gitignore")); string(ignored) != "*\n" || len(stored) < 2 {
		t.Errorf("the default store is %q, with the .gitignore %q", stored, ignored)
	}
	start(t, folder).expect(login, unfinished.next(`"text": "hello"`), 404, "password")
}
