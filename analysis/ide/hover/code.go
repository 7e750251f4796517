package hover

import (
	_ "embed"
	"slices"
	"strings"

	"bgltools/analysis/ide/internal/code"
	"bgltools/analysis/ide/markup"
	"bgltools/runtime/component"
	"bgltools/runtime/lang/reading"
	"bgltools/schema/jsontree"
	"bgltools/schema/shape"
)

// jsonata.txt has a line for each function: its signature, a space, and what it gives.
//
//go:embed jsonata.txt
var jsonataFunctions string

func jsonataFunction(name string) (signature, doc string) {
	for line := range strings.Lines(jsonataFunctions) {
		if signature, doc, _ = strings.Cut(line, ") "); strings.HasPrefix(signature, name+"(") {
			return signature + ")", doc
		}
	}
	return "", ""
}

// Signature returns how one of JSONata's functions is called.
func Signature(name string) string {
	signature, _ := jsonataFunction(name)
	return signature
}

// Function describes one of JSONata's functions. The page is empty for any other name.
func Function(name string) (page markup.Page) {
	if signature, doc := jsonataFunction(name); signature != "" {
		page.Code("jsonata", signature)
		page.Paragraph(markup.Text(doc))
	}
	return page
}

// Field describes a member of an object.
func Field(field shape.Field) (page markup.Page) {
	if field.Optional {
		field.Name += "?"
	}
	page.Code(shapeLanguage, field.Name+": "+field.Shape.Indented())
	page.Paragraph(markup.Text(field.Doc))
	addOrigin(&page, field.Shape)
	return page
}

const shapeLanguage = "typescript"

// inCode describes the name at an offset of the board. The page is empty if nothing is known of it.
func inCode(s *code.String, offset int) (page markup.Page, span jsontree.Span) {
	found := s.Reading()
	name := found.NameAt(s.InText(offset))
	if name == nil {
		return page, span
	}
	field, isListed := name.Owner.Field(name.Text)
	parameters, isFunction := parametersOf(s, name)
	switch {
	case name.Role == reading.Argument && s.TakesPorts():
		page = Input(s.Runners[0].Graph, s.Runners[0].Node, name.Text)
	case s.Returns(found, name):
		page = Output(s.Runners[0].Node, name.Text)
	case name.Role == reading.BuiltIn && s.Language == component.JSONata:
		page = Function(name.Text)
	case name.Role == reading.BuiltIn:
		page = heading(markup.Name(name.Text), markup.Own("a global of the sandbox"))
	case isFunction:
		page = function(s, found, name, parameters)
	case isListed:
		page = Field(field)
	case name.Shape != nil && name.Role != reading.Method:
		page = Field(shape.Field{Name: name.Text, Shape: name.Shape})
	}
	return page, s.InFile(name.Span)
}

// function gives the signature of one that the code declares. What the node's own function takes and gives is known too.
func function(s *code.String, found *reading.Reading, name *reading.Name, parameters string) (page markup.Page) {
	if s.Language == component.JSONata {
		page.Code("jsonata", name.Text+parameters)
		return page
	}
	page.Code(shapeLanguage, "function "+name.Text+parameters)
	if len(s.Runners) > 0 && s.Runners[0].Code() != nil && s.Runners[0].Code().Program.Calls(s.Function(), name.Text) {
		page.Paragraph(named(s.Runners[0].Node.Node), markup.Own(" calls it with:"))
		page.Code(shapeLanguage, s.Argument().Indented())
		page.Paragraph(markup.Own("It gives:"))
		page.Code(shapeLanguage, found.Result.Indented())
		addOrigin(&page, s.Argument())
	}
	return page
}

// parametersOf returns the list of parameters, as it is written, if a name is declared as a function.
func parametersOf(s *code.String, name *reading.Name) (string, bool) {
	if name.Declaration.End == 0 {
		return "", false
	}
	tokens := code.Scan(s.Language, s.Text)
	declared := slices.IndexFunc(tokens, func(t code.Token) bool { return t.Span == name.Declaration })
	if declared < 0 {
		return "", false
	}
	hasKeyword := declared > 0 && tokens[declared-1].Text == "function"
	for tokens = tokens[declared+1:]; len(tokens) > 0 && slices.Contains([]string{":", "=", "async", "function", "λ"}, tokens[0].Text); tokens = tokens[1:] {
		hasKeyword = hasKeyword || tokens[0].Text == "function" || tokens[0].Text == "λ"
	}
	depth := 0
	for _, t := range tokens {
		switch t.Text {
		case "(":
			depth++
		case ")":
			depth--
		}
		if depth > 0 {
			continue
		}
		list := strings.Join(strings.Fields(s.Text[tokens[0].Span.Start:t.Span.End]), " ")
		if t.Class == code.Word {
			list = "(" + list + ")"
		}
		return list, hasKeyword || strings.HasPrefix(strings.TrimSpace(s.Text[t.Span.End:]), "=>")
	}
	return "", false
}
