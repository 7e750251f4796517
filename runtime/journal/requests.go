package journal

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"bgltools/runtime"
	"bgltools/runtime/component"
	"bgltools/runtime/weburl"
)

// Recall implements runtime.Journal.
func (p *part) Recall(ctx context.Context, call component.Call, request *component.Request) *runtime.Exchange {
	if err := cmp.Or(ctx.Err(), p.journal.failure()); err != nil {
		return &runtime.Exchange{Request: request, Err: err}
	}
	p.requests++
	asked := p.requestDigest(request)
	key := p.nextKey(asked)
	past := p.take(key)
	if past != nil && !past.Pending && !past.Unsent && (!past.Again || p.journal.options.KeepFailures || p.succeedsLater(asked)) {
		return p.replay(ctx, call, request, past)
	}
	p.outgoing = &record{line: p.number, key: key}
	p.retrying = p.retrying || past != nil && past.Failed
	if !request.Changes() {
		return nil
	}
	name := request.Method + " " + weburl.Display(request.URL)
	p.outgoing.Change = &change{Request: p.vault().masked(name), Node: p.vault().masked(p.path()), Digest: asked, Visit: p.name(), Items: p.items()}
	if err := p.permit(ctx, call, p.outgoing, past); err != nil {
		return &runtime.Exchange{Request: request, Err: err}
	}
	return nil
}

// requestDigest is the same for two requests that differ only in their secrets.
func (p *part) requestDigest(request *component.Request) string {
	hide := p.vault().masked
	if request.Identity != nil {
		asked := request.Identity()
		return digest("model", hide(asked.URL+" "+string(asked.Body)))
	}
	texts := []string{"request", request.Method, hide(request.URL.String()), hide(string(request.Body))}
	for _, name := range slices.Sorted(maps.Keys(request.Header)) {
		for _, text := range request.Header[name] {
			// Within base64, the digits at a secret's edges cannot be masked.
			if encoded, isBasic := strings.CutPrefix(text, "Basic "); isBasic {
				if decoded, err := base64.StdEncoding.DecodeString(encoded); err == nil {
					text = "Basic " + string(decoded)
				}
			}
			texts = append(texts, name, hide(text))
		}
	}
	return digest(texts...)
}

// succeedsLater reports whether the visit itself tried a failed request again, and with success.
func (p *part) succeedsLater(asked string) bool {
	for nth := p.asked[asked]; ; nth++ {
		r := p.past[p.key(asked, nth)]
		if r == nil || !r.Failed {
			return r != nil && !r.Pending && !r.Unsent
		}
	}
}

func (p *part) replay(ctx context.Context, call component.Call, request *component.Request, past *record) *runtime.Exchange {
	x := &runtime.Exchange{Request: request}
	text, err := p.unseal(ctx, call, past.body)
	if err != nil {
		x.Err = err
		return x
	}
	x.Response, x.Err = parseReply(text)
	p.watchOutcome(past, x.Response)
	if x.Response != nil {
		p.journal.run.OnReply(request, x.Response)
		p.journal.countReused()
	}
	return x
}

// Send implements runtime.Journal. Other items of the run go on meanwhile.
func (p *part) Send(ctx context.Context, host component.Host, request *component.Request) (*component.Response, error) {
	j, r := p.journal, p.outgoing
	if r.Change != nil {
		defer j.countSending()()
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if err := j.write(&record{line: r.line, key: r.key, Change: r.Change, Pending: true}); err != nil {
			return nil, err
		}
		request.Lasting = true
	}
	reply, err := host.Fetch(ctx, request)

	_, unsent := errors.AsType[*component.NotSent](err)
	if _, fatal := errors.AsType[*component.Fatal](err); fatal || err != nil && ctx.Err() != nil {
		// The run ends, and the board is told nothing.
		if unsent && r.Change != nil {
			_ = j.write(&record{line: r.line, key: r.key, Unsent: true}) // Close reports it.
		}
		return nil, err
	}
	if unsent || err == nil && wasTurnedDown(reply) {
		r.Change = nil
	}
	r.Failed = err != nil || reply.Status/100 != 2
	r.body = p.vault().seal(printReply(reply, err))
	p.watchOutcome(r, reply)
	if err := j.write(r); err != nil {
		return nil, err
	}
	return reply, err
}

// watchOutcome suspects a request that has failed, or whose reply the component finds to be a failure.
func (p *part) watchOutcome(r *record, reply *component.Response) {
	if r.Failed {
		p.suspect(r)
	} else if reply != nil {
		reply.MarkFailed = func() {
			r.Failed = true
			p.suspect(r)
		}
	}
}

// wasTurnedDown reports whether a reply says that its request changed nothing. After a redirect, it is about another request.
func wasTurnedDown(reply *component.Response) bool {
	return !reply.Redirected && (reply.Status/100 == 4 || reply.Status == http.StatusServiceUnavailable)
}

// countSending counts a changing request as under way, until the returned function is called.
func (j *Journal) countSending() func() {
	count := func(change int) {
		j.mutex.Lock()
		defer j.mutex.Unlock()
		j.sending += change
		j.finishedASending.Broadcast()
	}
	count(1)
	return func() { count(-1) }
}

// printReply gives the status, the URL, the headers, a blank line and the body; or "0" and an error. JSON would not keep all bytes.
func printReply(reply *component.Response, err error) string {
	if err != nil {
		return "0 " + err.Error()
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%d %s\n", reply.Status, reply.StatusText)
	if reply.URL != nil {
		text.WriteString(reply.URL.String())
	}
	text.WriteByte('\n')
	for name, values := range reply.Header {
		for _, v := range values {
			text.WriteString(name + ": " + v + "\n")
		}
	}
	text.WriteByte('\n')
	text.Write(reply.Body)
	return text.String()
}

func parseReply(text []byte) (*component.Response, error) {
	status, rest, _ := bytes.Cut(text, []byte(" "))
	reply := &component.Response{Header: http.Header{}}
	if reply.Status, _ = strconv.Atoi(string(status)); reply.Status == 0 {
		return nil, errors.New(string(rest))
	}
	nextLine := func() string {
		var line []byte
		line, rest, _ = bytes.Cut(rest, []byte("\n"))
		return string(line)
	}
	reply.StatusText = nextLine()
	if address := nextLine(); address != "" {
		reply.URL, _ = url.Parse(address) // It was printed from one.
	}
	for field := nextLine(); field != ""; field = nextLine() {
		name, v, _ := strings.Cut(field, ": ")
		reply.Header[name] = append(reply.Header[name], v)
	}
	reply.Body = rest
	return reply, nil
}
