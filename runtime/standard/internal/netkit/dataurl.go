package netkit

import (
	"encoding/hex"
	"errors"
	"mime"
	"net/http"
	"strings"

	"bgltools/runtime/component"
)

// cutDataScheme returns what follows "data:". Such URLs run to megabytes, so they bypass the URL parser.
func cutDataScheme(address string) (content string, isData bool) {
	scheme, content, found := strings.Cut(strings.TrimFunc(address, func(r rune) bool { return r <= ' ' }), ":")
	return content, found && strings.EqualFold(scheme, "data")
}

// readDataURL gives the reply that the Fetch standard makes of a data URL.
func readDataURL(content string) (*component.Response, error) {
	content, _, _ = strings.Cut(strings.NewReplacer("\t", "", "\n", "", "\r", "").Replace(content), "#")
	kind, text, found := strings.Cut(content, ",")
	if !found {
		return nil, errors.New("the data URL has no comma before its data")
	}
	body := percentDecode(text)
	parameters := strings.Split(kind, ";")
	for i := range parameters {
		parameters[i] = strings.TrimSpace(parameters[i])
	}
	if last := len(parameters) - 1; last > 0 && strings.EqualFold(parameters[last], "base64") {
		parameters = parameters[:last]
		var err error
		if body, err = component.DecodeInline(string(body)); err != nil {
			return nil, errors.New("the data URL is not valid base64")
		}
	}
	header := http.Header{"Content-Type": {dataType(parameters[0], parameters[1:])}}
	return &component.Response{Status: http.StatusOK, StatusText: "OK", Header: header, Body: body}, nil
}

func dataType(given string, parameters []string) string {
	if given == "" && len(parameters) > 0 {
		given = "text/plain"
	}
	kind, _, err := mime.ParseMediaType(given)
	if err != nil || !strings.Contains(kind, "/") {
		return "text/plain;charset=US-ASCII"
	}
	kept := []string{kind}
	for _, parameter := range parameters {
		if name, text, _ := strings.Cut(parameter, "="); text != "" {
			kept = append(kept, strings.ToLower(name)+"="+text)
		}
	}
	return strings.Join(kept, ";")
}

// percentDecode keeps a "%" that starts no escape, which net/url refuses.
func percentDecode(text string) []byte {
	out := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		if text[i] == '%' && i+3 <= len(text) {
			if decoded, err := hex.AppendDecode(out, []byte(text[i+1:i+3])); err == nil {
				out, i = decoded, i+2
				continue
			}
		}
		out = append(out, text[i])
	}
	return out
}
