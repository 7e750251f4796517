package models

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"bgltools/runtime/component"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

// Why a model stopped, in Gemini's words. A provider keeps its own word for a reason that is not here.
const (
	stopped       = "STOP"
	cutShort      = "MAX_TOKENS"
	toBeContinued = "CONTINUATION"
	malformedCall = "MALFORMED_FUNCTION_CALL"
)

// answer is what a model has said so far in one reply.
type answer struct {
	drafts []*draft
	// open has the drafts that a stream refers to by number.
	open map[float64]*draft

	// content is Gemini's turn as it first came, for the order of its keys.
	content *value.Object
	// finish is why the model stopped, and blocked why the prompt was refused. explanation has any words that go with either.
	finish, blocked, explanation string
	hasBrokenCall                bool
	// token lets the next request continue the answer.
	token string
	usage *value.Object
	// fault is an error that came after a status of success.
	fault        value.Value
	faultMayPass bool
}

// draft is a part that may still grow.
type draft struct {
	// finish makes the part from what has grown. It is nil for a plain text.
	finish func(grown string) value.Value
	grown  strings.Builder
	// id is that of a call, and signature that of an Anthropic thought.
	id, signature string
}

// addText lets the last part grow if it is plain text.
func (a *answer) addText(piece string) {
	if len(a.drafts) == 0 || a.drafts[len(a.drafts)-1].finish != nil {
		a.drafts = append(a.drafts, &draft{})
	}
	a.drafts[len(a.drafts)-1].grown.WriteString(piece)
}

func (a *answer) addPart(part value.Value) {
	a.drafts = append(a.drafts, &draft{finish: func(string) value.Value { return part }})
}

// begin adds a part that later events refer to by index.
func (a *answer) begin(index value.Value, d *draft) {
	if a.open == nil {
		a.open = map[float64]*draft{}
	}
	number, _ := index.(float64)
	a.open[number] = d
	a.drafts = append(a.drafts, d)
}

// draftAt returns the part that was begun with that index, or else a draft that nothing reads.
func (a *answer) draftAt(index value.Value) *draft {
	number, _ := index.(float64)
	return cmp.Or(a.open[number], &draft{})
}

// beginCall adds a call whose arguments grow as JSON text. given stands for them if none comes.
func (a *answer) beginCall(index value.Value, id, name string, given *value.Object) {
	a.begin(index, &draft{id: id, finish: func(text string) value.Value {
		arguments := cmp.Or(given, value.NewObject(0))
		if strings.TrimSpace(text) != "" {
			parsed, _ := jsontree.Decode(text)
			arguments = asObject(parsed)
		}
		if arguments == nil || name == "" {
			a.noteMalformed(name + "(" + text + ")")
		}
		call := value.ObjectOf("name", name, "args", arguments)
		if id != "" {
			call.Set("id", id)
		}
		return value.ObjectOf("functionCall", call)
	}})
}

func (a *answer) noteMalformed(call string) {
	a.hasBrokenCall = true
	if a.finish == stopped || a.finish == "" {
		a.finish, a.explanation = malformedCall, call
	}
}

// parts returns what the model said. It notes a call that is malformed.
func (a *answer) parts() []value.Value {
	parts := make([]value.Value, len(a.drafts))
	for i, d := range a.drafts {
		if d.finish == nil {
			parts[i] = textPart(d.grown.String())
		} else {
			parts[i] = d.finish(d.grown.String())
		}
	}
	return parts
}

// failure returns why the answer, with those parts, is none. limited says that the board set the limit on its length.
func (a *answer) failure(parts []value.Value, limited bool) error {
	because := func(reason string) string { return strings.TrimSuffix(reason+": "+a.explanation, ": ") }
	answered := slices.ContainsFunc(parts, func(part value.Value) bool { return !isThought(part) && !isWordless(part) })
	switch {
	case a.fault != nil:
		body := value.ObjectOf("error", a.fault)
		err := &component.Failure{Message: "the model's reply ended in an error: " + value.JSON(body), Value: body}
		if a.faultMayPass {
			return &passing{err, retryDelay(asObject(a.fault))}
		}
		return err
	case a.blocked != "":
		return errors.New("the prompt was blocked, for the reason " + because(a.blocked))
	case a.finish == cutShort && !limited:
		return errors.New(`the model's answer was cut short (MAX_TOKENS); to take such an answer, set "maxOutputTokens" in "generationConfig"`)
	case a.finish == cutShort && a.hasBrokenCall:
		return errors.New(`the model reached "maxOutputTokens" in the middle of a call (MAX_TOKENS)`)
	case a.finish == cutShort && !answered:
		return errors.New(`the model reached "maxOutputTokens" before it began to answer (MAX_TOKENS); its thoughts count towards that limit`)
	case a.finish == malformedCall, a.finish == "MALFORMED_RESPONSE", a.finish == "UNEXPECTED_TOOL_CALL":
		return &passing{error: errors.New("the model's answer is malformed: " + because(a.finish))}
	case !slices.Contains([]string{"", "FINISH_REASON_UNSPECIFIED", stopped, cutShort}, a.finish):
		return errors.New("the model's answer was stopped, for the reason " + because(a.finish))
	case !answered:
		return &passing{error: errors.New("the model's reply has no content")}
	}
	return nil
}

// textOf joins the texts of parts, without the thoughts.
func textOf(parts []value.Value) string {
	var texts []string
	for _, part := range parts {
		if !isThought(part) {
			texts = append(texts, asObject(part).Text("text"))
		}
	}
	return strings.Join(texts, "")
}

// firstChoice returns the candidate or choice with the index 0, or nil.
func firstChoice(choices []value.Value) *value.Object {
	for _, choice := range choices {
		if value.Empty(asObject(choice).Get("index")) {
			return asObject(choice)
		}
	}
	return nil
}

// countTokens sets the usage, in Gemini's words. A count of 0 keeps what an earlier event said.
func (a *answer) countTokens(prompt, answered float64) {
	prompt = cmp.Or(prompt, numberIn(a.usage, "promptTokenCount"))
	answered = cmp.Or(answered, numberIn(a.usage, "candidatesTokenCount"))
	a.usage = value.ObjectOf("promptTokenCount", prompt, "candidatesTokenCount", answered, "totalTokenCount", prompt+answered)
}

func numberIn(object *value.Object, key string) float64 {
	number, _ := object.Get(key).(float64)
	return number
}
