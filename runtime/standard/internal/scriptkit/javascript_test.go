package scriptkit_test

import (
	"slices"
	"strings"
	"testing"

	"bgltools/runtime/component"
	"bgltools/runtime/standard"
	"bgltools/schema/jsontree"
)

func TestRunJavascript(t *testing.T) {
	script := func(configuration, want string) scenario {
		return scenario{board: nodeBoard("runJavascript", configuration), want: want}
	}
	check(t, map[string]scenario{
		"own ports are withheld": script(`{"code": "a => a", "name": "f", "raw": false, "schema": {}, "inputSchema": {}, "outputSchema": {}, "k": 1}`,
			`out {"result":{"k":1,"n":3}}`),
		"name":       script(`{"code": "function a() { return 1 } function b() { return 2 }", "name": "b"}`, `out {"result":2}`),
		"raw":        script(`{"code": "({n}) => ({constructor: n, gone: null})", "raw": true}`, `out {"constructor":3}`),
		"raw null":   script(`{"code": "() => null", "raw": true}`, `out {}`),
		"raw array":  script(`{"code": "() => [1]", "raw": true}`, `failed {"message":"…must return an object…array"}`),
		"raw string": script(`{"code": "() => 'ab'", "raw": true}`, `failed {"message":"…must return an object…string"}`),
		"raw $error": script(`{"code": "() => ({$error: 'no'})", "raw": true}`, `failed {"message":"no"}`),
		"throw":      script(`{"code": "() => {\n throw new TypeError('no') }"}`, `failed {"message":"no","line":2}`),
		"no code":    script(`{"code": " "}`, `failed {"message":"it was given no code…"}`),
		"log":        script(`{"code": "({n}) => (console.warn('n is', n), n)"}`, "n warn: n is 3\n"+`out {"result":3}`),
	})
}

// site is a node with this configuration, and wires into these ports.
type site struct {
	configuration *jsontree.Node
	wired         []string
}

func (s site) Configured(port string) *jsontree.Node { return s.configuration.Get(port) }
func (s site) Wired(port string) bool                { return slices.Contains(s.wired, port) }
func (site) Incoming(string) *jsontree.Node          { return nil }
func (site) Board(string) (component.Ports, bool)    { return component.Ports{}, false }

func TestPorts(t *testing.T) {
	const declared = `{"properties": {"result": {"type": "number"}, "code": {"type": "string"}}}`
	list := func(ports []component.Port) string {
		var names []string
		for _, port := range ports {
			names = append(names, port.Name+":"+port.Type.String())
		}
		return strings.Join(names, " ")
	}
	for _, c := range []struct {
		nodeType, configuration, wired string
		extraInputs, outputs           string
		others                         component.OtherOutputs
	}{
		{"runJavascript", `{}`, "", "", "result:any", component.NoOthers},
		{"runJavascript", `{"raw": false, "schema": ` + declared + `}`, "", "", "result:number", component.NoOthers},
		{"runJavascript", `{"inputSchema": ` + declared + `}`, "", "result:number", "result:any", component.NoOthers},
		{"runJavascript", `{"raw": true}`, "", "", "", component.AnyOthers},
		{"runJavascript", `{"raw": true, "outputSchema": ` + declared + `}`, "", "", "result:number code:string", component.UndeclaredOthers},
		{"runJavascript", `{"raw": true, "schema": ` + declared + `}`, "outputSchema", "", "", component.AnyOthers},
		{"runJavascript", `{"raw": false}`, "raw", "", "result:any", component.AnyOthers},
		{"runModule", `{"$inputSchema": ` + declared + `}`, "", "result:number code:string", "", component.AnyOthers},
		{"runModule", `{"$outputSchema": ` + declared + `}`, "", "", "result:number code:string", component.AnyOthers},
	} {
		configuration, _ := jsontree.Parse(c.configuration)
		definition := standard.Registry().Lookup(c.nodeType)
		ports := definition.PortsAt(site{configuration, []string{c.wired}})
		extraInputs, outputs := list(ports.Inputs[len(definition.Ports.Inputs):]), list(ports.Outputs)
		if extraInputs != c.extraInputs || outputs != c.outputs || ports.OtherOutputs != c.others {
			t.Errorf("%+v: got %q, %q, %v", c, extraInputs, outputs, ports.OtherOutputs)
		}
	}
}
