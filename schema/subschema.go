package schema

import (
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"bgltools/schema/jsontree"
	"bgltools/schema/lists"
)

// Subschema is what one of our JSON Schemas says about one value. It is read from
// the schema's text, so that validation, completion and hover have one source.
// A nil Subschema says nothing.
type Subschema struct {
	// Name is that of the schema's definition, such as "board", "node", "edge" or "tag", if it is one.
	Name        string
	Description string
	// Kinds are the allowed types. With none, any is allowed.
	Kinds []jsontree.Kind
	// Properties are an object's known keys, in the order in which they are usually written.
	Properties []Property
	// Values are the usual or the only values of a scalar.
	Values []jsontree.Node

	closed     bool       // no other keys, and no other values
	elements   *Subschema // of an array's items, or of members with other keys
	requiredIf string     // the key whose absence makes the required ones so
	source     *jsontree.Node
	file       *schemaFile
	compiled   func() *jsonschema.Schema
}

// Property is a known key.
type Property struct {
	Key      string
	Schema   *Subschema
	Required bool
}

// SchemaAt returns the subschema of the last of the nodes in path, which leads down from the document's root.
func (d *Document) SchemaAt(path []*jsontree.Node) *Subschema {
	sub := d.rootSchema()
	for _, node := range path[1:] {
		if sub = sub.of(node); sub == nil && d.isGraph(node) {
			sub = BoardSchema()
		}
	}
	return sub
}

func (d *Document) isGraph(node *jsontree.Node) bool {
	g := d.GraphAt(node.Span().Start)
	return g != nil && g.Source == node
}

func (d *Document) rootSchema() *Subschema {
	if d.IsKit {
		return bglSchema().definition("kit")
	}
	return BoardSchema()
}

// Keys returns the keys of Properties.
func (s *Subschema) Keys() []string {
	return lists.Map(s.Properties, func(property Property) string { return property.Key })
}

// of returns the subschema of a child.
func (s *Subschema) of(child *jsontree.Node) *Subschema {
	if s == nil {
		return nil
	}
	for i := range s.Properties {
		if s.Properties[i].Key == child.Key && child.IsMember() {
			return s.Properties[i].Schema
		}
	}
	return s.elements
}

// schemaFile is one of our JSON Schemas, with all of its subschemas.
type schemaFile struct {
	text       string
	root       *jsontree.Node
	subschemas map[*jsontree.Node]*Subschema

	mutex    sync.Mutex
	compiler *jsonschema.Compiler
}

func newSchemaFile(text string) *schemaFile {
	root, _ := jsontree.Parse(text)
	f := &schemaFile{text: text, root: root, subschemas: map[*jsontree.Node]*Subschema{}}
	f.read(root)
	for definition := range root.Get("definitions").EachMember() {
		f.read(definition).Name = definition.Key
	}
	return f
}

func (f *schemaFile) definition(name string) *Subschema {
	return f.subschemas[f.root.Get("definitions").Get(name)]
}

func (f *schemaFile) read(source *jsontree.Node) *Subschema {
	if reference := source.Get("$ref"); reference != nil {
		source = f.root.Find(strings.TrimPrefix(reference.Text(), "#"))
	}
	if !source.Is(jsontree.Object) || f.subschemas[source] != nil {
		return f.subschemas[source]
	}
	s := &Subschema{Description: source.Get("description").Str(), Kinds: kindsOf(source.Get("type")), source: source, file: f}
	s.compiled = sync.OnceValue(s.compile)
	f.subschemas[source] = s

	required := source.Get("required")
	if otherwise := source.Get("else").Get("required"); otherwise != nil {
		required, s.requiredIf = otherwise, source.Find("/if/required/0").Str()
	}
	for property := range source.Get("properties").EachMember() {
		key := property.Key
		s.Properties = append(s.Properties, Property{key, f.read(property), required.Lists(key)})
	}
	others := source.Get("additionalProperties")
	if s.elements = f.read(others); s.elements == nil {
		s.elements = f.read(source.Get("items"))
	}
	s.Values, s.closed = source.Get("examples").Items(), others.Is(jsontree.Bool)
	if only := source.Get("const"); only != nil {
		s.Values, s.closed = []jsontree.Node{*only}, true
	} else if choices := source.Get("enum"); choices != nil {
		s.Values, s.closed = choices.Items(), true
	}
	return s
}

func (s *Subschema) compile() *jsonschema.Schema {
	const address = "bgl:///schema.json"
	f := s.file
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.compiler == nil {
		f.compiler = jsonschema.NewCompiler()
		_ = f.compiler.AddResource(address, strings.NewReader(f.text)) // MustCompile reports a fault in it.
	}
	return f.compiler.MustCompile(address + "#" + f.root.Pointer(s.source))
}

func kindsOf(declared *jsontree.Node) []jsontree.Kind {
	var kinds []jsontree.Kind
	for kind := jsontree.Null; kind <= jsontree.Object; kind++ {
		if declared.Str() == kind.String() || declared.Lists(kind.String()) {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}
