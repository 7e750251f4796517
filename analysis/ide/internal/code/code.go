// Package code reads the scripts, expressions and templates in a board's strings for the editor, half-typed ones too.
// Its spans count bytes of the text as a string's document shows it.
package code

import (
	"iter"
	"slices"

	"bgltools/analysis/ide/embedded"
	"bgltools/analysis/ide/internal/cursor"
	"bgltools/analysis/sema"
	"bgltools/runtime/component"
	"bgltools/runtime/lang/javascript"
	"bgltools/runtime/lang/jsonata"
	"bgltools/runtime/lang/reading"
	"bgltools/runtime/lang/template"
	"bgltools/runtime/lang/uritemplate"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/shape"
)

// String is a string that holds code or a template.
type String struct {
	*embedded.Mapping
	// Language is JavaScript, JSONata, Template or URITemplate.
	Language component.Content
	// Runners are the nodes of the file that run it. Only a module can have several, or none.
	Runners []Runner

	isModule bool
}

// Runner is a node with its graph.
type Runner struct {
	Graph *sema.Graph
	*sema.Node
}

// At returns the code between whose quotes an offset is, or nil.
func At(place *cursor.Place, offset int) *String {
	if span := place.Value.Span(); place.Role != cursor.Code || place.Value.Broken || offset <= span.Start || offset >= span.End {
		return nil
	}
	if place.Node == nil {
		return module(place.Doc, place.Value, moduleRunners(place.Graph.Resolver(), place.Doc))
	}
	return configured(Runner{place.Graph, place.Node}, place.Value)
}

// In yields the code of a file that meets a span, in no order.
func In(resolver *sema.Resolver, doc *schema.Document, within jsontree.Span) iter.Seq[*String] {
	isWanted := func(v *jsontree.Node) bool {
		return v.Is(jsontree.String) && !v.Broken && v.Span().Start < within.End && within.Start < v.Span().End
	}
	return func(yield func(*String) bool) {
		runners := moduleRunners(resolver, doc)
		for _, source := range doc.Graphs {
			for _, member := range source.Source.Get("modules").Members() {
				for _, text := range [...]*jsontree.Node{member.Get("code"), member.Find("/metadata/source/code")} {
					if isWanted(text) && !yield(module(doc, text, runners)) {
						return
					}
				}
			}
			for i := range source.Nodes {
				runner := Runner{resolver.Graph(source), resolver.Graph(source).Node(i)}
				for member := range runner.Config.EachMember() {
					if isWanted(member) && cursor.IsCode(runner.Holds(member.Key)) && !yield(configured(runner, member)) {
						return
					}
				}
			}
		}
	}
}

// Of returns the code that a node runs, or nil if it runs none or its string has a syntax error.
func Of(g *sema.Graph, node *sema.Node) *String {
	switch run := node.Code(); {
	case run == nil || run.Text.Broken:
		return nil
	case run.Module != nil:
		return module(g.Doc, run.Text, map[*jsontree.Node][]Runner{run.Text: {{g, node}}})
	default:
		return configured(Runner{g, node}, run.Text)
	}
}

func configured(runner Runner, text *jsontree.Node) *String {
	return &String{Mapping: embedded.Map(runner.Graph.Doc.Text, text), Language: runner.Holds(text.Key), Runners: []Runner{runner}}
}

func module(doc *schema.Document, text *jsontree.Node, runners map[*jsontree.Node][]Runner) *String {
	return &String{Mapping: embedded.Map(doc.Text, text), Language: component.JavaScript, Runners: runners[text], isModule: true}
}

// moduleRunners lists the nodes of a file that run a module, by the module's code.
func moduleRunners(resolver *sema.Resolver, doc *schema.Document) map[*jsontree.Node][]Runner {
	runners := map[*jsontree.Node][]Runner{}
	for _, source := range doc.Graphs {
		g := resolver.Graph(source)
		for i := range g.Nodes {
			if run := g.Node(i).Code(); run != nil && run.Module != nil {
				runners[run.Text] = append(runners[run.Text], Runner{g, g.Node(i)})
			}
		}
	}
	return runners
}

// InFile converts a span of Text to one of the board.
func (s *String) InFile(span jsontree.Span) jsontree.Span {
	return jsontree.Span{Start: s.InBoard(span.Start), End: s.InBoard(span.End)}
}

// IsTemplate reports whether the string is text with placeholders.
func (s *String) IsTemplate() bool {
	return s.Language == component.Template || s.Language == component.URITemplate
}

// TakesPorts reports whether the names that are read from the argument are ports of the Runners.
func (s *String) TakesPorts() bool {
	return len(s.Runners) > 0 && !slices.ContainsFunc(s.Runners, func(r Runner) bool { return r.Code() != nil && !r.Code().TakesPorts() })
}

// Argument returns the shape of what the code is called with, by any of its runners.
func (s *String) Argument() *shape.Shape {
	argument := shape.Never
	for _, runner := range s.Runners {
		if runner.Code() == nil {
			return nil
		}
		argument = shape.Join(argument, runner.Code().Argument())
	}
	if argument == shape.Never {
		return nil
	}
	return argument
}

// answers returns the recorded answers of the capabilities of a module's first runner, or nil.
func (s *String) answers() *shape.Shape {
	if len(s.Runners) == 0 || s.Runners[0].Code() == nil {
		return nil
	}
	return s.Runners[0].Code().Answers()
}

// Function returns the name by which a script is called, or "".
func (s *String) Function() string {
	if len(s.Runners) == 0 || s.Runners[0].Intended().Code == nil {
		return ""
	}
	return s.Runners[0].Intended().Code.Function
}

// Reading returns the names in the code. Of half-typed code it has those that can be told. A template's are its placeholders.
func (s *String) Reading() *reading.Reading {
	if s.IsTemplate() {
		found := &reading.Reading{}
		for placeholder := range Placeholders(s.Language, s.Text) {
			found.Names = append(found.Names, reading.Name{Word: reading.Word{Text: placeholder.Name, Span: placeholder.Span}, Role: reading.Argument})
		}
		return found
	}
	for text := range mendings(s.Language, s.Text) {
		if found := s.inspect(text); found != nil {
			return found
		}
	}
	return reading.Unknown()
}

// inspect returns nil for a text that does not parse.
func (s *String) inspect(text string) *reading.Reading {
	if s.Language == component.JSONata {
		expression, err := jsonata.Parse(text)
		if err != nil {
			return nil
		}
		return expression.Inspect(s.Argument())
	}
	parse := javascript.Script
	if s.isModule {
		parse = javascript.Module
	}
	if program := parse(text); program.Parsed() {
		return program.InspectAnswered(s.Function(), s.Argument(), s.answers())
	}
	return nil
}

// Returns reports whether a name is a key of the code's value that is an output of a runner.
func (s *String) Returns(found *reading.Reading, name *reading.Name) bool {
	spreads := func(r Runner) bool { return r.Code() != nil && r.Code().Use.Spread }
	return name.Role != reading.Argument && slices.ContainsFunc(s.Runners, spreads) && slices.ContainsFunc(found.Branches, func(branch reading.Branch) bool {
		return slices.ContainsFunc(branch.Keys, func(key reading.Key) bool { return key.Span == name.Span })
	})
}

// Placeholders yields those of a template in either language.
func Placeholders(language component.Content, text string) iter.Seq[template.Placeholder] {
	if language == component.URITemplate {
		return uritemplate.Variables(text)
	}
	return template.Placeholders(text)
}
