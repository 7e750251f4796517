package models

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"bgltools/runtime/component"
	"bgltools/runtime/standard/internal/netkit"
	"bgltools/runtime/weburl"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

// longestRepeated is the size of a reply that is not asked for again when it breaks off. Such a model is most likely in a loop.
const longestRepeated = 32 << 20

// exchange sends one request, and reads its reply.
func (s *asker) exchange(ctx context.Context, body *value.Object) (*answer, error) {
	path, sent := s.route(s.target, body, s.streams)
	address, err := weburl.Target(s.url(path), "")
	if err != nil || address.Scheme != "http" && address.Scheme != "https" {
		return nil, fmt.Errorf("the environment variable %s must hold an http or https URL", s.addressName)
	}
	reader := replyReader{answer: &answer{onText: s.showText}, read: s.read}
	request := &component.Request{
		Method: http.MethodPost, URL: address, Header: s.header(s.key), Body: value.AppendJSON(nil, sent),
		Repeatable: true, Trusted: s.base != "",
	}
	request.Header.Set("Content-Type", jsonText)
	request.Identity = func() component.Post { return s.commonForm(body) }
	if s.streams {
		request.OnPiece = reader.add
	}

	s.markFailed = nil
	reply, err := s.call.Fetch(ctx, request)
	_, fatal := errors.AsType[*component.Fatal](err)
	switch {
	case fatal, err != nil && reader.size > longestRepeated:
		return nil, err
	case err != nil:
		return nil, &passing{error: err}
	case reply.Status/100 != 2:
		return nil, s.refusal(reply, netkit.Failure(request, reply))
	}
	s.markFailed = reply.MarkFailed
	err = reader.end(reply.Body)
	s.addUsage(reader.answer.usage)
	return reader.answer, err
}

// replyReader reads a reply by its own form, whatever was asked for: a recording or a journal may hold the other.
type replyReader struct {
	answer *answer
	read   func(*answer, *value.Object)
	// size counts the bytes so far. line is the last of them, up to a line's end, and data that of the event under way.
	size       int
	line, data []byte
	isStream   bool
}

// add reads the next bytes as server-sent events. No line of a JSON body looks like one.
func (r *replyReader) add(piece []byte) {
	r.size += len(piece)
	for line := range bytes.Lines(piece) {
		r.line = append(r.line, line...)
		if line[len(line)-1] == '\n' {
			r.endLine()
		}
	}
}

func (r *replyReader) endLine() {
	line := bytes.TrimRight(r.line, "\r\n")
	r.line = r.line[:0]
	if data, isData := bytes.CutPrefix(line, []byte("data:")); isData {
		r.isStream = true
		r.data = append(r.data, data...)
	} else if len(line) == 0 {
		r.endEvent()
	}
}

func (r *replyReader) endEvent() {
	data := string(bytes.TrimSpace(r.data))
	r.data = r.data[:0]
	if data == "" || data == "[DONE]" {
		return
	}
	event, err := jsontree.Decode(data)
	if err != nil { // Passing over it would leave a gap in the answer.
		r.answer.fault, r.answer.faultMayPass = "an event of the stream is not JSON: "+data, true
	}
	r.read(r.answer, asObject(event))
}

// end takes the whole body, which add may have been given already.
func (r *replyReader) end(body []byte) error {
	if r.size == 0 && !bytes.HasPrefix(bytes.TrimSpace(body), []byte("{")) {
		r.add(body)
	}
	r.endLine()
	r.endEvent()
	a := r.answer
	if r.isStream && a.finish == "" && a.blocked == "" && a.fault == nil {
		return &passing{error: errors.New("the model's stream ended before its answer did")}
	}
	if r.isStream {
		return nil
	}
	whole, _ := jsontree.Decode(string(body))
	if asObject(whole) == nil {
		return fmt.Errorf("the reply is no model's: %s", strings.TrimSpace(string(body)))
	}
	r.read(a, asObject(whole))
	return nil
}
