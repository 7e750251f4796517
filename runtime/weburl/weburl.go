// Package weburl reads URLs as browsers do, by the WHATWG URL standard.
package weburl

import (
	"fmt"
	"net/url"
	"strings"

	whatwg "github.com/nlnwa/whatwg-url/url"
)

// Parse resolves ref against base, which may be empty, and returns the normalised URL.
func Parse(ref, base string) (string, error) {
	parsed, err := parse(ref, base)
	if err != nil {
		return "", err
	}
	return parsed.Href(false), nil
}

// Target is Parse for a URL that is to be requested: the fragment is dropped, and
// what a browser leaves in a path but net/url would refuse or rewrite is escaped.
func Target(ref, base string) (*url.URL, error) {
	parsed, err := parse(ref, base)
	if err != nil {
		return nil, err
	}
	href := parsed.Href(true)
	path, _, _ := strings.Cut(href, "?")
	target, err := url.Parse(escapeStrays(path) + href[len(path):])
	if err != nil {
		return nil, invalid(ref)
	}
	return target, nil
}

// Display returns u for a message or a recording: without its user name and password.
func Display(u *url.URL) string {
	shown := *u
	shown.User = nil
	return shown.String()
}

func parse(ref, base string) (*whatwg.Url, error) {
	parsed, err := whatwg.ParseRef(base, ref)
	if err == nil {
		return parsed, nil
	}
	if _, err := whatwg.Parse(base); base != "" && err != nil {
		return nil, fmt.Errorf("the base %w", invalid(base))
	}
	return nil, invalid(ref)
}

func invalid(text string) error {
	if !strings.Contains(text, ":") {
		return fmt.Errorf("%q is not a valid URL: it lacks a scheme such as https://", text) //nolint:staticcheck // The slashes are no punctuation.
	}
	return fmt.Errorf("%q is not a valid URL", text)
}

func escapeStrays(text string) string {
	var out strings.Builder
	for i := range len(text) {
		if c := text[i]; c == '|' || c == '^' || c == '%' && !startsWithHexPair(text[i+1:]) {
			fmt.Fprintf(&out, "%%%02X", c)
		} else {
			out.WriteByte(c)
		}
	}
	return out.String()
}

func startsWithHexPair(text string) bool {
	return len(text) >= 2 && strings.Trim(text[:2], "0123456789abcdefABCDEF") == ""
}
