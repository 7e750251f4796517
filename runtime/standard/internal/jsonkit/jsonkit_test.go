package jsonkit

import (
	"errors"
	"strings"
	"testing"

	"bgltools/runtime/component"
	"bgltools/runtime/component/componenttest"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

func decode(t *testing.T, text string) value.Value {
	t.Helper()
	v, err := jsontree.Decode(text)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return v
}

// outcome returns the results as JSON, or else the message, after the failure's type if it has one.
func outcome(t *testing.T, definition *component.Definition, inputs *value.Object) string {
	results, err := definition.Run(t.Context(), nil, inputs)
	if failure, ok := errors.AsType[*component.Failure](err); ok {
		return failure.Value.(*value.Object).Text("type") + ": " + failure.Message
	} else if err != nil {
		return err.Error()
	}
	return value.JSON(results)
}

func checkOutcomes(t *testing.T, definition *component.Definition, wantByInputs map[string]string) {
	t.Helper()
	for inputs, want := range wantByInputs {
		if got := outcome(t, definition, decode(t, inputs).(*value.Object)); got != want {
			t.Errorf("%s\n got %s\nwant %s", inputs, got, want)
		}
	}
}

func TestQuery(t *testing.T) {
	checkOutcomes(t, query(), map[string]string{
		`{"z": 1, "expression": "$", "raw": false, "json": null, "a": 2}`: `{"result":{"z":1,"a":2}}`,
		`{"expression": "$", "json": 0, "a": 2}`:                          `{"result":0}`,
		`{"expression": "b", "a": 2}`:                                     `{}`,
		`{"expression": "{'y': a, 'x': a + 1}", "raw": true, "a": 2}`:     `{"y":2,"x":3}`,
		`{"expression": "[a]", "raw": true, "a": 2}`:                      `with "raw" the result must be an object, but its type is array`,
		`{"expression": "b", "raw": true}`:                                `with "raw" the result must be an object, but nothing matches`,
		`{"expression": ""}`:                                              `the port "expression" is empty`,
		`{"expression": "(\r\n'é' & ]"}`:                                  `line 2, column 7 of the expression: expected a value, but found "]"`,
		`{"expression": "a + 1", "a": "x"}`:                               `line 1, column 3 of the expression: the left side of "+" must be a number, not a string`,
		`{"expression": "$error('No room')"}`:                             `No room`,
	})
}

func TestQueryPorts(t *testing.T) {
	const inputs = "expression! json raw"
	for _, c := range []struct{ configuration, wired, inputs, outputs string }{
		{`{}`, "a", inputs + " ...", "result"},
		{`{"json": null}`, "a", inputs + " ...", "result"},
		{`{"json": {}, "raw": true}`, "a", inputs, "..."},
		{`{"raw": false}`, "json", inputs, "result"},
		{`{}`, "*", inputs + " ...", "result ..."},
	} {
		ports := query().PortsAt(componenttest.Site(c.configuration, c.wired))
		in, out := componenttest.Names(ports.Inputs, ports.OpenInputs != ""), componenttest.Names(ports.Outputs, ports.OtherOutputs != component.NoOthers)
		if in != c.inputs || out != c.outputs {
			t.Errorf("%s with %s wired: got %q and %q", c.configuration, c.wired, in, out)
		}
	}
}

func TestXML(t *testing.T) {
	for text, want := range map[string]string{
		"\uFEFF<?xml version='1.0' encoding='ISO-8859-1'?>\n<!DOCTYPE r>\n<r>é</r>\n": `{"r":{"$t":["é"]}}`,
		"<r k='attribute'><k/>a<!-- -->&lt;<![CDATA[&]]><?pi?>b\r\n<x:k/></r>":        `{"r":{"k":"attribute","$t":["a<&","b\n"],"$c":[""],"x$k":[{}]}}`,
		"<r a='1\r\n\t2&#10;3' x:b=''/>":                                              `{"r":{"a":"1  2\n3","x:b":""}}`,
		"<r>\n<a></r>":                                                                "line 2 of the XML: <a> is closed by </r>",
		"<r>":                                                                         "<r> is not closed",
		"</r>":                                                                        "</r> closes nothing",
		"<r/><r/>":                                                                    "a second root",
		"<r/>text":                                                                    "text outside the root",
		" ":                                                                           "no element",
		"<r a='1' a='2'/>":                                                            "the attribute a twice",
		"<!DOCTYPE r [<!ENTITY e 'x'>]><r>&e;</r>": "invalid character entity &e;",
		strings.Repeat("<r>", 1e5):                 "limit of 498 levels",
	} {
		if got := outcome(t, xmlToJSON(), value.ObjectOf("xml", text)); !strings.Contains(got, want) {
			t.Errorf("%.100q\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestSchemish(t *testing.T) {
	checkOutcomes(t, schemish(), map[string]string{
		`{"schema": {"type": "object", "properties": {"z": {"type": "boolean"}, "a": {"type": "array"}}}}`: `{"schemish":{"z":"boolean","a":["Any JSON object"]}}`,
		`{"schema": {"type": "integer", "description": "a quay", "enum": [1, 2]}}`:                         `{"schemish":"integer, a quay (one of: \"1\", \"2\")"}`,
		`{"schema": {"type": "array", "items": {"type": "null"}}}`:                                         `the type "null" cannot be written as schemish`,
		`{}`: `the port "schema" is empty`,
	})
}

func TestObjectToSchema(t *testing.T) {
	const mixed = `"type":"object","properties":{"a":{"type":"array"}}`
	checkOutcomes(t, objectToSchema(), map[string]string{
		`{"object": [true, false]}`:    `{"type":"array","items":{"type":"boolean"},"objectSchema":{"type":"array","items":{"type":"boolean"}}}`,
		`{"object": {"a": [1, null]}}`: `{` + mixed + `,"objectSchema":{` + mixed + `}}`,
		`{"object": 0}`:                `the port "object" is empty`,
	})
}
