package har

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"bgltools/runtime/charset"
	"bgltools/runtime/host/mask"
	"bgltools/runtime/weburl"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

// TeachRequest shows a masker the credentials in the request.
func (x *Exchange) TeachRequest(masker *mask.Masker) {
	masker.LearnSpellings(x.URL)
	password, _ := x.URL.User.Password()
	masker.LearnField("password", password)
	masker.LearnText(weburl.Display(x.URL))
	masker.LearnHeader(x.Header)
	masker.LearnText(string(x.Body))
	form, _ := formFields(x.Body)
	for i := 0; i < len(form); i += 2 {
		masker.LearnField(form[i].(string), form[i+1].(string))
	}
}

// TeachReply shows a masker the credentials in the reply.
func (x *Exchange) TeachReply(masker *mask.Masker) {
	masker.LearnHeader(x.Reply.Header)
	text, contentType := string(x.Reply.Body), x.Reply.Header.Get("Content-Type")
	if isWideText(x.Reply.Body, contentType) || strings.Contains(strings.ToLower(contentType), "utf-16") {
		text, _ = charset.Decode(x.Reply.Body, contentType)
	}
	masker.LearnText(text)
}

// HoldsHidden reports whether the request has *** in it, as it is or encoded.
func (x *Exchange) HoldsHidden() bool {
	_, password, _ := (&http.Request{Header: x.Header}).BasicAuth()
	sent := fmt.Sprintln(x.URL, x.Header, password, string(x.Body))
	return strings.Contains(sent, mask.Hidden) || strings.Contains(strings.ToUpper(sent), url.QueryEscape(mask.Hidden))
}

// redactedJSON returns an entry's text, with no credential that is known by now.
func redactedJSON(e *entry, masker *mask.Masker) (string, error) {
	redactor{masker.Granted(), masker.All()}.redact(e)
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(indent, "  ")
	err := encoder.Encode(e)
	return strings.TrimSuffix(text.String(), "\n"), err
}

// redactor hides the granted secrets first. A replay has placeholders for those, and so knows where they stood.
type redactor struct{ granted, all *mask.Set }

// redact may be given an entry again, when more is known.
func (r redactor) redact(e *entry) {
	sent, reply := &e.Request, &e.Response
	address := maskURL(sent.URL, r.granted)
	sent.URL = mask.HideFields(maskURL(address, r.all))
	sent.Redacted = sent.Redacted || sent.URL != address
	sent.QueryString, sent.Headers = queryPairs(sent.URL), r.headers(sent.Headers)
	if posted := sent.PostData; posted != nil {
		body := maskBody(bodyOf(posted.Text, posted.Encoding), r.granted)
		hidden := mask.HideFields(maskBody(body, r.all))
		sent.Redacted, sent.BodySize = sent.Redacted || hidden != body, len(hidden)
		posted.Text, posted.Encoding = encodeBody(hidden)
		posted.MimeType = r.text(posted.MimeType)
	}

	reply.Headers = r.headers(reply.Headers)
	for _, text := range []*string{&e.Node, &reply.StatusText, &reply.RedirectURL, &reply.Failure, &reply.Content.MimeType} {
		*text = r.text(*text)
	}
	body := mask.HideFields(maskBody(bodyOf(*reply.Content.Text, reply.Content.Encoding), r.all))
	reply.Content.Size = new(len(body))
	if reply.Content.Encoding != "" {
		body, _ = inBase64(body)
	}
	reply.Content.Text = &body
}

func (r redactor) text(text string) string { return mask.HideFields(r.all.Text(text)) }

func (r redactor) headers(headers []pair) []pair {
	kept := []pair{}
	for _, header := range headers {
		switch {
		case mask.IsLoginHeader(header.Name):
		case mask.IsCredentialHeader(header.Name):
			kept = append(kept, pair{r.granted.Text(header.Name), mask.Hidden})
		default:
			kept = append(kept, pair{r.granted.Text(header.Name), r.text(header.Value)})
		}
	}
	return kept
}

// bodyOf decodes a body that this package encoded.
func bodyOf(text, encoding string) string {
	body, _ := decodeBody(text, encoding)
	return string(body)
}

// maskURL hides the secrets in a URL, and keeps it absolute where a secret is its start, as with a webhook.
func maskURL(address string, secrets *mask.Set) string {
	masked := secrets.Text(address)
	if strings.HasPrefix(masked, mask.Hidden) {
		return "https://" + masked
	}
	return masked
}

// maskBody hides the secrets in a body. JSON is masked as a value, and keeps its layout where it can.
func maskBody(body string, secrets *mask.Set) string {
	masked := secrets.Data(body)
	if masked == body && !strings.Contains(body, `"inlineData"`) {
		return body
	}
	parsed, err := jsontree.Decode(body)
	if err != nil {
		return masked
	}
	hidden := secrets.Value(parsed)
	for _, text := range []string{body, masked} {
		if reparsed, err := jsontree.Decode(text); err == nil && value.Equal(reparsed, hidden) {
			return text
		}
	}
	return value.JSON(hidden)
}
