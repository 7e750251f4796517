package schema

import (
	"errors"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"bgltools/schema/jsontree"
)

// generalValidator applies a schema with the JSON Schema library. Compiling
// takes longer than checking most boards, so it waits for the first suspect value.
type generalValidator struct {
	text string

	mutex    sync.Mutex
	compiler *jsonschema.Compiler
	compiled map[*Subschema]*jsonschema.Schema
}

const schemaURL = "bgl:///schema.json"

// rejects reports whether the library finds that node itself breaks one of these keywords of its subschema.
func (s *Subschema) rejects(node *jsontree.Node, keywords ...string) bool {
	var failure *jsonschema.ValidationError
	return errors.As(s.file.general.schemaOf(s).Validate(shallow(node)), &failure) && names(failure, keywords)
}

func (g *generalValidator) schemaOf(s *Subschema) *jsonschema.Schema {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if g.compiler == nil {
		g.compiler, g.compiled = jsonschema.NewCompiler(), map[*Subschema]*jsonschema.Schema{}
		if err := g.compiler.AddResource(schemaURL, strings.NewReader(g.text)); err != nil {
			panic(err) // The text is ours, and embedded.
		}
	}
	if g.compiled[s] == nil {
		g.compiled[s] = g.compiler.MustCompile(schemaURL + "#" + s.file.root.Pointer(s.source))
	}
	return g.compiled[s]
}

// shallow returns a value without what is within it, which has subschemas of its own.
func shallow(node *jsontree.Node) any {
	switch node.Kind {
	case jsontree.Object:
		members := make(map[string]any, len(node.Children))
		for _, member := range node.Children {
			members[member.Key] = nil
		}
		return members
	case jsontree.Array:
		return []any{}
	case jsontree.Number:
		return 0 // The library cannot take a number that overflowed, and no sub limits one.
	}
	return node.Value()
}

func names(failure *jsonschema.ValidationError, keywords []string) bool {
	return failure.InstanceLocation == "" && slices.Contains(keywords, path.Base(failure.KeywordLocation)) ||
		slices.ContainsFunc(failure.Causes, func(cause *jsonschema.ValidationError) bool { return names(cause, keywords) })
}
