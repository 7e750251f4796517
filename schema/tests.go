package schema

import (
	_ "embed"
	"strings"
	"sync"

	"bgltools/schema/jsontree"
)

// TestSuffix ends the name of a file of board tests.
const TestSuffix = ".bgltest.json"

//go:embed tests.schema.json
var testsSchemaText string

var testsSchema = sync.OnceValue(func() *schemaFile { return newSchemaFile(testsSchemaText) })

// HasTestName reports whether a file holds board tests, which its name alone decides.
func HasTestName(path string) bool { return strings.HasSuffix(path, TestSuffix) }

// TestsSchema returns the subschema of a test file.
func TestsSchema() *Subschema { return testsSchema().definition("tests") }

// ValidateTests holds a test file against its JSON Schema.
func ValidateTests(root *jsontree.Node) []Fault {
	var v validation
	v.check(root, TestsSchema(), nil)
	return v.faults
}
