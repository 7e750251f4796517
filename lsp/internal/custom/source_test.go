package custom

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// source is what the Go files say of the messages: each method, and each type that one of them uses.
type source struct {
	t        *testing.T
	messages []message
	types    []*declaration
	packages map[string]map[string]*declaration // by folder and name
	folders  map[string]string                  // of this module's packages, by the name that they are imported under
}

type message struct {
	method, doc string
	// sender is "client", "server" or "command".
	sender         string
	params, result *shape // A notification has no result.
}

// declaration is a struct, or a string type with its constants as values.
type declaration struct {
	name, doc string
	spec      ast.Expr
	embeds    []string
	fields    []field
	values    []string
}

type field struct {
	name, doc string
	optional  bool
	shape     *shape
}

// shape is a type as JSON sees it.
type shape struct {
	// kind is "list", "map" or "nullable" with an item, "enum" with values, "ours" or "lsp" with a name, or a key of scalars.
	kind, name string
	item       *shape
	values     []string
}

func readSource(t *testing.T) *source {
	s := &source{t: t, packages: map[string]map[string]*declaration{}, folders: map[string]string{}}
	for _, constant := range s.readPackage(".") {
		s.addMessage(constant)
	}
	return s
}

// readPackage notes the types of a folder, and returns its string constants that have no type.
func (s *source) readPackage(folder string) (untyped []*ast.ValueSpec) {
	declared, values := map[string]*declaration{}, map[string][]string{}
	s.packages[folder] = declared
	for _, group := range s.parse(folder) {
		for _, spec := range group.Specs {
			switch spec := spec.(type) {
			case *ast.ImportSpec:
				if inModule, ok := strings.CutPrefix(unquote(spec.Path), "bgltools/"); ok {
					s.folders[path.Base(inModule)] = "../../../" + inModule
				}
			case *ast.TypeSpec:
				declared[spec.Name.Name] = &declaration{name: spec.Name.Name, doc: oneLine(group.Doc, spec.Doc), spec: spec.Type}
			case *ast.ValueSpec:
				if group.Tok != token.CONST || len(spec.Values) != 1 || unquote(spec.Values[0]) == "" {
					continue
				}
				if named, ok := spec.Type.(*ast.Ident); ok {
					values[named.Name] = append(values[named.Name], unquote(spec.Values[0]))
					continue
				}
				if !group.Lparen.IsValid() {
					spec.Doc = group.Doc
				}
				untyped = append(untyped, spec)
			}
		}
	}
	for name, d := range declared {
		d.values = values[name]
	}
	return untyped
}

func (s *source) parse(folder string) (groups []*ast.GenDecl) {
	names, _ := filepath.Glob(filepath.Join(folder, "*.go"))
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return strings.HasSuffix(name, "_test.go") }) {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ParseComments)
		if err != nil {
			s.t.Fatal(err)
		}
		for _, decl := range file.Decls {
			if group, ok := decl.(*ast.GenDecl); ok {
				groups = append(groups, group)
			}
		}
	}
	return groups
}

func (s *source) addMessage(constant *ast.ValueSpec) {
	name := constant.Names[0].Name
	if !strings.HasPrefix(name, "Method") && !strings.HasPrefix(name, "Command") {
		return
	}
	var directive string
	if constant.Doc != nil {
		directive = constant.Doc.List[len(constant.Doc.List)-1].Text
	}
	sender, signature, _ := strings.Cut(strings.TrimPrefix(directive, "//bgl:"), " ")
	if !slices.Contains([]string{"client", "server", "command"}, sender) {
		s.t.Fatalf("the comment of %s must end with //bgl:client, //bgl:server or //bgl:command, and PARAMS [=> RESULT]", name)
	}
	m := message{method: unquote(constant.Values[0]), doc: strings.TrimPrefix(oneLine(constant.Doc), name+" "), sender: sender}
	params, result, isRequest := strings.Cut(signature, "=>")
	if m.params = s.parseShape(params); isRequest {
		m.result = s.parseShape(result)
	}
	s.messages = append(s.messages, m)
}

func (s *source) parseShape(text string) *shape {
	expr, err := parser.ParseExpr(text)
	if err != nil {
		s.t.Fatalf("%q is not a type: %v", text, err)
	}
	return s.shapeOf(".", expr)
}

func (s *source) shapeOf(folder string, expr ast.Expr) *shape {
	switch expr := expr.(type) {
	case *ast.ArrayType:
		return &shape{kind: "list", item: s.shapeOf(folder, expr.Elt)}
	case *ast.MapType:
		return &shape{kind: "map", item: s.shapeOf(folder, expr.Value)}
	case *ast.StarExpr:
		return &shape{kind: "nullable", item: s.shapeOf(folder, expr.X)}
	case *ast.Ident:
		if _, ok := scalars[expr.Name]; ok {
			return &shape{kind: expr.Name}
		}
		return s.use(folder, expr.Name)
	case *ast.SelectorExpr:
		from, name := expr.X.(*ast.Ident).Name, expr.Sel.Name
		if _, ok := scalars[from+"."+name]; ok {
			return &shape{kind: from + "." + name}
		} else if from == "protocol" {
			return &shape{kind: "lsp", name: name}
		} else if from == "uri" {
			return &shape{kind: "lsp", name: "DocumentUri"}
		}
		return s.use(s.folders[from], name)
	}
	s.t.Fatalf("a message cannot hold a %T", expr)
	return nil
}

// use adds a type to those that are generated, and then the types of its fields.
func (s *source) use(folder, name string) *shape {
	if s.packages[folder] == nil {
		s.readPackage(folder)
	}
	d := s.packages[folder][name]
	if d == nil {
		s.t.Fatalf("a message uses %s, which is not declared in %q", name, folder)
	}
	members, isStruct := d.spec.(*ast.StructType)
	if !isStruct && d.values == nil {
		return s.shapeOf(folder, d.spec)
	}
	if !slices.Contains(s.types, d) {
		if s.types = append(s.types, d); isStruct {
			for _, member := range members.Fields.List {
				s.addField(folder, d, member)
			}
		}
	}
	return &shape{kind: "ours", name: name}
}

func (s *source) addField(folder string, d *declaration, member *ast.Field) {
	if member.Names == nil {
		d.embeds = append(d.embeds, s.shapeOf(folder, member.Type).name)
		return
	}
	if !member.Names[0].IsExported() {
		return
	}
	if member.Tag == nil {
		s.t.Fatalf("%s.%s needs a json tag", d.name, member.Names[0])
	}
	tag := reflect.StructTag(unquote(member.Tag))
	name, options, _ := strings.Cut(tag.Get("json"), ",")
	if name == "-" {
		return
	}
	f := field{name: name, doc: oneLine(member.Doc, member.Comment), optional: strings.Contains(options, "omit"), shape: s.shapeOf(folder, member.Type)}
	if values := strings.Fields(tag.Get("enum")); len(values) > 0 {
		f.shape = &shape{kind: "enum", values: values}
	} else if f.optional && f.shape.kind == "nullable" {
		f.shape = f.shape.item
	}
	d.fields = append(d.fields, f)
}

// unquote returns the value of a string literal, and "" for any other expression.
func unquote(expr ast.Expr) (text string) {
	if literal, ok := expr.(*ast.BasicLit); ok {
		text, _ = strconv.Unquote(literal.Value)
	}
	return text
}

func oneLine(comments ...*ast.CommentGroup) string {
	var words []string
	for _, comment := range comments {
		words = append(words, strings.Fields(comment.Text())...)
	}
	return strings.Join(words, " ")
}
