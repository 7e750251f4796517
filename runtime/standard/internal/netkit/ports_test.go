package netkit

import (
	"strings"
	"testing"

	"bgltools/runtime/component"
	"bgltools/schema/jsontree"
)

// Behaviour is tested on whole runs, in runtime/session/networktest.

type site struct {
	component.Site
	configuration *jsontree.Node
	wired         string
}

func (s site) Configured(port string) *jsontree.Node { return s.configuration.Get(port) }
func (s site) Wired(port string) bool                { return port == s.wired }

func TestOutputsFollowTheConfiguration(t *testing.T) {
	const reply = "response status statusText contentType responseHeaders"
	for _, c := range []struct {
		definition                 *component.Definition
		configuration, wired, want string
	}{
		{fetchDefinition(), `{}`, "", reply},
		{fetchDefinition(), `{"stream": false}`, "", reply},
		{fetchDefinition(), `{"stream": true}`, "", "stream"},
		{fetchDefinition(), `{"stream": true}`, "stream", reply + " stream"},
		{secretsDefinition(), `{"keys": ["B", "A", "B"]}`, "", "B A"},
		{secretsDefinition(), `{"keys": ["A"]}`, "keys", "any"},
	} {
		configuration, _ := jsontree.Parse(c.configuration)
		ports := c.definition.PortsAt(site{configuration: configuration, wired: c.wired})
		var names []string
		for _, port := range ports.Outputs {
			names = append(names, port.Name)
		}
		if ports.OtherOutputs == component.AnyOthers {
			names = append(names, "any")
		}
		if got := strings.Join(names, " "); got != c.want {
			t.Errorf("%s with %s and %q wired gives %q, want %q", c.definition.Name, c.configuration, c.wired, got, c.want)
		}
	}
}
