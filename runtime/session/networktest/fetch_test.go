package networktest

import (
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"strings"
	"testing"

	"bgltools/runtime"
	"bgltools/runtime/host"
	"bgltools/schema/value"
)

func TestReplyIsReadByItsType(t *testing.T) {
	for _, c := range []struct{ contentType, body, more, want string }{
		{"Application/JSON; charset=utf-8", "\uFEFF" + `{"b": 1.0, "a": []}`, "", `{"b":1,"a":[]}`},
		{"application/problem+json", `[1]`, "", `[1]`},
		{"application/ld+json", `[1]`, `, "raw": true`, `"[1]"`},
		{"application/xml", `<a/>`, "", `"<a/>"`},
		{"application/atom+xml", `<a/>`, "", `"<a/>"`},
		{"text/plain; charset=latin1", "caf\xe9", "", `"café"`},
		{"", `[1]`, "", `"[1]"`},
	} {
		s := serve(t, replying(200, c.contentType, c.body))
		runAllowed(t, chain(node("fetch", `"url": %q%s`, s.URL, c.more))).gives(t, "response", c.want)
	}
}

func TestRedirectedAndCompressedReply(t *testing.T) {
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/moved" {
			http.Redirect(w, r, "moved", http.StatusFound)
			return
		}
		w.Header()["Date"], w.Header()["X-Twice"] = nil, []string{"a", "b"}
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Content-Encoding", "gzip")
		w.Header().Set("Set-Cookie", "visit=1")
		w.WriteHeader(http.StatusCreated)
		w.(http.Flusher).Flush()
		packed := gzip.NewWriter(w)
		fmt.Fprint(packed, `{"ok": true}`)
		packed.Close()
	})
	runAllowed(t, chain(node("fetch", `"url": " %s/a/../é?q=1 2#part"`, s.URL))).gives(t, "",
		`{"response":{"ok":true},"status":201,"statusText":"Created","contentType":"application/json",`+
			`"responseHeaders":{"content-encoding":"gzip","content-type":"application/json","x-twice":"a, b"}}`)
	equal(t, s.got()[0].line, "GET /%C3%A9?q=1%202")
}

func TestBodies(t *testing.T) {
	for given, want := range map[string]string{`0`: `0`, `false`: `false`, `"as \"is\""`: `as "is"`, `{"z": "<é>", "a": [1.0]}`: `{"z":"<é>","a":[1]}`} {
		s := serve(t, replying(204, "", ""))
		runAllowed(t, chain(node("fetch", `"url": %q, "method": "put", "headers": {"X-Count": 2}, "body": %s`, s.URL, given))).gives(t, "status", "204")
		got := s.only(t)
		kind := "application/json"
		if given[0] == '"' {
			kind = "text/plain;charset=UTF-8"
		}
		equal(t, fmt.Sprint(got.line, " ", got.header["Content-Type"], got.header["X-Count"], " ", got.body), "PUT / ["+kind+"] [2] "+want)
	}
}

func TestHalfACharacterIsSentAsUTF8(t *testing.T) {
	s := serve(t, replying(200, "", ""))
	runAllowed(t, chain(script(`return {body: "a😀".slice(0, 2)}`), node("fetch", `"url": %q, "method": "POST"`, s.URL)))
	equal(t, s.only(t).body, "a\uFFFD")
}

func TestStoredPartsAreSentInlineOrAsFiles(t *testing.T) {
	const bytes = `"url": "data:image/png;base64,/wA"`
	shape := func(body string) string {
		return node("jsonata", `"raw": true, "expression": %q`, `{"body": `+body+`}`)
	}

	s := serve(t, replying(200, "", ""))
	runAllowed(t, chain(node("fetch", bytes), shape(`[response]`), node("fetch", `"url": %q, "method": "POST"`, s.URL)))
	equal(t, s.only(t).body, `[{"inlineData":{"data":"/wA=","mimeType":"image/png"}}]`)

	s = serve(t, replying(200, "", ""))
	runAllowed(t, chain(node("fetch", bytes),
		shape(`{"say \"x\"": "hi", "n": [1], "kept": $merge([response, {"kind": "data"}]), "inline": {"kind": "data", "inlineData": {"data": "aGk="}}}`),
		node("fetch", `"url": %q, "method": "POST", "headers": {"Content-Type": "multipart/form-data"}`, s.URL)))
	_, parameters, _ := mime.ParseMediaType(s.only(t).header.Get("Content-Type"))
	form, fields := multipart.NewReader(strings.NewReader(s.only(t).body), parameters["boundary"]), ""
	for part, err := form.NextPart(); err == nil; part, err = form.NextPart() {
		content, _ := io.ReadAll(part)
		fields += fmt.Sprintf("(%s|%s|%s|%q)", part.FormName(), part.FileName(), part.Header.Get("Content-Type"), content)
	}
	equal(t, fields, `(say %22x%22|||"hi")(n|||"[1]")(kept|blob|image/png|"\xff\x00")(inline|blob|application/octet-stream|"hi")`)
}

func TestEventsSplitAcrossReads(t *testing.T) {
	s := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		for _, piece := range []string{": note\r\nevent: a\r\ndata: {\"n\"", ": 1}\r\n\r\nda", "ta: plain\n\ndata: [DONE]\n\ndata: 2"} {
			fmt.Fprint(w, piece)
			w.(http.Flusher).Flush()
		}
	})
	runAllowed(t, chain(node("fetch", `"url": %q, "stream": true`, s.URL))).gives(t, "", `{"stream":[{"n":1},"plain",2]}`)
}

func TestDataURLsNeedNoGrant(t *testing.T) {
	for address, want := range map[string]string{
		"data:,100% a%20b#c":                     `text/plain;charset=US-ASCII "100% a b"`,
		"DATA:;Charset=utf-8,é?":                 `text/plain;charset=utf-8 "é?"`,
		"data:Application/JSON ; BASE64,W z F d": `application/json [1]`,
	} {
		o := trial{board: chain(node("fetch", `"url": %q`, address))}.run(t)
		equal(t, o.output.Text("contentType")+" "+value.JSON(o.output.Get("response")), want)
	}
}

func TestRequestsThatAreNeverSent(t *testing.T) {
	s := serve(t, replying(200, "", ""))
	for configuration, want := range map[string]string{
		``:                                      `the port "url" is empty`,
		`"url": 5`:                              `needs a URL, and holds a number`,
		`"url": "shop.test/a"`:                  `lacks a scheme`,
		`"url": "file:///absent.json"`:          `only http, https and data URLs`,
		`"url": "data:text/plain"`:              `no comma`,
		`"url": "data:;base64,!"`:               `not valid base64`,
		`"url": "SERVER", "body": {}`:           `a GET request cannot have a body`,
		`"url": "SERVER", "headers": "a: b"`:    `"headers" needs an object`,
		`"url": "SERVER", "method": "CONNECT"`:  `CONNECT is not allowed`,
		`"url": "SERVER", "method": "NOT ONE"`:  `invalid method`,
		`"url": "SERVER", "headers": {"": "b"}`: `not a valid header name`,
	} {
		runAllowed(t, chain(node("fetch", "%s", strings.Replace(configuration, "SERVER", s.URL, 1)))).fails(t, want)
	}
	trial{board: chain(node("fetch", `"url": %q`, s.URL))}.run(t).fails(t, `node "n0" (top.bgl.json:1)`, "loopback address, and is not granted")
	if len(s.got()) > 0 {
		t.Errorf("the server got %v", s.got())
	}
}

func TestFailuresGiveTheStatusAndTheBody(t *testing.T) {
	for _, c := range []struct {
		status                  int
		body, message, errorFor string
	}{
		{503, "<h1>Down</h1>\n", "gave HTTP 503 Service Unavailable: <h1>Down</h1>", ""},
		{500, strings.Repeat("é", 1000), "gave HTTP 500 Internal Server Error: " + strings.Repeat("é", 1000), ""},
		{404, "null", "gave HTTP 404 Not Found: null", ""},
		{200, "{oops", "gave HTTP 200 OK, but the body is not JSON (line 1, column 2", ""},
		{403, `{"message": "no", "code": 7}`, `gave HTTP 403 Forbidden: {"message":"no","code":7}`, `{"message":"no","code":7}`},
		{429, `{"error": {"code": 429}}`, "gave HTTP 429", `{"message":"{\"error\":{\"code\":429}}"}`},
	} {
		s := serve(t, replying(c.status, "application/json", c.body))
		fetch := node("fetch", `"url": %q`, s.URL)
		runAllowed(t, chain(fetch)).fails(t, "GET "+s.URL+"/ "+c.message)
		if c.errorFor != "" {
			equal(t, value.JSON(runAllowed(t, caught(fetch)).output.Object("failure").Get("error")), c.errorFor)
		}
	}
}

func TestReplyThatUnpacksPastTheLimit(t *testing.T) {
	s := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		packed, _ := gzip.NewWriterLevel(w, gzip.BestSpeed)
		fmt.Fprint(packed, strings.Repeat(" ", host.SizeLimit+1))
		packed.Close()
	})
	runAllowed(t, chain(node("fetch", `"url": %q`, s.URL))).fails(t, "larger than the size limit of 64 MB")
}

func TestStoppingARunThatWaitsForAReply(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	s := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		stop()
		<-r.Context().Done()
	})
	if o := (trial{board: caught(node("fetch", `"url": %q`, s.URL)), options: loopback(), ctx: ctx}).run(t); o.reason != runtime.Cancelled || o.output != nil {
		t.Error(o.shown)
	}
}

func TestService(t *testing.T) {
	s := serve(t, replying(500, "text/html", `{"sum": 3}`))
	runAllowed(t, chain(node("service", `"a": 1, "$service": "%s/add/", "b": 2`, s.URL))).gives(t, "", `{"sum":3}`)
	equal(t, s.only(t).line+" "+s.only(t).body, `POST /add/invoke {"a":1,"b":2}`)
	for body, want := range map[string]string{
		`{"$error": "too big"}`: "too big",
		`[1]`:                   "the body is an array, not an object of outputs: [1]",
		`Gone`:                  "gave HTTP 200 OK, but the body is not JSON",
	} {
		runAllowed(t, chain(node("service", `"$service": %q`, serve(t, replying(200, "", body)).URL))).fails(t, want)
	}
}
