package mask

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

func TestFieldsNamedLikeCredentials(t *testing.T) {
	for text, want := range map[string]string{
		`{"access_token" : "a\"b", "clientSecret": "x", "n": 1}`: `{"access_token" : "***", "clientSecret": "***", "n": 1}`,
		`{"password": 90210, "X-Api-Key": ["abc"]}`:              `{"password": "***", "X-Api-Key": ["***"]}`,
		`data: {"body": "{\"api_key\": \"abc\"}"}`:               `data: {"body": "{\"api_key\": \"***\"}"}`,
		`{"token": "tok-123"}`:                                   `{"token": "***"}`,
		`access_token=abc&scope=repo`:                            `access_token=***&scope=repo`,
		`https://a.example/?key=0123456789abcdef#id_token=x`:     `https://a.example/?key=***#id_token=***`,

		`{"nextPageToken": "abc123456", "max_tokens": 4096, "key": "PROJ-12345678", "token": " rivers"}`: "",
		`{"password": {"type": "string"}, "secret": true, "api_key": null, "auth_token": ""}`:            "",
		`{"template": "https://a.example/?token={token}&key=name", "Authorization": "Bearer {{key}}"}`:   "",
		"let token=next(); x?token==y:z; `?api_key=${key}`":                                              "",
		`{"password": "cut\`: "",
	} {
		if got := HideFields(text); got != cmp.Or(want, text) {
			t.Errorf("%s gives %s", text, got)
		}
	}
}

func TestWhatAnAnswerShowsToBeACredential(t *testing.T) {
	wanted, _ := jsontree.Decode(`{"properties": {
		"pin": {"format": "password"}, "login": {"properties": {"codes": {"items": {"writeOnly": true}}}}, "fallback": {"format": "password", "default": "dflt"},
		"dbPassword": {"type": "string"}, "resetPassword": {"enum": ["yes"]}, "token": {}, "secret": {}, "key": {}, "sessionKey": {}}}`)
	answer, _ := jsontree.Decode(`{"pin": 42, "login": {"user": "ada", "codes": ["c1"]}, "dbPassword": "db", "resetPassword": "yes",
		"token": "ETH", "secret": "cat", "key": "colour", "auth": "9f3c1d7e5a20b4", "link": "https://a.example/?access_token=abc123"}`)
	var m Masker
	m.LearnAnswer(answer.(*value.Object), wanted.(*value.Object))
	const hidden = "42 c1 dflt db 9f3c1d7e5a20b4 abc123"
	hides(t, &m, map[string]string{hidden: "*** *** *** *** *** ***", "ada yes ETH cat colour": ""})
	if got := m.Granted().Text(hidden); got != hidden {
		t.Errorf("an output would have %s", got)
	}
}

func TestEndlessTokensTakeFlatMemory(t *testing.T) {
	var m Masker
	m.Grant("granted-secret")
	m.LearnAnswer(value.ObjectOf("password", "typed-once"), value.ObjectOf("properties", value.ObjectOf("password", value.NewObject(0))))
	const replies = 5
	for reply := range replies {
		var text strings.Builder
		for i := range remembered / 2 {
			fmt.Fprintf(&text, `{"access_token": "issued-%d-%05d"}`, reply, i)
		}
		m.LearnText(text.String())
		m.LearnField("refresh_token", "still-in-use-1")
	}
	hides(t, &m, map[string]string{"granted-secret typed-once still-in-use-1 issued-4-00000": "*** *** *** ***", "issued-0-00000": ""})
}

func TestThePartsOfARequestShowTheirCredentials(t *testing.T) {
	results, _ := jsontree.Decode(`{"result": {"headers": {"Authorization": "Bearer tok4f9a8b7c6d5e", "X-Api-Key": "9f3c1d7e5a20b4", "Idempotency-Key": "5a20b49f3c1d7e"}},
		"url": "https://a.example/?access_token=abc123", "authorization": "approved", "key": "PROJ-123456789"}`)
	var m Masker
	m.LearnRequestParts(results.(*value.Object))
	hides(t, &m, map[string]string{"tok4f9a8b7c6d5e 9f3c1d7e5a20b4 abc123": "*** *** ***", "5a20b49f3c1d7e approved PROJ-123456789": ""})
}
