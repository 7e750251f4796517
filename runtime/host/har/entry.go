package har

import (
	"bytes"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"bgltools/runtime/charset"
	"bgltools/runtime/weburl"
)

// newEntry returns an exchange in the form of the file. It has yet to be redacted.
func newEntry(x *Exchange) *entry {
	wait, receive := milliseconds(x.Wait), milliseconds(x.Receive)
	e := &entry{
		Node:            x.Node,
		StartedDateTime: x.Started.UTC().Format("2006-01-02T15:04:05.000Z"),
		Time:            wait + receive,
		Timings:         timings{Wait: wait, Receive: receive},
		Request: request{
			Method:      x.Method,
			URL:         weburl.Display(x.URL),
			HTTPVersion: x.Reply.Protocol,
			Cookies:     []pair{},
			Headers:     headerPairs(x.Header),
			HeadersSize: unknownSize,
		},
		Response: response{
			Status:      x.Reply.Status,
			StatusText:  x.Reply.StatusText,
			HTTPVersion: x.Reply.Protocol,
			Cookies:     []pair{},
			Headers:     headerPairs(x.Reply.Header),
			Content:     newContent(x.Reply.Body, x.Reply.Header.Get("Content-Type")),
			RedirectURL: x.Reply.Header.Get("Location"),
			HeadersSize: unknownSize,
			BodySize:    unknownSize,
			Failure:     x.Reply.Failure,
		},
	}
	if len(x.Body) > 0 {
		text, encoding := encodeBody(string(x.Body))
		e.Request.PostData = &postData{MimeType: x.Header.Get("Content-Type"), Text: text, Encoding: encoding}
	}
	return e
}

// newContent keeps a body as text if a replay can make the same bytes of that, or if it is UTF-16, in which no secret would be found.
func newContent(body []byte, contentType string) content {
	text, _ := charset.Decode(body, contentType)
	encoding := ""
	if !isWideText(body, contentType) && !bytes.Equal(charset.Encode(text, contentType), body) {
		text, encoding = inBase64(string(body))
	}
	return content{MimeType: contentType, Text: &text, Encoding: encoding}
}

func isWideText(body []byte, contentType string) bool {
	hasMark := bytes.HasPrefix(body, []byte("\xff\xfe")) || bytes.HasPrefix(body, []byte("\xfe\xff"))
	declares := func(word string) bool { return strings.Contains(strings.ToLower(contentType), word) }
	return hasMark && (contentType == "" || slices.ContainsFunc([]string{"text/", "json", "xml"}, declares))
}

func headerPairs(header http.Header) []pair {
	pairs := []pair{}
	for _, name := range slices.Sorted(maps.Keys(header)) {
		for _, text := range header[name] {
			pairs = append(pairs, pair{strings.ToLower(name), text})
		}
	}
	return pairs
}

func queryPairs(address string) []pair {
	pairs := []pair{}
	_, query, _ := strings.Cut(address, "?")
	for field := range strings.SplitSeq(query, "&") {
		decoded, _ := url.ParseQuery(field) // The URL still has a field that does not parse.
		for name := range decoded {
			pairs = append(pairs, pair{name, decoded.Get(name)})
		}
	}
	return pairs
}

func milliseconds(d time.Duration) float64 { return float64(d.Milliseconds()) }
