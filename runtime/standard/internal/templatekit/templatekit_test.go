package templatekit

import (
	"testing"

	"bgltools/runtime/component"
	"bgltools/runtime/component/componenttest"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

func TestFilling(t *testing.T) {
	for _, c := range []struct {
		definition   *component.Definition
		inputs, want string
	}{
		{promptTemplate(), `{"template": "{{a}} {{b}} {{a}}", "a": "$& {{b}} $$", "b": "B"}`, "$& {{b}} $$ B $& {{b}} $$"},
		{promptTemplate(), `{"template": "{{{x-1}}} {{ x-1 }} {{}} {{x-1", "x-1": ""}`, "{} {{ x-1 }} {{}} {{x-1"},
		{promptTemplate(), `{"template": "{{list}} {{constructor}}", "list": [1], "constructor": null}`, "[\n  1\n] null"},
		{promptTemplate(), `{"template": ""}`, ""},
		{promptTemplate(), `{"template": "Dear {{name}}"}`, `the placeholder {{name}} has no value: wire or configure the port "name"`},
		{promptTemplate(), `{"template": 1}`, `the port "template" must be a string, but its type is number`},
		{urlTemplate(), `{"template": "/tides/{day}{?port,unit}", "day": 3, "port": "Å i Lofoten"}`, "/tides/3?port=%C3%85%20i%20Lofoten"},
		{urlTemplate(), `{"day": 3}`, `the port "template" has no value`},
	} {
		inputs, err := jsontree.Decode(c.inputs)
		if err != nil {
			t.Fatal(err)
		}
		results, err := c.definition.Run(t.Context(), nil, inputs.(*value.Object))
		for _, port := range c.definition.Ports.Outputs {
			got := results.Text(port.Name)
			if err != nil {
				got = err.Error()
			}
			if got != c.want {
				t.Errorf("%s of %s: got %q, want %q", port.Name, c.inputs, got, c.want)
			}
		}
	}
}

func TestInputsFollowTheTemplate(t *testing.T) {
	for _, c := range []struct {
		definition                 *component.Definition
		configuration, wired, want string
	}{
		{promptTemplate(), `{"template": "{{b}} {{a}} {{b}} {{template}} {c}"}`, "a", "template! b! a!"},
		{promptTemplate(), `{"template": "{{a}}"}`, "template", "template! ..."},
		{promptTemplate(), `{}`, "a", "template! ..."},
		{urlTemplate(), `{"template": "{+base}{/path*}{?q:9,page}"}`, "q", "template! base path q page"},
	} {
		ports := c.definition.PortsAt(componenttest.Site(c.configuration, c.wired))
		if got := componenttest.Names(ports.Inputs, ports.OpenInputs != ""); got != c.want {
			t.Errorf("%s with %s wired: got %q, want %q", c.configuration, c.wired, got, c.want)
		}
	}
}
