package networktest

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"bgltools/runtime/host"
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
	const want = `{"context":` + hello + `,"text":"Hello","conversation":[{"role":"user","parts":[{"text":"Hi"}]},` + hello + `]}`
	tr.run(t).gives(t, "", want)
	equal(t, s.only(t).line, "POST /v1beta/models/gemini-flash-latest:generateContent")
	equal(t, s.only(t).header.Get("x-goog-api-key"), "a key/1")
	equal(t, s.only(t).body, `{"contents":[{"role":"user","parts":[{"text":"Hi"}]}],"safetySettings":[`+
		`{"category":"HARM_CATEGORY_SEXUALLY_EXPLICIT","threshold":"BLOCK_NONE"},{"category":"HARM_CATEGORY_HARASSMENT","threshold":"BLOCK_NONE"},`+
		`{"category":"HARM_CATEGORY_DANGEROUS_CONTENT","threshold":"BLOCK_NONE"}],"generationConfig":{"responseMimeType":"text/plain"}}`)

	s.Close()
	tr.options = host.Options{Replay: tr.options.Record}
	delete(tr.environment, "GEMINI_KEY")
	tr.run(t).gives(t, "", want)
}

func TestAnOlderRecordingAnswersUnderTheConfigsModel(t *testing.T) {
	const sent = `{"contents": [{"role": "user", "parts": [{"text": "Be brief."}, {"text": "Hi"}]}], "safetySettings": [1],
		"generationConfig": {"responseMimeType": "text/plain"}, "tools": {"function_declarations": [{"name": "f"}]}}`
	recording := filepath.Join(t.TempDir(), "old.har")
	entry := `{"request": {"method": "POST", "url": "https://generativelanguage.googleapis.com/v1beta/models/gemini-pro:generateContent?key=***",
		"postData": {"text": ` + value.JSON(sent) + `}},
		"response": {"status": 200, "content": {"mimeType": "application/json", "text": ` + value.JSON(`{"candidates": [{"content": `+hello+`}]}`) + `}}}`
	if err := os.WriteFile(recording, []byte(`{"log": {"entries": [`+entry+`]}}`), 0o600); err != nil {
		t.Fatal(err)
	}
	trial{
		board:   chain(node("text", `"text": "Hi", "systemInstruction": "Be brief.", "model": "gemini-pro", "safetySettings": [1], "tools": [{"name": "f"}]`)),
		files:   map[string]string{"bgl.config.json": `{"geminiModel": "mine"}`},
		options: host.Options{Replay: recording},
	}.run(t).gives(t, "text", `"Hello"`)
}

func TestTextGivesAFunctionCallAsContextAlone(t *testing.T) {
	const call = `{"role":"model","parts":[{"functionCall":{"name":"f"}}]}`
	asking(serve(t, answering(call)), `"text": "Hi"`).run(t).gives(t, "", `{"context":`+call+`,"conversation":[{"role":"user","parts":[{"text":"Hi"}]},`+call+`]}`)
}

func TestRetiredModelsAreReplaced(t *testing.T) {
	for _, c := range []struct{ named, configured, want string }{
		{"gemini-1.5-flash-8b", "", "gemini-flash-latest"},
		{"gemini-1.5-pro-latest", "", "gemini-pro-latest"},
		{"gemini-1.5-pro-latest", "mine", "mine"},
		{"gemini-2.0-flash-lite-001", "", "gemini-flash-lite-latest"},
		{"gemini-2.5-flash-image", "", "gemini-3.1-flash-image"},
		{"gemini-3-pro-image-preview", "", "gemini-3-pro-image"},
		{"gemini-2.5-flash-preview-tts", "", "gemini-2.5-flash-preview-tts"},
		{"gemini/gemini-2.5-pro", "", "gemini-pro-latest"},
		{"gemini-1.0-pro", "", "gemini-pro-latest"},
		{"gemini-pro", "", "gemini-pro-latest"},
		{"gemini-pro-vision", "mine", "mine"},
		{"gemini-pro-latest", "mine", "gemini-pro-latest"},
		{"gemini-2.5-flash-lite", "mine", "gemini-2.5-flash-lite"},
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

func TestTextRetriesAndItsReplayDoesToo(t *testing.T) {
	var asked atomic.Bool
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if asked.Swap(true) {
			answering(hello)(w, r)
			return
		}
		replying(429, "application/json", `{"error": {"code": 429, "details": [{"retryDelay": "0.001s"}]}}`)(w, r)
	})
	tr := asking(s, `"text": "Hi"`)
	tr.options.Record = filepath.Join(t.TempDir(), "run.har")
	tr.run(t).gives(t, "text", `"Hello"`)
	tr.options = host.Options{Replay: tr.options.Record}
	tr.run(t).gives(t, "text", `"Hello"`)
	if got := len(s.got()); got != 2 {
		t.Errorf("the server got %d requests", got)
	}
}

func TestTextFailsBeforeAsking(t *testing.T) {
	s := serve(t, answering(hello))
	asking(s, ``).run(t).fails(t, `"text" and "context" are both empty`)
	asking(s, `"context": "Hi"`).run(t).fails(t, "needs a list of turns")
	asking(s, `"text": "Hi", "systemInstruction": {}`).run(t).fails(t, `"systemInstruction" needs`)
	tr := asking(s, `"text": "Hi"`)
	tr.options.Secrets = nil
	tr.run(t).fails(t, "GEMINI_KEY is not granted")
	if len(s.got()) > 0 {
		t.Errorf("the server got %v", s.got())
	}
}
