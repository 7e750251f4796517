package networktest

import (
	"fmt"
	"net/http"
	"testing"

	"bgltools/runtime/host"
)

func TestRemoteBoardGetsNoSecretByWayOfALocalOne(t *testing.T) {
	proxy := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, chain(node("passthrough", `"$board": %s`, chain(readKey))))
	})
	remote := node("invoke", `"$board": "http://boards.test/b.json"`)
	for name, board := range map[string]string{
		"a board that it returns":     chain(remote, node("invoke", "")),
		"a secret that is read first": chain(readKey, remote),
	} {
		t.Run(name, func(t *testing.T) {
			proxied(board, proxy, host.Options{AllowHosts: []string{"boards.test"}}).run(t).fails(t, "boards.test:80, which is not trusted")
			if o := proxied(board, proxy, host.Options{TrustHosts: []string{"boards.test"}}).run(t); o.output == nil {
				t.Errorf("when trusted: %s", o.summary)
			}
		})
	}
}

func TestNothingCatchesARefusedHost(t *testing.T) {
	s := serve(t, replying(200, "", "{}"))
	code := fmt.Sprintf(`import fetch from '@fetch'; export default async () => { await fetch({url: '%s'}); return {on: true}; }`, s.URL)
	module := fmt.Sprintf(`{"modules": {"m": {"code": %q}}, %s`, code, chain(node("runModule", `"$module": "m"`))[1:])
	for _, board := range []string{
		caught(node("fetch", `"url": %q`, s.URL)),
		caught(node("invoke", `"$board": %q`, s.URL)),
		caught(node("map", `"list": [1], "board": %s`, caught(node("fetch", `"url": %q`, s.URL)))),
		module,
	} {
		trial{board: board}.run(t).fails(t, "loopback address, and is not granted")
	}
}
