package standard

import (
	"reflect"
	"slices"
	"testing"

	"bgltools/runtime/component"
	"bgltools/runtime/component/componenttest"
	"bgltools/schema/value"
)

// callingSite is a node whose every board has the input "given".
type callingSite struct{ component.Site }

func (callingSite) Board(string) (component.Ports, bool) {
	return component.Ports{Inputs: []component.Port{{Name: "given", Required: true}}}, true
}

func TestRefiningANodeLeavesItsDefinitionAlone(t *testing.T) {
	declaring := value.ObjectOf("properties", value.ObjectOf("a", value.ObjectOf("type", "string")), "required", []value.Value{"a"})
	for _, definition := range Registry().All() {
		inputs, outputs := slices.Clone(definition.Ports.Inputs), slices.Clone(definition.Ports.Outputs)
		for _, port := range inputs {
			for _, configured := range []value.Value{declaring, "{{a}} {b} {{template}}", []value.Value{"a"}, true} {
				definition.PortsAt(callingSite{componenttest.Site(value.JSON(value.ObjectOf(port.Name, configured)))})
			}
		}
		if !reflect.DeepEqual(inputs, definition.Ports.Inputs) || !reflect.DeepEqual(outputs, definition.Ports.Outputs) {
			t.Errorf("%s has changed its own ports", definition.Name)
		}
	}
}
