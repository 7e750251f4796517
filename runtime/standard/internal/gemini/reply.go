package gemini

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"bgltools/runtime/component"
	"bgltools/schema/value"
)

// reply is what the service answered, of a stream's chunks taken together. Only the first candidate is read.
type reply struct {
	content *value.Object
	parts   []value.Value
	// finish is why the model stopped, and explanation any words that go with it or with blocked.
	finish, explanation string
	// blocked is why the prompt was refused.
	blocked string
	usage   *value.Object
	// fault is an error that came in a stream, after its status.
	fault    *value.Object
	streamed bool
	last     value.Value
}

func readReply(fetched *value.Object) *reply {
	r := &reply{streamed: fetched.Has("stream")}
	if !r.streamed {
		r.add(fetched.Get("response"))
	}
	for _, chunk := range fetched.List("stream") {
		r.add(chunk)
	}
	return r
}

func (r *reply) add(body value.Value) {
	chunk := asObject(body)
	r.last = body
	r.usage = cmp.Or(chunk.Object("usageMetadata"), r.usage)
	r.fault = cmp.Or(r.fault, chunk.Object("error"))
	r.blocked = cmp.Or(r.blocked, chunk.Object("promptFeedback").Text("blockReason"))
	r.explanation = cmp.Or(r.explanation, chunk.Object("promptFeedback").Text("blockReasonMessage"))
	for _, item := range chunk.List("candidates") {
		candidate := asObject(item)
		if !value.Empty(candidate.Get("index")) {
			continue
		}
		r.finish = cmp.Or(candidate.Text("finishReason"), r.finish)
		r.explanation = cmp.Or(candidate.Text("finishMessage"), r.explanation)
		r.content = cmp.Or(r.content, candidate.Object("content"))
		r.parts = append(r.parts, candidate.Object("content").List("parts")...)
		return
	}
}

// results returns the component's outputs. limited says that the board set the limit on the answer's length.
func (r *reply) results(limited bool) (*value.Object, error) {
	if err := r.failure(limited); err != nil {
		return nil, err
	}
	parts := r.parts
	if r.streamed {
		parts = joinPieces(parts)
	}
	// The role would be taken for the user's if it were absent.
	results := value.ObjectOf("context", r.content.Overlay(value.ObjectOf("role", modelRole, "parts", parts)))
	var texts []string
	for _, part := range parts {
		if text, isText := asObject(part).Get("text").(string); isText && !isThought(part) {
			texts = append(texts, text)
		}
	}
	// A stream may end a turn of calls with an empty text, which is no answer.
	if text := strings.Join(texts, ""); text != "" || texts != nil && !slices.ContainsFunc(parts, isCall) {
		results.Set("text", text)
	}
	return results, nil
}

func (r *reply) failure(limited bool) error {
	because := func(reason string) string { return strings.TrimSuffix(reason+": "+r.explanation, ": ") }
	answered := slices.ContainsFunc(r.parts, func(part value.Value) bool { return !isThought(part) })
	switch {
	case r.fault != nil:
		body := value.ObjectOf("error", r.fault)
		err := &component.Failure{Message: "the model's reply ended in an error: " + value.JSON(body), Value: body}
		if code, _ := r.fault.Get("code").(float64); isBusy(int(code)) {
			return &passing{err, retryDelay(r.fault)}
		}
		return err
	case r.blocked != "":
		return errors.New("the prompt was blocked, for the reason " + because(r.blocked))
	case r.finish == "MAX_TOKENS" && !limited:
		return errors.New(`the model's answer was cut short (MAX_TOKENS); to take such an answer, set "maxOutputTokens" in "generationConfig"`)
	case r.finish == "MAX_TOKENS" && !answered:
		return errors.New(`the model reached "maxOutputTokens" before it began to answer (MAX_TOKENS); its thoughts count towards that limit`)
	case !slices.Contains([]string{"", "FINISH_REASON_UNSPECIFIED", "STOP", "MAX_TOKENS"}, r.finish):
		return errors.New("the model's answer was stopped, for the reason " + because(r.finish))
	case !answered:
		return &passing{error: errors.New("the model's reply has no content: " + value.JSON(r.last))}
	case r.streamed && r.finish == "":
		return &passing{error: errors.New("the model's stream ended before its answer did")}
	}
	return nil
}

func isThought(part value.Value) bool { return asObject(part).Get("thought") == true }

// joinPieces joins the runs of text that a stream gave in pieces. A part with a thought signature must stay as it came.
func joinPieces(parts []value.Value) (joined []value.Value) {
	isPiece := func(part value.Value) bool { return asObject(part).Len() == 1 && asObject(part).Has("text") }
	var run strings.Builder
	for i, part := range parts {
		if !isPiece(part) {
			joined = append(joined, part)
			continue
		}
		run.WriteString(asObject(part).Text("text"))
		if i+1 == len(parts) || !isPiece(parts[i+1]) {
			joined = append(joined, textPart(run.String()))
			run.Reset()
		}
	}
	return joined
}
