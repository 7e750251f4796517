package schema

import (
	_ "embed"
	"sync"

	"bgltools/schema/jsontree"
)

var (
	//go:embed bgl.schema.json
	bglSchemaText string
	//go:embed config.schema.json
	configSchemaText string
	//go:embed tests.schema.json
	testsSchemaText string
	//go:embed values.schema.json
	valuesSchemaText string
)

var (
	bglSchema    = sync.OnceValue(func() *schemaFile { return newSchemaFile(bglSchemaText) })
	configSchema = sync.OnceValue(func() *schemaFile { return newSchemaFile(configSchemaText) })
	testsSchema  = sync.OnceValue(func() *schemaFile { return newSchemaFile(testsSchemaText) })
	valuesSchema = sync.OnceValue(func() *schemaFile { return newSchemaFile(valuesSchemaText) })
)

// TestsSchema returns the subschema of a test file.
func TestsSchema() *Subschema { return testsSchema().definition("tests") }

// BoardSchema returns the subschema of a board.
func BoardSchema() *Subschema { return bglSchema().definition("board") }

// PortsSchema returns the subschema of a JSON Schema that declares ports.
func PortsSchema() *Subschema { return valuesSchema().definition("ports") }

// CapabilitySchema returns the subschema of an object whose "kind" is "board".
func CapabilitySchema() *Subschema { return valuesSchema().definition("capability") }

// ConfigSchema returns the subschema of a bgl.config.json.
func ConfigSchema() *Subschema { return configSchema().subschemas[configSchema().root] }

// Within returns the subschema of the last node of path, whose first is a child of a value of this subschema.
func (s *Subschema) Within(path []*jsontree.Node) *Subschema {
	for _, node := range path {
		s = s.of(node)
	}
	return s
}
