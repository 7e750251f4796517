package rules

import (
	"strings"

	"bgltools/runtime/lang/reading"
)

// This file says what to do where code is written as another tool or language would have it.

const takePorts = "a script gets its ports as one argument, as in ({text}) => ..."

// adviceOnGlobals is for the names that a script lacks.
var adviceOnGlobals = map[string]string{
	"fetch":          `a script has no network; use a "fetch" node, or a module that imports "@fetch"`,
	"XMLHttpRequest": `a script has no network; use a "fetch" node, or a module that imports "@fetch"`,
	"axios":          `a script has no network; use a "fetch" node, or a module that imports "@fetch"`,
	"require":        `there are no packages; put shared code in the board's "modules"`,
	"process":        `read a key with a "secrets" node, and wire it in`,
	"Buffer":         "use btoa, atob or TextEncoder",
	"DOMParser":      `use an "xmlToJson" node`,
	"localStorage":   `use the nodes "storeData" and "retrieveData"`,
	"$json":          takePorts, "$input": takePorts, "$node": takePorts, "msg": takePorts, "input": takePorts, "inputs": takePorts,
	"len": "write value.length", "print": "write console.log", "str": "write String", "int": "write parseInt", "float": "write Number",
	"True": "write true", "False": "write false", "None": "write null",
}

// adviceOnVariables is for those that an expression lacks.
var adviceOnVariables = map[string]string{
	"$json": "a port is read by its name alone", "$input": "a port is read by its name alone", "$node": "wire that node's port in, and read it by its name",
	"$len": "use $count for a list, or $length for a string", "$avg": "use $average", "$unique": "use $distinct", "$toString": "use $string",
	"$env": `read a key with a "secrets" node, and wire it in`, "$parse": "use $eval", "$if": "write a ? b : c", "$concat": `join text with "&"`,
}

// adviceOnName returns what to write for a name that nothing declares, or "".
func (p passage) adviceOnName(fault reading.Fault) string {
	isModule := p.node == nil || p.node.Code().Module != nil
	switch {
	case !isModule && p.node.Code().Expression != nil:
		return adviceOnVariables[fault.Text]
	case isModule && fault.Text == "fetch":
		return `write import fetch from "@fetch", and call it with one object, as in fetch({url})`
	case p.node != nil && p.node.Brought(fault.Text) && p.node.Definition.Ports.Input(fault.Text) == nil:
		return "a port is not a variable; take it from the argument, as in ({" + fault.Text + "}) => ..."
	}
	return adviceOnGlobals[fault.Text]
}

// functionForm shows the function that a bare body of code belongs in.
func (p passage) functionForm() string {
	var ports []string
	for _, u := range p.argumentPorts(p.node) {
		if len(ports) < longestList && p.node.CodeHasWord(u.port) {
			ports = append(ports, u.port)
		}
	}
	return "; a script is a function, as in ({" + plainly(strings.Join(ports, ", ")) + "}) => { ...; return value; }"
}
