package models

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"bgltools/runtime/component"
	"bgltools/runtime/standard/internal/netkit"
	"bgltools/runtime/weburl"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

// exchange sends one request, and reads its reply.
func (s *asker) exchange(ctx context.Context, body *value.Object) (*answer, error) {
	path, sent := s.route(s.target, body, s.streams)
	address, err := weburl.Target(s.url(path), "")
	if err != nil || address.Scheme != "http" && address.Scheme != "https" {
		return nil, fmt.Errorf("the environment variable %s must hold an http or https URL", s.addressName)
	}
	request := &component.Request{
		Method: http.MethodPost, URL: address, Header: s.header(s.key), Body: value.AppendJSON(nil, sent),
		Repeatable: true, Trusted: s.base != "",
	}
	request.Header.Set("Content-Type", jsonText)
	request.Identity = func() component.Post { return s.commonForm(body) }
	seen := &preview{asker: s}
	if s.streams {
		request.OnPiece = seen.add
	}

	s.markFailed = nil
	reply, err := s.call.Fetch(ctx, request)
	_, fatal := errors.AsType[*component.Fatal](err)
	switch {
	case fatal, err != nil && strings.Contains(err.Error(), component.ReplyTooLarge): // Such a model is most likely in a loop.
		return nil, err
	case err != nil:
		return nil, &passing{error: err}
	case reply.Status/100 != 2:
		return nil, s.refusal(reply, netkit.Failure(request, reply))
	}
	s.markFailed = reply.MarkFailed
	a := &answer{}
	err = s.readReply(a, strings.TrimSpace(strings.TrimPrefix(string(reply.Body), "\uFEFF")))
	s.addUsage(a.usage)
	if err == nil {
		seen.end(a)
	}
	return a, err
}

// readReply reads a body by its own form, whatever was asked for: a recording or a journal may hold the other.
func (p *provider) readReply(a *answer, body string) error {
	if whole, _ := jsontree.Decode(body); asObject(whole) != nil {
		p.read(a, asObject(whole))
		return nil
	}
	switch isStream := p.readEvents(a, body); {
	case !isStream && !brokenOff.MatchString(body):
		return fmt.Errorf("the reply is no model's: %s", body)
	case a.finish == "" && a.blocked == "" && a.fault == nil:
		return &passing{error: errors.New("the model's reply ended before its answer did")}
	}
	return nil
}

// brokenOff matches nothing at all, the start of a JSON object, and what a stream has before its first data.
var brokenOff = regexp.MustCompile(`^(?:$|[{:]|event:)`)
