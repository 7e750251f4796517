package session

import (
	"cmp"
	"slices"

	"bgltools/runtime"
	"bgltools/runtime/host"
	"bgltools/runtime/host/apikey"
	"bgltools/runtime/host/har"
	"bgltools/schema/value"
)

// WithoutSecrets returns an answer to the form as it may be stored: with "" in place of each secret that is known by now.
func (f Form) WithoutSecrets(answer *value.Object) *value.Object {
	return f.session.replaceSecrets(answer, f.wanted, "")
}

// Secrecy returns what must go with the real values that the run has had so far.
func (s *Session) Secrecy() host.Secrecy {
	secrecy, typed := s.host.Secrecy(), s.typed.State()
	secrecy.Masks.Given, secrecy.Masks.Texts = slices.Concat(secrecy.Masks.Given, typed.Given), slices.Concat(secrecy.Masks.Texts, typed.Texts)
	return secrecy
}

// hideTyped keeps the passwords and keys of an answer out of the values of visits.
func (s *Session) hideTyped(answer, wanted *value.Object) {
	// A shorter text is more likely a "key" to look up than a credential.
	const shortestKey = 8
	for port, v := range answer.All() {
		if text, _ := v.(string); len(text) >= shortestKey && har.IsCredentialHeader(port) {
			s.typed.Add(text)
		}
		for _, password := range passwordsIn(v, wanted.Object("properties").Object(port), false) {
			s.typed.Add(password)
		}
	}
}

// passwordsIn returns the texts and numbers in v, at any depth, that its schema says are passwords or parts of one.
func passwordsIn(v value.Value, schema *value.Object, isPassword bool) (passwords []string) {
	if isPassword = isPassword || takesPassword(schema); !isPassword && schema == nil {
		return nil
	}
	switch v := v.(type) {
	case string, float64:
		if isPassword {
			return []string{value.Text(v)}
		}
	case []value.Value:
		for _, item := range v {
			passwords = append(passwords, passwordsIn(item, schema.Object("items"), isPassword)...)
		}
	case *value.Object:
		for name, member := range v.All() {
			passwords = append(passwords, passwordsIn(member, cmp.Or(schema.Object("properties").Object(name), schema.Object("additionalProperties")), isPassword)...)
		}
	}
	return passwords
}

// answered reports an answer, which editors keep in their logs.
func (s *Session) answered(at runtime.Place, answer, wanted *value.Object) {
	s.hideTyped(answer, wanted)
	s.emit(Event{Kind: Answer, Place: at, Values: s.replaceSecrets(s.maskObject(answer), wanted, "***"), Schema: wanted})
}

func (s *Session) replaceSecrets(answer, wanted *value.Object, replacement string) *value.Object {
	replaced := answer.Clone()
	for port, v := range answer.All() {
		if s.isSecret(port, wanted.Object("properties").Object(port), v) {
			replaced.Set(port, replacement)
		}
	}
	return replaced
}

// isSecret reports whether an answer holds a granted secret or a well-known
// kind of key, or is for a port whose name or schema says that it takes one.
func (s *Session) isSecret(port string, property *value.Object, answer value.Value) bool {
	if value.Empty(answer) {
		return false
	}
	if _, isText := answer.(string); isText && har.IsCredentialHeader(port) || len(passwordsIn(answer, property, false)) > 0 {
		return true
	}
	text := value.Text(answer)
	return s.host.Mask(text) != text || len(apikey.Find(text)) > 0
}

func takesPassword(property *value.Object) bool {
	return property.Text("format") == "password" || property.Get("writeOnly") == true
}
