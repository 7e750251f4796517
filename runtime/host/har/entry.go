package har

import (
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"bgltools/runtime/host/mask"
	"bgltools/runtime/weburl"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

// newEntry returns an exchange as it is recorded: with no secret, cookie or authorization.
func newEntry(x *Exchange, secrets *mask.Masker) entry {
	address := maskURL(weburl.Display(x.URL), secrets)
	wait, receive := milliseconds(x.Wait), milliseconds(x.Receive)
	e := entry{
		StartedDateTime: x.Started.UTC().Format("2006-01-02T15:04:05.000Z"),
		Time:            wait + receive,
		Timings:         timings{Wait: wait, Receive: receive},
		Request: request{
			Method:      x.Method,
			URL:         address,
			HTTPVersion: x.Reply.Protocol,
			Cookies:     []pair{},
			Headers:     headerPairs(withoutKeys(x.Header), secrets),
			QueryString: queryPairs(address),
			HeadersSize: unknownSize,
		},
		Response: newResponse(&x.Reply, secrets),
	}
	if len(x.Body) > 0 {
		body := maskBody(x.Body, secrets)
		text, encoding := encodeBody(body)
		e.Request.BodySize = len(body)
		e.Request.PostData = &postData{MimeType: secrets.Text(x.Header.Get("Content-Type")), Text: text, Encoding: encoding}
	}
	return e
}

func newResponse(reply *Reply, secrets *mask.Masker) response {
	body := maskBody(reply.Body, secrets)
	text, encoding := encodeBody(body)
	return response{
		Status:      reply.Status,
		StatusText:  secrets.Text(reply.StatusText),
		HTTPVersion: reply.Protocol,
		Cookies:     []pair{},
		Headers:     headerPairs(reply.Header, secrets),
		Content:     content{Size: len(body), MimeType: secrets.Text(reply.Header.Get("Content-Type")), Text: &text, Encoding: encoding},
		RedirectURL: secrets.Text(reply.Header.Get("Location")),
		HeadersSize: unknownSize,
		BodySize:    unknownSize,
		Failure:     secrets.Text(reply.Failure),
	}
}

// maskURL hides the secrets in a URL, and keeps it absolute where a secret is its start, as with a webhook.
func maskURL(address string, secrets *mask.Masker) string {
	masked := secrets.Text(address)
	if strings.HasPrefix(masked, mask.Hidden) {
		return "https://" + masked
	}
	return masked
}

// maskBody hides the secrets in a body, and keeps it JSON if it was.
func maskBody(body []byte, secrets *mask.Masker) string {
	text := string(body)
	masked := secrets.Text(text)
	if masked == text {
		return text
	}
	if _, err := jsontree.Decode(masked); err != nil {
		if parsed, err := jsontree.Decode(text); err == nil {
			return value.JSON(secrets.Value(parsed))
		}
	}
	return masked
}

// IsCredential reports whether a header of that name is for proving who the sender is.
func IsCredential(header string) bool {
	name := strings.ToLower(header)
	return isLeftOut(name) || slices.ContainsFunc(
		[]string{"api-key", "apikey", "api_key", "-token", "-secret"},
		func(suffix string) bool { return strings.HasSuffix(name, suffix) },
	)
}

func isLeftOut(lowerName string) bool {
	return strings.Contains(lowerName, "authorization") || strings.Contains(lowerName, "cookie")
}

func headerPairs(header http.Header, secrets *mask.Masker) []pair {
	pairs := []pair{}
	for _, name := range slices.Sorted(maps.Keys(header)) {
		lower := strings.ToLower(name)
		if isLeftOut(lower) {
			continue
		}
		for _, text := range header[name] {
			pairs = append(pairs, pair{secrets.Text(lower), secrets.Text(text)})
		}
	}
	return pairs
}

// withoutKeys returns the headers of a request with any key that a board spells out hidden.
func withoutKeys(header http.Header) http.Header {
	header = header.Clone()
	for name := range header {
		if IsCredential(name) {
			header[name] = []string{mask.Hidden}
		}
	}
	return header
}

func queryPairs(address string) []pair {
	pairs := []pair{}
	_, query, _ := strings.Cut(address, "?")
	for field := range strings.SplitSeq(query, "&") {
		if field != "" {
			name, text, _ := strings.Cut(field, "=")
			pairs = append(pairs, pair{unescape(name), unescape(text)})
		}
	}
	return pairs
}

func unescape(text string) string {
	if plain, err := url.QueryUnescape(text); err == nil {
		return plain
	}
	return text
}

func milliseconds(d time.Duration) float64 { return float64(d.Milliseconds()) }
