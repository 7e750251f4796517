package mask

import (
	"cmp"
	"strings"

	"bgltools/schema/value"
)

// IsPassword reports whether a port takes a password: its schema says so, or it takes any text and is named like "password" or "apiKey".
func IsPassword(name string, property *value.Object) bool {
	if property.Text("format") == "password" || property.Get("writeOnly") == true {
		return true
	}
	takesAnyText := cmp.Or(property.Text("type"), "string") == "string" && !property.Has("enum")
	// By themselves these two often mean something else, such as a coin or the word to guess.
	isVague := strings.EqualFold(name, "token") || strings.EqualFold(name, "secret")
	return takesAnyText && !isVague && endsInAny(name, credentialEndings)
}

// LearnAnswer notes the credentials in an answer to a question with that schema.
func (m *Masker) LearnAnswer(answer, wanted *value.Object) {
	passwords := Passwords(answer, wanted)
	for name, declared := range wanted.Object("properties").All() {
		if property, _ := declared.(*value.Object); !answer.Has(name) && IsPassword(name, property) {
			passwords = append(passwords, passwordsIn(property.Get("default"), property, true)...)
		}
	}
	for name, v := range answer.All() {
		// A "key" is as often one to look up, so its value must look generated.
		if text, _ := v.(string); isOpaque(text) && IsCredentialHeader(name) {
			passwords = append(passwords, text)
		}
	}
	m.remember(&m.passwords, passwords)
	m.LearnText(value.JSON(answer))
}

// Passwords returns those in an answer to a question with that schema.
func Passwords(answer, wanted *value.Object) []string { return passwordsIn(answer, wanted, false) }

// passwordsIn returns the texts and numbers in v, at any depth, that are passwords or parts of one.
func passwordsIn(v value.Value, schema *value.Object, isPassword bool) (passwords []string) {
	if !isPassword && schema == nil {
		return nil
	}
	switch v := v.(type) {
	case string, float64:
		if isPassword {
			return []string{value.Text(v)}
		}
	case []value.Value:
		items := schema.Object("items")
		for _, item := range v {
			passwords = append(passwords, passwordsIn(item, items, isPassword || IsPassword("", items))...)
		}
	case *value.Object:
		for name, member := range v.All() {
			property := cmp.Or(schema.Object("properties").Object(name), schema.Object("additionalProperties"))
			passwords = append(passwords, passwordsIn(member, property, isPassword || property != nil && IsPassword(name, property))...)
		}
	}
	return passwords
}
