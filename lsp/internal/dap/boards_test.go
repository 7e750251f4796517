package dap_test

import "fmt"

// mapped calls #double for each item of its list.
func mapped(code string) string {
	return fmt.Sprintf(`{
		"nodes": [
			{"id": "ask", "type": "input"},
			{"id": "each", "type": "map", "metadata": {"title": "Each number"}, "configuration": {"board": "#double"}},
			{"id": "say", "type": "output"}],
		"edges": [{"from": "ask", "out": "list", "to": "each", "in": "list"}, {"from": "each", "out": "list", "to": "say", "in": "list"}],
		"graphs": {"double": %s}}`, doubling(code))
}

func doubling(code string) string {
	return fmt.Sprintf(`{
		"nodes": [{"id": "take", "type": "input"}, {"id": "twice", "type": "runJavascript", "configuration": {"code": %q}}, {"id": "give", "type": "output"}],
		"edges": [{"from": "take", "out": "item", "to": "twice", "in": "item"}, {"from": "twice", "out": "result", "to": "give", "in": "n"}]}`, code)
}

const double = "({item}) => item * 2"

// withList gives the mapped board its list, and adds other launch arguments.
func withList(list []any, namesAndValues ...any) object {
	arguments := object{"inputs": []object{{"list": list}}}
	for i := 0; i < len(namesAndValues); i += 2 {
		arguments[namesAndValues[i].(string)] = namesAndValues[i+1]
	}
	return arguments
}

var oneToThree = []any{1, 2, 3}

// echo outputs what it is given.
const echo = `{"nodes": [{"id": "ask", "type": "input"}, {"id": "say", "type": "output"}], "edges": [{"from": "ask", "out": "*", "to": "say"}]}`
