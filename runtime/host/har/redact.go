package har

import (
	"net/url"
	"slices"
	"strings"

	"bgltools/runtime/host/apikey"
	"bgltools/runtime/host/mask"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

// redactor takes secrets and credentials out of entries.
type redactor struct {
	granted *mask.Masker
	// found are the credentials that the traffic has shown. They are hidden only in the recording.
	found mask.Masker
}

// learn notes the credentials of a new entry, and reports whether any is new.
func (r *redactor) learn(user *url.Userinfo, e *entry) (isNew bool) {
	password, _ := user.Password()
	credentials := []string{password}
	texts := []string{e.Request.URL, bodyOf(*e.Response.Content.Text, e.Response.Content.Encoding)}
	for _, header := range slices.Concat(e.Request.Headers, e.Response.Headers) {
		if texts = append(texts, header.Value); IsCredentialHeader(header.Name) {
			credentials = append(credentials, credentialsIn(header)...)
		}
	}
	if posted := e.Request.PostData; posted != nil {
		body := bodyOf(posted.Text, posted.Encoding)
		texts = append(texts, body)
		form, _ := formFields([]byte(body))
		for i := 0; i < len(form); i += 2 {
			if endsInAny(form[i].(string), credentialEndings) {
				credentials = append(credentials, form[i+1].(string))
			}
		}
	}
	return r.learnFrom(texts, credentials)
}

// learnFrom notes those credentials and the ones in the texts, and reports whether any is new.
func (r *redactor) learnFrom(texts, credentials []string) (isNew bool) {
	for _, text := range texts {
		for _, f := range credentialFields(text) {
			credentials = append(credentials, f.plain)
		}
		for _, key := range apikey.Find(text) {
			credentials = append(credentials, text[key.Start:key.End])
		}
	}
	for _, credential := range credentials {
		if isDistinct(credential) && r.granted.Text(credential) != mask.Hidden {
			isNew = r.found.Add(credential) || isNew
		}
	}
	return isNew
}

// redact may be given an entry again, when more is known.
func (r *redactor) redact(e *entry) {
	sent, reply := &e.Request, &e.Response
	address := maskURL(sent.URL, r.granted)
	sent.URL = hideFields(maskURL(address, &r.found))
	sent.Redacted = sent.Redacted || sent.URL != address
	sent.QueryString, sent.Headers = queryPairs(sent.URL), r.headers(sent.Headers)
	if posted := sent.PostData; posted != nil {
		body := maskBody(bodyOf(posted.Text, posted.Encoding), r.granted)
		hidden := hideFields(maskBody(body, &r.found))
		sent.Redacted, sent.BodySize = sent.Redacted || hidden != body, len(hidden)
		posted.Text, posted.Encoding = encodeBody(hidden)
		posted.MimeType = r.text(posted.MimeType)
	}

	reply.Headers = r.headers(reply.Headers)
	for _, text := range []*string{&reply.StatusText, &reply.RedirectURL, &reply.Failure, &reply.Content.MimeType} {
		*text = r.text(*text)
	}
	body := hideFields(maskBody(maskBody(bodyOf(*reply.Content.Text, reply.Content.Encoding), r.granted), &r.found))
	reply.Content.Size = new(len(body))
	if reply.Content.Encoding != "" {
		body, _ = inBase64(body)
	}
	reply.Content.Text = &body
}

func (r *redactor) text(text string) string { return hideFields(r.found.Text(r.granted.Text(text))) }

func (r *redactor) headers(headers []pair) []pair {
	kept := []pair{}
	for _, header := range headers {
		switch {
		case isLeftOut(header.Name):
		case IsCredentialHeader(header.Name):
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
func maskURL(address string, secrets *mask.Masker) string {
	masked := secrets.Text(address)
	if strings.HasPrefix(masked, mask.Hidden) {
		return "https://" + masked
	}
	return masked
}

// maskBody hides the secrets in a body. JSON is masked as a value, and keeps its layout where it can.
func maskBody(body string, secrets *mask.Masker) string {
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
