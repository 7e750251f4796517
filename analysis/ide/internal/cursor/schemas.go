package cursor

import (
	"path/filepath"

	"bgltools/analysis/sema"
	"bgltools/runtime/component"
	"bgltools/runtime/loader"
	"bgltools/schema"
	"bgltools/schema/jsontree"
)

// InConfigFile reports whether the file is a bgl.config.json, and no board.
func (p *Place) InConfigFile() bool { return filepath.Base(p.Doc.Location) == loader.ConfigName }

// InTestFile reports whether the file holds board tests, and is no board.
func (p *Place) InTestFile() bool { return schema.HasTestName(p.Doc.Location) }

// NamesTestedNode reports whether the cursor is on a key of a test file that names a node.
func (p *Place) NamesTestedNode() bool {
	return p.OnKey && (Leads(p.Path[1:], "cases", AnyItem, "mocks", AnyKey) || Leads(p.Path[1:], "cases", AnyItem, "expect", "visits", AnyKey))
}

// Schema returns what our schemas say of Value, or nil.
func (p *Place) Schema() *schema.Subschema { return p.schemaAbove(0) }

// ParentSchema returns what they say of the object or array that holds Value, or nil.
func (p *Place) ParentSchema() *schema.Subschema { return p.schemaAbove(1) }

func (p *Place) schemaAbove(levels int) *schema.Subschema {
	path := p.Path[:len(p.Path)-levels]
	switch {
	case len(path) == 0:
		return nil
	case p.InConfigFile():
		return schema.ConfigSchema().Within(path[1:])
	case p.InTestFile():
		return schema.TestsSchema().Within(path[1:])
	case len(p.Configured) <= levels:
		return p.Doc.SchemaAt(path)
	}
	configured := p.Configured[:len(p.Configured)-levels]
	if p.Holds == component.PortSchema {
		return schema.PortsSchema().Within(configured[1:])
	}
	for i := len(configured) - 1; i >= 0; i-- {
		switch object := configured[i]; {
		case p.takesBoard(i) && (object.Get("nodes") != nil || object.Get("edges") != nil || i > 0 && configured[i-1].Kind == jsontree.Object):
			return schema.BoardSchema().Within(configured[i+1:])
		case p.takesBoard(i) && object.Kind == jsontree.Object, sema.IsCapability(object):
			return schema.CapabilitySchema().Within(configured[i+1:])
		}
	}
	return nil
}

// HalfBoard returns the object around the cursor that stands where a board
// goes, but is not yet a graph, since it has only one of a board's two lists.
func (p *Place) HalfBoard() *jsontree.Node {
	for i, object := range p.Configured {
		if p.takesBoard(i) && (object.Get("nodes") == nil) != (object.Get("edges") == nil) {
			return object
		}
	}
	return nil
}

// takesBoard reports whether a board may be written at that index of Configured.
func (p *Place) takesBoard(index int) bool {
	if index > 0 && p.Configured[index].Key == "board" && sema.IsCapability(p.Configured[index-1]) {
		return true
	}
	if index == 1 && p.Configured[0].Kind == jsontree.Array {
		return p.Holds == component.BoardReference || p.Holds == component.BoardList
	}
	return index == 0 && p.Holds == component.BoardReference
}

// NamesRule reports whether the cursor is where a bgl.config.json takes the name of a rule.
func (p *Place) NamesRule() bool {
	if p.OnKey {
		return Leads(p.Path[1:], "rules", AnyKey)
	}
	return Leads(p.Path[1:], "ignore", AnyItem, "rule")
}
