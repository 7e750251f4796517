package models

import (
	"slices"
	"strconv"
	"strings"

	"bgltools/schema/value"
)

// noResult is the error in the response to a call that the conversation does not answer.
const noResult = "The function gave no result."

func callsIn(t turn) (calls []*value.Object) {
	for _, part := range t.parts {
		if isCall(part) {
			calls = append(calls, asObject(part).Object("functionCall"))
		}
	}
	return calls
}

// answerCalls divides what follows a turn of the model's into one response for each of its calls, in their order, and the rest.
func answerCalls(calls []*value.Object, following []turn) (responses, rest []value.Value) {
	responses = make([]value.Value, len(calls))
	var open []int
	for i, call := range calls {
		if responses[i] = takeResponse(call, following); responses[i] == nil {
			open = append(open, i)
		}
	}
	results := takeResults(following, len(open), len(open) == len(calls))
	for n, i := range open {
		var attachments []value.Value
		responses[i], attachments = respond(calls[i], results[n])
		rest = append(rest, attachments...)
	}
	for _, t := range following {
		for _, part := range t.parts {
			rest = append(rest, asPlainPart(part))
		}
	}
	return responses, rest
}

// takeResponse removes and returns the functionResponse that the board wrote for a call, if there is one.
func takeResponse(call *value.Object, following []turn) value.Value {
	id := call.Text("id")
	for i, t := range following {
		for j, part := range t.parts {
			response := asObject(part).Object("functionResponse")
			if response == nil || response.Text("name") != call.Text("name") || id != "" && response.Has("id") && response.Text("id") != id {
				continue
			}
			following[i].parts = slices.Delete(t.parts, j, j+1)
			if id != "" {
				return asObject(part).Overlay(value.ObjectOf("functionResponse", response.Overlay(value.ObjectOf("id", id))))
			}
			return part
		}
	}
	return nil
}

// takeResults removes the plain results of count calls from the start of following, and returns the parts of each.
// With orUsers, the user's next turn gives a part to each call if no tool's turn comes first.
func takeResults(following []turn, count int, orUsers bool) [][]value.Value {
	results := make([][]value.Value, count)
	end := slices.IndexFunc(following, func(t turn) bool { return t.role == userRole && len(t.parts) > 0 })
	if end < 0 {
		end = len(following)
	}
	tools := following[:end]
	switch {
	case count == 0:
	case slices.ContainsFunc(tools, func(t turn) bool { return t.role == toolRole }):
		groups := byCall(tools, count)
		copy(results, groups)
		for _, more := range groups[min(count, len(groups)):] {
			results[count-1] = append(results[count-1], more...)
		}
		for i := range tools {
			tools[i].parts = nil
		}
	case orUsers && end < len(following) && !following[end].typed:
		parts := following[end].parts
		taken := min(count, len(parts))
		for i, part := range parts[:taken] {
			results[i] = []value.Value{part}
		}
		following[end].parts = parts[taken:]
	}
	return results
}

// byCall groups the parts of tools' turns: by the agent kit's marks, or else a turn for each call, or else a part for each.
func byCall(tools []turn, count int) (groups [][]value.Value) {
	if marked := betweenMarks(tools); len(marked) == count {
		return inCallOrder(marked)
	}
	for _, t := range tools {
		if t.role == toolRole {
			groups = append(groups, t.parts)
		}
	}
	if len(groups) < count {
		return slices.Collect(slices.Chunk(slices.Concat(groups...), 1))
	}
	return groups
}

// betweenMarks returns the parts between the marks that the agent kit puts after the model's turn and after each result.
func betweenMarks(tools []turn) (groups [][]value.Value) {
	id := tools[0].split
	if id == "" {
		return nil
	}
	var group []value.Value
	for _, t := range tools[1:] {
		if group = append(group, t.parts...); t.split == id {
			groups, group = append(groups, group), nil
		}
	}
	if len(group) > 0 {
		return nil
	}
	return groups
}

// inCallOrder undoes the agent kit's order. It numbers results from 2 and sorts the numbers as text, so the ninth comes first.
func inCallOrder(groups [][]value.Value) [][]value.Value {
	calls := make([]int, len(groups))
	for i := range calls {
		calls[i] = i
	}
	slices.SortFunc(calls, func(a, b int) int { return strings.Compare(strconv.Itoa(a+2), strconv.Itoa(b+2)) })
	ordered := make([][]value.Value, len(groups))
	for i, call := range calls {
		ordered[call] = groups[i]
	}
	return ordered
}

// respond returns the response that holds the text of a call's result, and the result's other parts, such as images.
func respond(call *value.Object, result []value.Value) (response value.Value, attachments []value.Value) {
	var texts []value.Value
	for _, part := range result {
		if text := asObject(asPlainPart(part)).Get("text"); text != nil {
			texts = append(texts, text)
		} else {
			attachments = append(attachments, part)
		}
	}
	content := value.ObjectOf("output", append([]value.Value{}, texts...))
	switch {
	case len(result) == 0:
		content = value.ObjectOf("error", noResult)
	case len(texts) == 1:
		content = value.ObjectOf("output", texts[0])
	}
	return responseTo(call, content), attachments
}

func responseTo(call, content *value.Object) *value.Object {
	response := value.ObjectOf("name", call.Text("name"), "response", content)
	if id := call.Text("id"); id != "" {
		response.Set("id", id)
	}
	return value.ObjectOf("functionResponse", response)
}

// asPlainPart writes a call or a response that has no partner as text, since the service would refuse it.
func asPlainPart(part value.Value) value.Value {
	for _, kind := range []string{"functionCall", "functionResponse"} {
		if inner := asObject(part).Object(kind); inner != nil {
			return textPart(value.JSON(value.ObjectOf(kind, inner.Without("id"))))
		}
	}
	return part
}
