package complete

import (
	"slices"
	"strings"
	"unicode"

	"bgltools/analysis/edit"
	"bgltools/analysis/ide/hover"
	"bgltools/analysis/ide/internal/code"
	"bgltools/analysis/ide/internal/fuzzy"
	"bgltools/analysis/ide/markup"
	"bgltools/runtime/component"
	"bgltools/runtime/lang/javascript"
	"bgltools/runtime/lang/jsonata"
	"bgltools/runtime/lang/reading"
	"bgltools/runtime/lang/script"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/shape"
	"bgltools/schema/value"
)

// codeRequest is a place within a script, an expression or a template. Its offsets are in the string's Text.
type codeRequest struct {
	*code.String
	cursor int
	// word is the name that is being typed, which may be empty.
	word jsontree.Span
	// isAsked is false if a character opened the list. It then holds only what that character calls for.
	isAsked bool
	// name is what word stands for, where that can be told.
	name *reading.Name
}

func inCode(s *code.String, offset int, trigger string) List {
	r := &codeRequest{String: s, cursor: s.InText(offset), isAsked: trigger == ""}
	var choices []choice
	switch {
	case s.IsTemplate():
		choices = r.placeholders()
	case !r.findWord():
	case s.Language == component.JSONata:
		choices = r.inExpression(trigger)
	default:
		choices = r.inScript()
	}
	choices = usable(slices.DeleteFunc(choices, func(c choice) bool { return !code.IsQuotable(c.name) }), false)
	list := List{Incomplete: len(choices) > maxItems}
	if list.Incomplete {
		choices = fuzzy.Best(choices, func(c *choice) []string { return []string{c.name} }, s.Text[r.word.Start:r.cursor], maxItems)
	}
	for i := range choices {
		list.Items = append(list.Items, r.item(&choices[i]))
	}
	return list
}

// findWord is false within a comment or a literal.
func (r *codeRequest) findWord() bool {
	r.word = jsontree.Span{Start: r.cursor, End: r.cursor}
	for _, t := range code.Scan(r.Language, r.Text) {
		switch isName := t.Class == code.Word && t.Text[0] != '`' || t.Class == code.Keyword; {
		case isName && t.Span.Touches(r.cursor):
			r.word = t.Span
		case t.Class != code.Punctuation && t.Span.Start < r.cursor && r.cursor <= t.Span.End:
			return false
		}
	}
	return true
}

func (r *codeRequest) afterDot() bool {
	before := strings.TrimRightFunc(r.Text[:r.word.Start], unicode.IsSpace)
	return strings.HasSuffix(before, ".") && !strings.HasSuffix(before, "..")
}

func (r *codeRequest) inScript() []choice {
	found, name := r.Typing(r.word)
	switch r.name = name; {
	case name == nil:
		return nil
	case name.Role == reading.Argument:
		return slices.DeleteFunc(r.argumentKeys(), func(c choice) bool {
			return name.Shorthand && slices.ContainsFunc(found.Reads, func(read reading.Read) bool { return read.Shorthand && read.Text == c.name })
		})
	case name.Role == reading.Member || name.Role == reading.Method:
		return r.members()
	case !r.isAsked || name.Declaration.Start == r.word.Start && name.Declaration.End > 0:
		return nil
	}
	var choices []choice
	if r.Returns(found, name) {
		choices = r.wiredOutputs(found)
	}
	for _, other := range found.Names {
		if other.Declaration.End > 0 && other.Text != name.Text && other.Span == other.Declaration {
			choices = append(choices, choice{name: other.Text, detail: shown(other.Shape), kind: Variable})
		}
	}
	return append(choices, named(script.Globals(), Variable, last)...)
}

func (r *codeRequest) members() []choice {
	owner := r.name.Owner
	choices := append(fields(owner), named(javascript.GlobalMembers(r.name.Global), Function, usual)...)
	if owner != nil && owner.May(shape.String|shape.Array) {
		choices = append(choices, choice{name: "length", detail: "number", kind: Key})
	}
	if owner != nil && r.afterDot() {
		choices = append(choices, named(javascript.Methods(owner.Kinds()), Function, unlikely)...)
	}
	return choices
}

func (r *codeRequest) inExpression(trigger string) (choices []choice) {
	if !r.isAsked && trigger != "." && trigger != "$" {
		return nil
	}
	isVariable := strings.HasPrefix(r.Text[r.word.Start:r.word.End], "$")
	if !isVariable {
		if _, r.name = r.Typing(r.word); r.name != nil && r.name.Role == reading.Argument {
			choices = r.argumentKeys()
		} else if r.name != nil {
			choices = fields(r.name.Owner)
		}
	}
	if !isVariable && r.afterDot() {
		return choices
	}
	functions := jsonata.Functions()
	for _, t := range code.Scan(r.Language, r.Text) {
		if t.Class == code.Word && t.Span != r.word && strings.HasPrefix(t.Text, "$") && strings.Trim(t.Text, "$") != "" && !slices.Contains(functions, t.Text) {
			choices = append(choices, choice{name: t.Text, kind: Variable})
		}
	}
	for _, name := range functions {
		choices = append(choices, choice{name: name, detail: hover.Signature(name), kind: Function, rank: unlikely, doc: func() markup.Page { return hover.Function(name) }})
	}
	return choices
}

// argumentKeys returns the ports that the code is given, or the members of the document that it is given in their place.
func (r *codeRequest) argumentKeys() []choice {
	if !r.TakesPorts() {
		return fields(r.Argument())
	}
	return r.ports()
}

// ports returns the inputs that the runners are given or declare, but for their components' own.
func (r *codeRequest) ports() (choices []choice) {
	for _, runner := range r.Runners {
		values := runner.Inputs()
		add := func(name, detail string, rank rank) {
			if runner.Definition == nil || runner.Definition.Ports.Input(name) == nil {
				choices = append(choices, choice{name: name, detail: detail, kind: Port, rank: rank, doc: func() markup.Page { return hover.Input(runner.Graph, runner.Node, name) }})
			}
		}
		for _, name := range append(runner.Supplied(), values.Names()...) {
			add(name, values.Member(name).String(), likely)
		}
		for _, port := range runner.Intended().Inputs {
			if port.Name != r.Text[r.word.Start:r.word.End] || port.Schema != nil {
				add(port.Name, hover.Type(&port)+", not wired", usual)
			}
		}
	}
	return choices
}

// wiredOutputs returns the ports that wires take from the runners, and the code does not give yet.
func (r *codeRequest) wiredOutputs(found *reading.Reading) (choices []choice) {
	for _, runner := range r.Runners {
		for _, index := range runner.Out {
			name := runner.Graph.Edges[index].Out
			if _, isGiven := found.Result.Field(name); !isGiven && name != schema.AllPorts && name != schema.ErrorPort && code.IsPlain(r.Language, name) {
				choices = append(choices, choice{name: name, detail: "a wire takes it", kind: Port, rank: likely})
			}
		}
	}
	return choices
}

func (r *codeRequest) placeholders() []choice {
	isPart := func(c rune) bool { return code.IsPlaceholder(r.Language, "a"+string(c)+"a") }
	r.word = jsontree.Span{Start: len(strings.TrimRightFunc(r.Text[:r.cursor], isPart)), End: len(r.Text) - len(strings.TrimLeftFunc(r.Text[r.cursor:], isPart))}
	before := r.Text[:r.word.Start]
	if r.Language == component.Template && !strings.HasSuffix(before, "{{") || strings.LastIndexByte(before, '{') <= strings.LastIndexByte(before, '}') {
		return nil
	}
	return slices.DeleteFunc(r.ports(), func(c choice) bool { return !code.IsPlaceholder(r.Language, c.name) })
}

func fields(owner *shape.Shape) (choices []choice) {
	for _, field := range owner.Fields() {
		choices = append(choices, choice{name: field.Name, detail: shown(field.Shape), kind: Member, rank: likely, doc: func() markup.Page { return hover.Field(field) }})
	}
	return choices
}

func named(names []string, kind Kind, rank rank) (choices []choice) {
	for _, name := range names {
		if !strings.HasPrefix(name, "__") {
			choices = append(choices, choice{name: name, kind: kind, rank: rank})
		}
	}
	return choices
}

func shown(s *shape.Shape) string {
	if s == nil {
		return ""
	}
	return s.String()
}

// item writes a choice as its place needs it: with quotes around an odd name, or with a placeholder's closing braces.
func (r *codeRequest) item(c *choice) Item {
	item, text := c.labelled(), c.name
	switch rest := r.Text[r.word.End:]; {
	case r.Language == component.Template:
		text += "}}"[min(len(rest)-len(strings.TrimLeft(rest, "}")), len("}}")):]
	case r.Language == component.URITemplate:
		if next := strings.IndexAny(rest, "{}"); next < 0 || rest[next] == '{' {
			text += "}"
		}
	case c.kind == Port || c.kind == Member:
		var replaced jsontree.Span
		if replaced, text = code.Respell(r.Language, r.Text, r.word, c.name); replaced != r.word {
			item.Also = []edit.Edit{{Span: r.InFile(jsontree.Span{Start: replaced.Start, End: r.word.Start})}}
		}
		if text != c.name && r.name.Shorthand {
			text += ": " + stopStart + "value" + stopEnd
		}
	}
	item.Edit.Span = r.InFile(r.word)
	item.Edit.Text, item.Stops = takeStops(strings.NewReplacer(value.Escaped(stopStart), stopStart, value.Escaped(stopEnd), stopEnd).Replace(value.Escaped(text)))
	return item
}
