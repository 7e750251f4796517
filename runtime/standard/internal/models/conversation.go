package models

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"bgltools/schema/value"
)

const (
	userRole     = "user"
	modelRole    = "model"
	toolRole     = "tool"
	metadataRole = "$metadata"

	// goOn is what the user says where the service needs a turn of theirs and there is none.
	goOn = "Continue."
)

// turn is one step of a conversation. Its list of parts is its own, and may be changed.
type turn struct {
	role  string
	parts []value.Value
	// split is the id of a "$metadata" turn with which the agent kit parts the results of tools.
	split string
	// typed is set on the turn that the port "text" makes, which is never a tool's result.
	typed bool
}

func (t turn) content() *value.Object { return value.ObjectOf("role", t.role, "parts", t.parts) }

func textPart(text value.Value) *value.Object { return value.ObjectOf("text", text) }

func userSays(text value.Value) turn {
	return turn{role: userRole, parts: []value.Value{textPart(text)}}
}

// asObject returns v if it is an object, and otherwise nil, which reads as an empty one.
func asObject(v value.Value) *value.Object {
	object, _ := v.(*value.Object)
	return object
}

func isCall(part value.Value) bool     { return asObject(part).Object("functionCall") != nil }
func isResponse(part value.Value) bool { return asObject(part).Object("functionResponse") != nil }
func isThought(part value.Value) bool  { return asObject(part).Get("thought") == true }

func isPlainText(part value.Value) bool {
	_, isText := asObject(part).Get("text").(string)
	return isText && asObject(part).Len() == 1
}

// isWordless reports whether a part holds no more than white space and a thought signature.
func isWordless(part value.Value) bool {
	rest := asObject(part).Without("thoughtSignature", "thought_signature")
	return asObject(part) != nil && (rest.Len() == 0 || isPlainText(rest) && strings.TrimSpace(rest.Text("text")) == "")
}

// isBlank reports whether a part holds nothing, which the service refuses.
func isBlank(part value.Value) bool {
	object := asObject(part)
	return object != nil && (object.Len() == 0 || object.Len() == 1 && object.Get("text") == "")
}

// readTurns returns the turns that the ports "context" and "text" hold.
func readTurns(context, text value.Value) ([]turn, error) {
	items, isList := context.([]value.Value)
	switch {
	case !isList && !value.Empty(context):
		return nil, errors.New(`the port "context" needs a list of turns, and holds ` + value.JSON(context))
	case len(items) == 0 && value.Empty(text):
		return nil, errors.New(`there is nothing to ask the model: the ports "text" and "context" are both empty`)
	}
	turns := make([]turn, 0, len(items)+1)
	for i, item := range items {
		given := asObject(item)
		if given == nil {
			return nil, fmt.Errorf(`item %d of "context" is not a turn with a "role" and "parts": %s`, i+1, value.JSON(item))
		}
		next := turn{role: userRole, parts: slices.DeleteFunc(slices.Clone(given.List("parts")), isBlank)}
		switch given.Text("role") {
		case modelRole, "assistant":
			next.role = modelRole
			for j, part := range next.parts {
				if isResponse(part) {
					next.parts[j] = asPlainPart(part)
				}
			}
		case toolRole, "function":
			next.role = toolRole
		case metadataRole:
			next = turn{role: metadataRole}
			if given.Text("type") == "split" {
				next.split = given.Object("data").Text("id")
			}
		}
		if next.role != metadataRole && given.List("parts") == nil && (given.Get("parts") != nil || given.Without("role", "parts").Len() > 0) {
			return nil, fmt.Errorf(`item %d of "context" has no list of "parts": %s`, i+1, value.JSON(item))
		}
		turns = append(turns, next)
	}
	if !value.Empty(text) {
		last := userSays(value.Text(text))
		last.typed = true
		turns = append(turns, last)
	}
	return turns, nil
}

// dropCalls removes the model's function calls. Their results are then sent as text.
func dropCalls(turns []turn) {
	for i := range turns {
		if turns[i].role == modelRole {
			turns[i].parts = slices.DeleteFunc(turns[i].parts, isCall)
		}
	}
}

// arrange returns the conversation as the service takes it: turns of the user and the model only, none of them empty,
// each call after a turn of the user's and before its response, and the user's turn last.
func arrange(turns []turn) []turn {
	turns = slices.DeleteFunc(turns, func(t turn) bool { return t.role == modelRole && len(t.parts) == 0 })
	var sent []turn
	followsUser := func() bool { return len(sent) > 0 && sent[len(sent)-1].role == userRole }
	for len(turns) > 0 {
		var calls []*value.Object
		if spoken := turns[0]; spoken.role == modelRole {
			if calls = callsIn(spoken); calls != nil && !followsUser() {
				sent = append(sent, userSays(goOn))
			}
			sent, turns = append(sent, spoken), turns[1:]
		}
		end := slices.IndexFunc(turns, func(t turn) bool { return t.role == modelRole })
		if end < 0 {
			end = len(turns)
		}
		responses, rest := answerCalls(calls, turns[:end])
		for _, parts := range [][]value.Value{responses, rest} {
			if len(parts) > 0 {
				sent = append(sent, turn{role: userRole, parts: parts})
			}
		}
		turns = turns[end:]
	}
	if !followsUser() {
		sent = append(sent, userSays(goOn))
	}
	return sent
}
