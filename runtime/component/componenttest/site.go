// Package componenttest helps to test definitions without a board.
package componenttest

import (
	"slices"
	"strings"

	"bgltools/runtime/component"
	"bgltools/schema/jsontree"
)

// Site returns a node with a configuration, written as JSON, and wires into the named ports. "*" is a wire of that kind.
func Site(configuration string, wired ...string) component.Site {
	root, _ := jsontree.Parse(configuration)
	return site{root, wired}
}

type site struct {
	configuration *jsontree.Node
	wired         []string
}

func (s site) Configured(port string) *jsontree.Node { return s.configuration.Get(port) }
func (site) Incoming(string) *jsontree.Node          { return nil }
func (site) Board(string) (component.Ports, bool)    { return component.Ports{}, false }

func (s site) Wired(port string) bool {
	return slices.Contains(s.wired, port) || slices.Contains(s.wired, "*")
}

// Names lists ports between spaces, with "!" after a required one and "..." at the end if there may be others.
func Names(ports []component.Port, open bool) string {
	var names []string
	for _, port := range ports {
		if port.Required {
			port.Name += "!"
		}
		names = append(names, port.Name)
	}
	if open {
		names = append(names, "...")
	}
	return strings.Join(names, " ")
}
