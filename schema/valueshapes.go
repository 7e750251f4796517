package schema

import (
	_ "embed"
	"sync"

	"bgltools/schema/jsontree"
)

//go:embed values.schema.json
var valuesSchemaText string

var valuesSchema = sync.OnceValue(func() *schemaFile { return newSchemaFile(valuesSchemaText) })

// BoardShape returns the shape of a board.
func BoardShape() *Shape { return bglSchema().definition("board") }

// PortsShape returns the shape of a JSON Schema that declares ports.
func PortsShape() *Shape { return valuesSchema().definition("ports") }

// CapabilityShape returns the shape of an object whose "kind" is "board".
func CapabilityShape() *Shape { return valuesSchema().definition("capability") }

// ConfigShape returns the shape of a bgl.config.json.
func ConfigShape() *Shape { return configSchema().shapes[configSchema().root] }

// Within returns the shape of the last node of path, whose first is a child of a value of this shape.
func (s *Shape) Within(path []*jsontree.Node) *Shape {
	for _, node := range path {
		s = s.of(node)
	}
	return s
}
