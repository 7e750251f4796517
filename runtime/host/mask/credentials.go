package mask

import (
	"encoding/base64"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"bgltools/runtime/host/apikey"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

// The words with which names end, in lower case and without separators.
var (
	credentialEndings = []string{
		"token", "secret", "password", "passwd", "passphrase", "authorization", "credential", "jwt",
		"apikey", "accesskey", "secretkey", "privatekey", "subscriptionkey", "authkey", "appkey", "accountkey", "sessionkey",
	}
	// headerEndings count only in a header: in a body, "key" is mostly plain data.
	headerEndings = []string{"key", "auth", "authentication", "signature", "session", "sessionid"}
	// plainEndings look like those above, but name a place in a list, a word of a model, or a request.
	plainEndings = []string{
		"pagetoken", "nexttoken", "prevtoken", "previoustoken", "continuationtoken", "paginationtoken", "cursortoken", "synctoken", "deltatoken", "skiptoken",
		"bostoken", "eostoken", "padtoken", "unktoken", "stoptoken",
		"idempotencykey", "cachekey", "surrogatekey", "partitionkey",
	}
)

// endsInAny is asked about every key of every reply, so it allocates nothing.
func endsInAny(name string, endings []string) bool {
	var buffer [len("continuationtoken")]byte
	start := len(buffer)
	for i := len(name) - 1; i >= 0 && start > 0; i-- {
		if c := name[i]; c != '-' && c != '_' {
			start--
			buffer[start] = c | 0x20 // in lower case
		}
	}
	endsIn := func(ending string) bool {
		from := len(buffer) - len(ending)
		return buffer[from] == ending[0] && string(buffer[from:]) == ending
	}
	return slices.ContainsFunc(endings, endsIn) && !slices.ContainsFunc(plainEndings, endsIn)
}

// LearnText notes the credentials in a URL or a body: the values of names like "access_token", and well-known kinds of key.
func (m *Masker) LearnText(text string) {
	var found []string
	for _, f := range credentialFields(text) {
		found = append(found, f.plain)
	}
	for _, key := range apikey.Find(text) {
		found = append(found, text[key.Start:key.End])
	}
	m.learnDistinct(found...)
}

// LearnField notes the value of a form's field, if its name is a credential's.
func (m *Masker) LearnField(name, text string) {
	if endsInAny(name, credentialEndings) {
		m.learnDistinct(text)
	}
}

// LearnHeader notes the credentials in the header of a request or a reply.
func (m *Masker) LearnHeader(header http.Header) {
	for name, values := range header {
		for _, text := range values {
			m.LearnText(text)
			if IsCredentialHeader(name) {
				m.learnDistinct(credentialsIn(strings.ToLower(name), text)...)
			}
		}
	}
}

// LearnRequestParts notes the credentials in values that a request may be made of: in a URL, or under a header's name.
// It looks only where those stand, in small objects near the top, since every traced visit pays for it.
func (m *Masker) LearnRequestParts(values *value.Object) { m.learnRequestParts(values, 3) }

func (m *Masker) learnRequestParts(values *value.Object, depth int) {
	const largest = 64
	if depth == 0 || values.Len() > largest {
		return
	}
	for name, v := range values.All() {
		switch v := v.(type) {
		case *value.Object:
			m.learnRequestParts(v, depth-1)
		case string:
			if strings.HasPrefix(v, "http://") || strings.HasPrefix(v, "https://") {
				m.LearnText(v)
			} else if (strings.EqualFold(name, "authorization") || strings.Contains(name, "-")) && IsCredentialHeader(name) {
				m.learnDistinct(slices.DeleteFunc(credentialsIn(strings.ToLower(name), v), func(text string) bool { return !isOpaque(text) })...)
			}
		}
	}
}

func (m *Masker) learnDistinct(credentials ...string) {
	m.remember(&m.tokens, slices.DeleteFunc(credentials, func(text string) bool { return !isDistinct(text) }))
}

// IsCredentialHeader reports whether a header of that name is for proving who the sender is.
func IsCredentialHeader(name string) bool {
	return IsLoginHeader(name) || endsInAny(name, credentialEndings) || endsInAny(name, headerEndings)
}

// IsLoginHeader reports whether a header is one of HTTP's own for credentials: an authorization or a cookie.
func IsLoginHeader(name string) bool {
	name = strings.ToLower(name)
	return strings.Contains(name, "authorization") || strings.Contains(name, "cookie")
}

// credentialsIn returns those in the value of a header that is for credentials. Its name is in lower case.
func credentialsIn(header, value string) (found []string) {
	if !strings.Contains(header, "cookie") {
		credential := value
		if scheme, rest, hasScheme := strings.Cut(credential, " "); hasScheme && (IsLoginHeader(header) || strings.EqualFold(scheme, "bearer")) {
			credential = rest
			if decoded, err := base64.StdEncoding.DecodeString(rest); err == nil && strings.EqualFold(scheme, "basic") {
				_, password, _ := strings.Cut(string(decoded), ":")
				found = append(found, password)
			}
		}
		return append(found, credential)
	}
	for cookie := range strings.SplitSeq(value, ";") {
		// Many cookies hold a setting, such as a language, that the replies spell out too.
		if name, text, _ := strings.Cut(cookie, "="); isOpaque(text) || endsInAny(name, credentialEndings) || endsInAny(name, headerEndings) {
			found = append(found, unescape(strings.Trim(text, `"`)))
		}
		if header == "set-cookie" {
			break // The rest are attributes.
		}
	}
	return found
}

// isOpaque tells a generated value from a word.
func isOpaque(text string) bool {
	return !strings.Contains(text, " ") && (len(text) >= 20 || len(text) >= 12 && hasDigit(text))
}

// isDistinct reports whether a credential can be hidden wherever it stands. A value
// such as "1", "none" or "required" means something else in other places.
func isDistinct(credential string) bool {
	remarks := []string{"string", "required", "optional", "invalid", "missing", "hidden", "redacted", "undefined", "password", "secret", "bearer"}
	return len(credential) >= 4 && hasDigit(credential) || len(credential) >= 6 && !slices.Contains(remarks, strings.ToLower(credential))
}

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }

// field is the value of a name that is like a credential's.
type field struct {
	jsontree.Span
	plain string
	// hidden is what takes its place.
	hidden string
}

// credentialFields returns, in order, such values of JSON members and of the fields of queries and
// forms. It scans rather than parses, so as to find them in event streams, pages and strings too.
func credentialFields(text string) (fields []field) {
	for at := 0; at < len(text); at++ {
		var f field
		switch text[at] {
		case ':':
			f = memberAt(text, at)
		case '=':
			f = parameterAt(text, at)
		default:
			continue
		}
		// A template's placeholder, as in a remote board, is no credential.
		if f.plain != "" && f.plain != Hidden && !isTemplate(f.plain) {
			fields = append(fields, f)
		}
		at = max(at, f.End-1)
	}
	return fields
}

func isTemplate(text string) bool {
	return strings.Contains(text, "{{") || strings.Contains(text, "${") || strings.HasPrefix(text, "{") && strings.HasSuffix(text, "}")
}

const jsonSpace = " \t\r\n"

// memberAt returns the field of the JSON member whose colon is at that offset, or the zero field.
func memberAt(text string, colon int) field {
	before, isQuoted := strings.CutSuffix(strings.TrimRight(text[:colon], jsonSpace), `"`)
	before, isNested := strings.CutSuffix(before, `\`)
	if !isQuoted || !endsInAny(before, credentialEndings) {
		return field{}
	}
	name := lastName(before)
	rest := strings.TrimLeft(text[colon+1:], jsonSpace+"[")
	start, quote := len(text)-len(rest), `"`
	if isNested {
		quote = `\"`
	}
	if digits := len(rest) - len(strings.TrimLeft(rest, "0123456789")); digits >= 4 && !strings.EqualFold(name, "token") && strings.IndexAny(rest[digits:], jsonSpace+",]}") == 0 {
		return field{jsontree.Span{Start: start, End: start + digits}, rest[:digits], quote + Hidden + quote}
	}
	if !strings.HasPrefix(rest, quote) {
		return field{}
	}
	start += len(quote)
	end := start
	for end < len(text) && text[end] != '"' && !strings.HasPrefix(text[end:], quote) {
		if text[end] == '\\' {
			end++
		}
		end++
	}
	if end >= len(text) {
		return field{}
	}
	decoded, _ := jsontree.Decode(`"` + text[start:end] + `"`)
	plain, _ := decoded.(string)
	// A model's reply may list its words, each as a "token".
	if strings.EqualFold(name, "token") && !isOpaque(plain) && (len(plain) < 6 || !strings.ContainsAny(plain, "0123456789-_")) {
		return field{}
	}
	return field{jsontree.Span{Start: start, End: end}, plain, Hidden}
}

// parameterAt is memberAt for the "=" of a query or a form.
func parameterAt(text string, equals int) field {
	name := lastName(text[:equals])
	if before := equals - len(name); before > 0 && !strings.Contains("?&#", text[before-1:before]) && !strings.HasSuffix(text[:before], "&amp;") {
		return field{}
	}
	isCredential := endsInAny(name, credentialEndings)
	if !isCredential && !slices.Contains([]string{"key", "sig"}, name) && !endsInAny(name, []string{"signature"}) {
		return field{}
	}
	rest := text[equals+1:]
	if end := strings.IndexAny(rest, jsonSpace+"&#\"'`<>\\"); end >= 0 {
		rest = rest[:end]
	}
	if !isCredential && !isOpaque(rest) || strings.HasPrefix(rest, "=") { // The second is a comparison in code.
		return field{}
	}
	return field{jsontree.Span{Start: equals + 1, End: equals + 1 + len(rest)}, unescape(rest), Hidden}
}

// lastName returns the name with which text ends.
func lastName(text string) string {
	return text[len(strings.TrimRightFunc(text, func(r rune) bool {
		return 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9' || r == '-' || r == '_'
	})):]
}

// HideFields returns text with *** for the value of each name that is like a credential's, even one that is too plain to be hidden elsewhere.
func HideFields(text string) string {
	var out strings.Builder
	done := 0
	for _, f := range credentialFields(text) {
		out.WriteString(text[done:f.Start] + f.hidden)
		done = f.End
	}
	return out.String() + text[done:]
}

func unescape(text string) string {
	if plain, err := url.QueryUnescape(text); err == nil {
		return plain
	}
	return text
}
