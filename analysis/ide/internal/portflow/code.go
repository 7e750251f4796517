package portflow

import (
	"slices"
	"strings"

	"bgltools/analysis/edit"
	"bgltools/analysis/ide/internal/code"
	"bgltools/analysis/project/xref"
	"bgltools/analysis/sema"
	"bgltools/runtime/component"
	"bgltools/runtime/lang/reading"
	"bgltools/schema/jsontree"
	"bgltools/schema/words"
)

// specialKeys mean something to JavaScript or to JSONata even where an object lacks them.
var specialKeys = strings.Fields("__proto__ constructor hasOwnProperty isPrototypeOf propertyIsEnumerable toLocaleString toString valueOf toJSON then undefined")

// readsPorts reports whether a node's other inputs are the keys of its code's argument.
func readsPorts(node *sema.Node) bool { return node.Code() != nil && node.Code().TakesPorts() }

// returnsPorts reports whether the keys of the value of a node's code are its outputs.
func returnsPorts(node *sema.Node) bool { return node.Code() != nil && node.Code().Use.Spread }

// readsOf returns where a node's code reads a port, even if the code is half typed.
func readsOf(g *sema.Graph, node *sema.Node, port string) (places []xref.Place) {
	text := code.Of(g, node)
	if text == nil || !text.TakesPorts() {
		return nil
	}
	for _, read := range text.Reading().Reads {
		if read.Text == port {
			places = append(places, xref.InString(g.Doc, text.InFile(read.Span)))
		}
	}
	return places
}

// intoTemplate takes a port's placeholders.
func (t *tracer) intoTemplate(g *sema.Graph, node *sema.Node, port *component.Port) {
	for _, mention := range port.Mentions {
		at, language := xref.Part(g.Doc, mention.Text, mention.Span), node.Holds(mention.Text.Key)
		t.places = append(t.places, at)
		before := mention.Text.Text()[:mention.Span.Start]
		if language == component.URITemplate && strings.IndexAny(before[strings.LastIndexByte(before, '{')+1:], "?&;") == 0 {
			t.refuse(at, "the template of %s puts the name %q itself in the URL", describe(node), t.name)
		} else if t.newName != "" && !code.IsPlaceholder(language, t.newName) {
			t.refuse(at, "%q cannot be a placeholder in the template of %s", t.newName, describe(node))
		}
	}
}

// intoCode takes the places where a node's code reads the port.
func (t *tracer) intoCode(g *sema.Graph, node *sema.Node) {
	run := node.Code()
	found := run.Inspect(run.Text.Text())
	if found.Whole {
		t.places = append(t.places, readsOf(g, node, t.name)...)
		t.refuse(xref.Value(g.Doc, run.Text), "%q reaches %s, whose code %s", t.name, describe(node), whyUnknown(run, "uses its argument as a whole, and so may depend on the name"))
	}
	for _, read := range found.Reads {
		if t.meetWord(g, node, found, read.Word) && !read.Certain {
			t.refuse(xref.Part(g.Doc, run.Text, read.Span), "the code of %s may read %q from another object at the same place", describe(node), t.name)
		}
	}
	deletes := words.HasWord(run.Text.Text(), "delete")
	for _, name := range found.Names {
		isRead := func(read reading.Read) bool { return read.Span == name.Span }
		if (name.Text == t.name || name.Text == t.newName) && (name.Role == reading.Argument || name.Role == reading.Member && deletes) && !slices.ContainsFunc(found.Reads, isRead) {
			t.refuse(xref.Part(g.Doc, run.Text, name.Span), "the code of %s may set or delete %q in its argument", describe(node), name.Text)
		}
	}
	t.joinRunners(g, node, Inputs)
}

// outOfCode takes the keys under which a node's code returns the port.
func (t *tracer) outOfCode(g *sema.Graph, node *sema.Node) {
	run, ports := node.Code(), node.Intended()
	var keys []reading.Word
	isCertain := false
	if run.Program != nil {
		keys, isCertain = run.Program.ReturnedKeys(run.Use.Function)
	} else if run.Expression != nil {
		keys, isCertain = run.Expression.ReturnedKeys()
	}
	for _, key := range keys {
		t.meetWord(g, node, nil, key)
	}
	if port := ports.Output(t.name); port != nil {
		for _, mention := range port.Mentions {
			t.places = append(t.places, xref.Part(g.Doc, mention.Text, mention.Span))
		}
	}
	if !isCertain {
		t.refuse(xref.Value(g.Doc, run.Text), "%q may come from %s, whose code %s", t.name, describe(node), whyUnknown(run, "does not write out each key in the object that it returns"))
	}
	t.joinRunners(g, node, Outputs)
}

func whyUnknown(run *sema.Code, otherwise string) string {
	if run.Expression == nil && (run.Program == nil || !run.Program.Parsed()) {
		return "cannot be read"
	}
	return otherwise
}

// meetWord is meet for a key in a node's code, and reports whether it names the port. With a reading, a shorthand's variable may be renamed too.
func (t *tracer) meetWord(g *sema.Graph, node *sema.Node, found *reading.Reading, word reading.Word) bool {
	run := node.Code()
	place := func(span jsontree.Span) xref.Place { return xref.Part(g.Doc, run.Text, span) }
	t.meet(word.Text, func() xref.Place { return place(word.Span) })
	if word.Text != t.name {
		return false
	}
	at, text := place(word.Span), run.Text.Text()
	switch {
	case text[word.Span.Start:word.Span.End] != t.name:
		t.refuse(at, "the code of %s writes %q with escapes", describe(node), t.name)
	case !code.IsQuotable(t.newName) || slices.Contains(specialKeys, t.newName) || slices.Contains(specialKeys, t.name):
		t.refuse(at, "the code of %s would not treat %q as it does %q", describe(node), t.newName, t.name)
	}
	if t.obstacle != nil || t.newName == "" {
		return true
	}
	span, spelling := code.Respell(run.Language, text, word.Span, t.newName)
	uses := t.usesOfVariable(run, found, word)
	if word.Shorthand && uses == nil {
		spelling += ": " + t.name
	}
	t.respelt[at] = []edit.Edit{place(span).Rewrite(spelling)}
	for _, use := range uses {
		if use != word.Span {
			t.respelt[at] = append(t.respelt[at], place(use).Rewrite(t.newName))
		}
	}
	return true
}

// usesOfVariable returns the places of the variable that a shorthand declares, if it can take the new name. Otherwise it is nil.
func (t *tracer) usesOfVariable(run *sema.Code, found *reading.Reading, key reading.Word) (uses []jsontree.Span) {
	if found == nil || !key.Shorthand || !code.IsPlain(run.Language, t.newName) || words.HasWord(run.Text.Text(), t.newName) {
		return nil
	}
	for _, name := range found.Names {
		if name.Declaration != key.Span {
			continue
		}
		if name.Span != key.Span && (name.Shorthand || run.Text.Text()[name.Span.Start:name.Span.End] != t.name) {
			return nil
		}
		uses = append(uses, name.Span)
	}
	return slices.Compact(uses)
}

// joinRunners takes in all else that runs a node's module, if that names the port.
func (t *tracer) joinRunners(g *sema.Graph, node *sema.Node, side Side) {
	run := node.Code()
	if run.Module == nil || t.modules[moduleSide{run.Module, side}] || !words.HasWord(run.Text.Text(), t.name) {
		return
	}
	t.modules[moduleSide{run.Module, side}] = true
	board := g.ModuleBoard(run.Module.Key)
	if slices.ContainsFunc(run.Program.Exports, func(export reading.Word) bool { return export.Text == "describe" }) {
		t.refuse(xref.Declaration(board), `the module %q also names its ports in its "describe" function, which cannot be changed safely`, run.Module.Key)
	}
	if at, found := t.ChosenModule(g.Doc); found {
		t.refuse(at, "a module is chosen here while the board runs, so not all that run %q can be found", run.Module.Key)
	}
	for _, r := range t.ReferencesTo(board) {
		switch {
		case !r.ByName:
			t.join(scope{t.Graph(r.Board), nil, side})
		case r.Node >= 0 && r.Graph.Node(r.Node).Code() != nil:
			t.join(scope{r.Graph, r.Graph.Node(r.Node), side})
		case r.Graph.Main != nil && r.Place == xref.Value(r.Doc, r.Graph.Main):
			t.join(scope{r.Graph, nil, side})
		default:
			t.refuse(r.Place, "the module %q is also used here, and so may be called with %q", run.Module.Key, t.name)
		}
	}
	if at, found := t.Mention(board); found {
		t.refuse(at, "code or other text names the module %q, and may call it", run.Module.Key)
	}
}

type moduleSide struct {
	module *jsontree.Node
	side   Side
}
