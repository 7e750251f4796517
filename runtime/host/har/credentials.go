package har

import (
	"encoding/base64"
	"slices"
	"strings"

	"bgltools/runtime/host/mask"
	"bgltools/schema/jsontree"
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

func endsInAny(name string, endings []string) bool {
	name = strings.Map(func(r rune) rune {
		if r == '-' || r == '_' {
			return -1
		}
		return r
	}, strings.ToLower(name))
	endsIn := func(ending string) bool { return strings.HasSuffix(name, ending) }
	return slices.ContainsFunc(endings, endsIn) && !slices.ContainsFunc(plainEndings, endsIn)
}

// IsCredentialHeader reports whether a header of that name is for proving who the sender is.
func IsCredentialHeader(name string) bool {
	return isLeftOut(strings.ToLower(name)) || endsInAny(name, credentialEndings) || endsInAny(name, headerEndings)
}

// isLeftOut reports whether a recording lacks even the name of a header.
func isLeftOut(lowerName string) bool {
	return strings.Contains(lowerName, "authorization") || strings.Contains(lowerName, "cookie")
}

// credentialsIn returns those in the value of a header that is for credentials.
func credentialsIn(header pair) (found []string) {
	if !strings.Contains(header.Name, "cookie") {
		credential := header.Value
		if scheme, rest, hasScheme := strings.Cut(credential, " "); hasScheme && (isLeftOut(header.Name) || strings.EqualFold(scheme, "bearer")) {
			credential = rest
			if decoded, err := base64.StdEncoding.DecodeString(rest); err == nil && strings.EqualFold(scheme, "basic") {
				_, password, _ := strings.Cut(string(decoded), ":")
				found = append(found, password)
			}
		}
		return append(found, credential)
	}
	for cookie := range strings.SplitSeq(header.Value, ";") {
		// Many cookies hold a setting, such as a language, that the replies spell out too.
		if name, text, _ := strings.Cut(cookie, "="); isOpaque(text) || endsInAny(name, credentialEndings) || endsInAny(name, headerEndings) {
			found = append(found, unescape(strings.Trim(text, `"`)))
		}
		if header.Name == "set-cookie" {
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
	for at := 0; ; {
		next := strings.IndexAny(text[at:], ":=")
		if next < 0 {
			return fields
		}
		at += next
		find := memberAt
		if text[at] == '=' {
			find = parameterAt
		}
		// A template's placeholder, as in a remote board, is no credential.
		f := find(text, at)
		if f.plain != "" && f.plain != mask.Hidden && !isTemplate(f.plain) {
			fields = append(fields, f)
		}
		at = max(at+1, f.End)
	}
}

func isTemplate(text string) bool {
	return strings.Contains(text, "{{") || strings.Contains(text, "${") || strings.HasPrefix(text, "{") && strings.HasSuffix(text, "}")
}

const jsonSpace = " \t\r\n"

// memberAt returns the field of the JSON member whose colon is at that offset, or the zero field.
func memberAt(text string, colon int) field {
	before, isQuoted := strings.CutSuffix(strings.TrimRight(text[:colon], jsonSpace), `"`)
	before, isNested := strings.CutSuffix(before, `\`)
	name := lastName(before)
	if !isQuoted || !endsInAny(name, credentialEndings) {
		return field{}
	}
	rest := strings.TrimLeft(text[colon+1:], jsonSpace+"[")
	start, quote := len(text)-len(rest), `"`
	if isNested {
		quote = `\"`
	}
	if digits := len(rest) - len(strings.TrimLeft(rest, "0123456789")); digits >= 4 && !strings.EqualFold(name, "token") && strings.IndexAny(rest[digits:], jsonSpace+",]}") == 0 {
		return field{jsontree.Span{Start: start, End: start + digits}, rest[:digits], quote + mask.Hidden + quote}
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
	return field{jsontree.Span{Start: start, End: end}, plain, mask.Hidden}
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
	return field{jsontree.Span{Start: equals + 1, End: equals + 1 + len(rest)}, unescape(rest), mask.Hidden}
}

// lastName returns the name with which text ends.
func lastName(text string) string {
	return text[len(strings.TrimRightFunc(text, func(r rune) bool {
		return 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9' || r == '-' || r == '_'
	})):]
}

// hideFields returns text with *** for each of its credentialFields.
func hideFields(text string) string {
	var out strings.Builder
	done := 0
	for _, f := range credentialFields(text) {
		out.WriteString(text[done:f.Start] + f.hidden)
		done = f.End
	}
	return out.String() + text[done:]
}
