package models

import (
	"bytes"
	"iter"
	"runtime"
	"strings"

	"bgltools/schema/jsontree"
)

// events yields the data of each server-sent event in a text.
func events(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		var data []string
		isStream := false
		for rest := text; rest != "" || data != nil; {
			if isStream && strings.HasPrefix(rest, "{") { // Gemini ends a stream that fails with its error as bare JSON.
				yield(rest)
				return
			}
			var line string
			line, rest, _ = strings.Cut(rest, "\n")
			if more, isData := strings.CutPrefix(line, "data:"); isData {
				data, isStream = append(data, more), true
			} else if strings.TrimSpace(line) == "" && data != nil {
				if !yield(strings.TrimSpace(strings.Join(data, "\n"))) {
					return
				}
				data = nil
			}
		}
	}
}

// readEvents adds the events in a text to an answer, and reports whether there was one.
func (p *provider) readEvents(a *answer, text string) (found bool) {
	for data := range events(text) {
		found = true
		if data == "" || data == "[DONE]" {
			continue
		}
		event, err := jsontree.Decode(data)
		if err != nil { // Passing over it would leave a gap in the answer.
			a.fault, a.faultMayPass = "an event of the stream is not JSON: "+data, true
		}
		p.read(a, asObject(event))
	}
	return found
}

const (
	// longestPreviewed is the size of an event, such as an image, at which a preview stops until the reply is whole.
	longestPreviewed = 1 << 20
	collectEvery     = 1 << 20
)

// preview shows the text of a reply as it arrives. It keeps none of it, so a stream takes no more memory than its body.
type preview struct {
	*asker
	// shown counts the bytes of text so far, and parsed those of events since the last collection.
	shown, parsed int
	// unread is the start of the next event.
	unread []byte
}

func (p *preview) add(piece []byte) {
	if !p.call.IsWatched() || len(p.unread) > longestPreviewed {
		return
	}
	from := max(len(p.unread)-len("\n\r"), 0)
	p.unread = append(p.unread, piece...)
	blankLine := max(bytes.LastIndex(p.unread[from:], []byte("\n\n")), bytes.LastIndex(p.unread[from:], []byte("\n\r\n")))
	if blankLine < 0 {
		return
	}
	var arrived answer
	p.readEvents(&arrived, strings.TrimPrefix(string(p.unread[:from+blankLine]), "\uFEFF"))
	p.unread = append(p.unread[:0], p.unread[from+blankLine+1:]...)
	text := textOf(arrived.parts())
	p.shown += len(text)
	p.showText(text)
	// Left to itself, the collector lets garbage grow to several times the body.
	p.parsed += from + blankLine
	if p.parsed > collectEvery {
		p.parsed = 0
		runtime.GC()
	}
}

// end shows what is left of the whole answer.
func (p *preview) end(whole *answer) {
	if p.call.IsWatched() {
		text := textOf(whole.parts())
		p.showText(text[min(p.shown, len(text)):])
	}
}
