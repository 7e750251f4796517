// Package har records HTTP exchanges as an HTTP Archive (HAR 1.2), and answers requests from one.
//
// A Writer puts exchanges in a file as they happen, and a Buffer keeps them in memory.
// A Recording is a file that has been read, and a Player is one run's use of it.
package har

import (
	"encoding/base64"
	"net/http"
	"net/url"
	"slices"
	"time"
	"unicode/utf8"
)

// Exchange is one request with its reply. Each redirect is an exchange of its own.
type Exchange struct {
	// Node names the node that sent it, so that the checker can tell whose reply it is. A replay ignores it.
	Node   string
	Method string
	URL    *url.URL
	Header http.Header
	Body   []byte
	// Trusted and OnPiece are those of a component's request. No recording keeps them.
	Trusted bool
	OnPiece func([]byte)

	Reply Reply

	Started time.Time
	// Wait lasts until the reply's headers, and Receive from then to its end.
	Wait, Receive time.Duration
}

// Reply is what a request got.
type Reply struct {
	// Failure says why no reply came. When it is set, nothing else is.
	Failure    string
	Protocol   string
	Status     int
	StatusText string
	Header     http.Header
	// Body is decompressed.
	Body []byte
}

// IsRedirect reports whether the reply sends its request elsewhere.
func (r *Reply) IsRedirect() bool {
	return slices.Contains([]int{301, 302, 303, 307, 308}, r.Status) && r.Header.Get("Location") != ""
}

// The types below are the format's. It reserves names that begin with "_" for fields of a tool's own.

type entry struct {
	StartedDateTime string   `json:"startedDateTime"`
	Time            float64  `json:"time"`
	Request         request  `json:"request"`
	Response        response `json:"response"`
	Cache           struct{} `json:"cache"`
	Timings         timings  `json:"timings"`
	Node            string   `json:"_node,omitempty"`
}

type request struct {
	Method      string    `json:"method"`
	URL         string    `json:"url"`
	HTTPVersion string    `json:"httpVersion"`
	Cookies     []pair    `json:"cookies"`
	Headers     []pair    `json:"headers"`
	QueryString []pair    `json:"queryString"`
	PostData    *postData `json:"postData,omitempty"`
	HeadersSize int       `json:"headersSize"`
	BodySize    int       `json:"bodySize"`
	// Redacted says that *** in the URL or the body may stand for a credential that a replay does not know.
	Redacted bool `json:"_redacted,omitempty"`
}

type postData struct {
	MimeType string `json:"mimeType"`
	Text     string `json:"text"`
	Params   []pair `json:"params,omitempty"`
	Encoding string `json:"_encoding,omitempty"`
	attachment
}

// attachment is how Playwright names a body that it saved in a file of its own.
type attachment struct {
	File string `json:"_file,omitempty"`
	SHA1 string `json:"_sha1,omitempty"`
}

type response struct {
	Status      int     `json:"status"`
	StatusText  string  `json:"statusText"`
	HTTPVersion string  `json:"httpVersion"`
	Cookies     []pair  `json:"cookies"`
	Headers     []pair  `json:"headers"`
	Content     content `json:"content"`
	RedirectURL string  `json:"redirectURL"`
	HeadersSize int     `json:"headersSize"`
	BodySize    int     `json:"bodySize"`
	Failure     string  `json:"_failure,omitempty"`

	// isWhole is set where the file's creator is known to save all of a body.
	isWhole bool
}

type content struct {
	Size     *int   `json:"size"`
	MimeType string `json:"mimeType"`
	// Text is absent from recordings that were saved without the bodies. Unless it is
	// base64, it has been converted from the reply's charset.
	Text     *string `json:"text"`
	Encoding string  `json:"encoding,omitempty"`
	attachment
}

type timings struct {
	Send    float64 `json:"send"`
	Wait    float64 `json:"wait"`
	Receive float64 `json:"receive"`
}

type pair struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// unknownSize is the format's mark for a size that was not measured.
const unknownSize = -1

func encodeBody(body string) (text, encoding string) {
	if utf8.ValidString(body) {
		return body, ""
	}
	return inBase64(body)
}

func inBase64(body string) (text, encoding string) {
	return base64.StdEncoding.EncodeToString([]byte(body)), "base64"
}

func decodeBody(text, encoding string) ([]byte, error) {
	if encoding == "base64" {
		return base64.StdEncoding.DecodeString(text)
	}
	return []byte(text), nil
}
