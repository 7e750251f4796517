package boardtest

import (
	"net/http"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"bgltools/runtime/host"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

const hello = `{"role":"model","parts":[{"text":"Hello"}]}`

func answering(turn string) http.HandlerFunc {
	return replying(200, "application/json", `{"candidates": [{"content": `+turn+`}]}`)
}

func asking(s *server, configuration string) trial {
	options := loopback()
	options.Secrets = []string{"GEMINI_KEY"}
	return trial{
		board:       chain(node("text", "%s", configuration)),
		options:     options,
		environment: map[string]string{"GEMINI_KEY": "a key/1", "GOOGLE_GEMINI_BASE_URL": s.URL + "/"},
	}
}

func TestTextAsksAndReplaysWithNoKey(t *testing.T) {
	s := serve(t, answering(hello))
	tr := asking(s, `"text": "Hi"`)
	tr.options.Record = filepath.Join(t.TempDir(), "run.har")
	const want = `{"context":` + hello + `,"text":"Hello"}`
	tr.run(t).gives(t, "", want)
	equal(t, s.only(t).line, "POST /v1beta/models/gemini-flash-latest:generateContent?key=a%20key%2F1")
	equal(t, s.only(t).body, `{"contents":[{"role":"user","parts":[{"text":"Hi"}]}],"safetySettings":[`+
		`{"category":"HARM_CATEGORY_SEXUALLY_EXPLICIT","threshold":"BLOCK_NONE"},{"category":"HARM_CATEGORY_HARASSMENT","threshold":"BLOCK_NONE"},`+
		`{"category":"HARM_CATEGORY_DANGEROUS_CONTENT","threshold":"BLOCK_NONE"}],"generationConfig":{"responseMimeType":"text/plain"}}`)

	s.Close()
	tr.options = host.Options{Replay: tr.options.Record}
	delete(tr.environment, "GEMINI_KEY")
	tr.run(t).gives(t, "", want)
}

func TestTextGivesAFunctionCallAsContextAlone(t *testing.T) {
	const call = `{"role":"model","parts":[{"functionCall":{"name":"f"}}]}`
	asking(serve(t, answering(call)), `"text": "Hi"`).run(t).gives(t, "", `{"context":`+call+`}`)
}

func TestRetiredModelsAreReplaced(t *testing.T) {
	for _, c := range []struct{ named, configured, want string }{
		{"gemini-1.5-flash-8b", "", "gemini-flash-latest"},
		{"gemini-1.5-pro-latest", "", "gemini-pro-latest"},
		{"gemini-1.5-pro-latest", "mine", "mine"},
		{"", "mine", "mine"},
		{"models/newer", "mine", "newer"},
		{"../x?", "", "..%2Fx%3F"},
	} {
		s := serve(t, answering(hello))
		tr := asking(s, `"text": "Hi", "model": `+value.JSON(c.named))
		if c.configured != "" {
			tr.files = map[string]string{"bgl.config.json": `{"geminiModel": "` + c.configured + `"}`}
		}
		tr.run(t)
		path, _, _ := strings.Cut(s.only(t).line, ":")
		equal(t, path, "POST /v1beta/models/"+c.want)
	}
}

func TestTextShapesTheBody(t *testing.T) {
	const context = `"context": [{"role": "user", "parts": [1]}, {"role": "$metadata"}, {"role": "tool", "parts": [2]},
		{"role": "model", "parts": [{"functionCall": {}}]}, {"role": "user", "parts": [3]}]`
	for _, c := range []struct{ configuration, member, want string }{
		{context + `, "text": "t"`, "contents", `[{"role":"user","parts":[1,2]},{"role":"model","parts":[{"functionCall":{}}]},{"role":"user","parts":[3,{"text":"t"}]}]`},
		{context + `, "responseMimeType": "application/json"`, "contents", `[{"role":"user","parts":[1,2]},{"role":"user","parts":[3]}]`},
		{`"text": "t", "systemInstruction": "s"`, "systemInstruction", `{"parts":[{"text":"s"}]}`},
		{`"text": "t", "systemInstruction": {"role": "user", "parts": [1]}`, "systemInstruction", `{"parts":[1]}`},
		{`"text": "t", "systemInstruction": "s", "model": "gemini-pro"`, "contents", `[{"role":"user","parts":[{"text":"s"},{"text":"t"}]}]`},
		{`"text": "t", "tools": [{"name": "f"}]`, "tools", `{"function_declarations":[{"name":"f"}]}`},
		{`"text": "t", "stopSequences": ["."], "responseMimeType": ""`, "generationConfig", `{"stopSequences":["."]}`},
		{`"text": "t", "safetySettings": [{"category": "c"}]`, "safetySettings", `[{"category":"c"}]`},
	} {
		s := serve(t, answering(hello))
		asking(s, c.configuration).run(t)
		body, _ := jsontree.Parse(s.only(t).body)
		equal(t, value.JSON(body.Get(c.member).Value()), c.want)
	}
}

func TestTextRetries(t *testing.T) {
	busy := replying(503, "application/json", `{"error": {"code": 503, "message": "busy"}}`)
	for _, c := range []struct {
		reply    http.HandlerFunc
		more     string
		requests int
		want     string
	}{
		{busy, ``, 2, "asking the model failed 2 times; the last time, POST"},
		{busy, `, "retry": 3`, 4, `?key=*** gave HTTP 503 Service Unavailable: {"error":{"code":503,"message":"busy"}}`},
		{busy, `, "retry": 0`, 1, "HTTP 503"},
		{replying(429, "application/json", `{"error": {"code": 429}}`), `, "retry": 3`, 1, "HTTP 429"},
		{replying(200, "application/json", `{"promptFeedback": {"blockReason": "SAFETY"}}`), ``, 2, `no content: {"promptFeedback":{"blockReason":"SAFETY"}}`},
	} {
		s := serve(t, c.reply)
		asking(s, `"text": "Hi"`+c.more).run(t).fails(t, c.want)
		if got := len(s.got()); got != c.requests {
			t.Errorf("%s: %d requests, want %d", c.want, got, c.requests)
		}
	}
	var asked atomic.Bool
	asking(serve(t, func(w http.ResponseWriter, r *http.Request) {
		if asked.Swap(true) {
			answering(hello)(w, r)
		} else {
			busy(w, r)
		}
	}), `"text": "Hi"`).run(t).gives(t, "text", `"Hello"`)
}

func TestTextFailsBeforeAsking(t *testing.T) {
	s := serve(t, answering(hello))
	asking(s, ``).run(t).fails(t, `"text" and "context" are both empty`)
	asking(s, `"context": "Hi"`).run(t).fails(t, "needs a list of turns")
	asking(s, `"text": "Hi", "systemInstruction": {}`).run(t).fails(t, `"systemInstruction" needs`)
	tr := asking(s, `"text": "Hi"`)
	tr.options.AllowHosts = nil
	tr.run(t).fails(t, "loopback address, and is not granted")
	tr.options.Secrets = nil
	tr.run(t).fails(t, "GEMINI_KEY is not granted")
	if len(s.got()) > 0 {
		t.Errorf("the server got %v", s.got())
	}
}
