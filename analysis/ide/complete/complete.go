// Package complete lists what can be typed at a place in a board, each choice
// with the edit that leaves the JSON around it valid.
package complete

import (
	"slices"
	"strings"

	"bgltools/analysis/edit"
	"bgltools/analysis/ide/internal/code"
	"bgltools/analysis/ide/internal/cursor"
	"bgltools/analysis/ide/internal/fuzzy"
	"bgltools/analysis/ide/markup"
	"bgltools/analysis/sema"
	"bgltools/runtime/loader"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/lists"
)

// maxItems is the most choices in one list. Of more, those that best fit what is typed are given.
const maxItems = 200

// Kind is what a choice names.
type Kind uint8

// The kinds of choice.
const (
	Key Kind = iota
	Value
	Node
	Port
	Component
	Subgraph
	Module
	File
	Folder
	Snippet
	Member
	Variable
	Function
)

// Item is one choice.
type Item struct {
	Label, Detail string
	// Title is that of the node or the board that Label names.
	Title      string
	Kind       Kind
	Deprecated bool
	Doc        markup.Page
	// Filter is what the text from the start of Edit to the cursor is matched against.
	Filter string
	// Edit holds the cursor. It starts at the same offset in every item of a list.
	Edit edit.Edit
	// Also holds other edits that go with Edit.
	Also []edit.Edit
	// Stops are the parts of the edit's text that the user fills in next, in order. Tabs in that text are indentation.
	Stops []jsontree.Span
}

// List is the choices at one place, best first.
type List struct {
	Items []Item
	// Incomplete is set when typing on may bring other choices.
	Incomplete bool
}

// request is one place, in a text that has been mended there.
type request struct {
	cursor.Place
	resolver *sema.Resolver
	files    loader.Files
	// typed is the part of the token before the cursor.
	typed string
	// walksFolders is set once the choices depend on typed.
	walksFolders bool
}

// Triggers lists the characters after which choices are worth showing unasked. The last two count only in code.
func Triggers() []string { return []string{`"`, "#", "/", "$", ".", "{"} }

// At returns the choices at an offset of a board, a kit manifest or a config.
// The trigger is the one of Triggers that was just typed, or "" if the user asked.
func At(resolver *sema.Resolver, files loader.Files, doc *schema.Document, offset int, trigger string) List {
	path := doc.Root.PathAt(offset)
	if slices.ContainsFunc(path, mayHoldCode) { // Anywhere else, only the mended text needs to be understood.
		if text := code.At(new(cursor.At(resolver, doc, offset)), offset); text != nil {
			return inCode(text, offset, trigger)
		}
	}
	s, ok := findSlot(doc.Text, scanFrom(doc, path, offset), offset)
	if !ok || trigger == "." || trigger == "{" {
		return List{}
	}
	r := &request{Place: mendedPlace(resolver, doc, &s), resolver: resolver, files: files, typed: s.typed(doc.Text)}
	if r.Name != blank || r.OnKey != s.isKey {
		return List{} // A fault further up has made the parser read this place otherwise.
	}
	var choices []choice
	if r.OnKey {
		choices = r.keys()
	} else {
		choices = r.values()
	}
	choices = usable(choices, s.quoted)

	list := List{Incomplete: r.walksFolders || len(choices) > maxItems}
	if len(choices) > maxItems {
		choices = fuzzy.Best(choices, func(c *choice) []string { return []string{c.name, c.title} }, r.typed, maxItems)
	}
	for i := range choices {
		list.Items = append(list.Items, choices[i].item(&s, r.typed))
		list.Incomplete = list.Incomplete || choices[i].title != ""
	}
	return list
}

func mayHoldCode(node *jsontree.Node) bool {
	return node.Key == "configuration" || node.Key == "modules"
}

// scanFrom returns the start of the object or list around an offset, unless an error before that leaves it in doubt.
func scanFrom(doc *schema.Document, path []*jsontree.Node, offset int) int {
	for _, node := range slices.Backward(path) {
		span := node.Span()
		isSound := !node.Broken && (len(doc.Errors) == 0 || doc.Errors[0].Span.Start > span.End)
		if node.Kind >= jsontree.Array && span.Start < offset && offset < span.End && isSound {
			return span.Start
		}
	}
	return 0
}

// mendedPlace reads the text as it will be once something stands in the slot,
// so that the rest of the node or wire counts, and the half-typed name does not.
func mendedPlace(resolver *sema.Resolver, doc *schema.Document, s *slot) cursor.Place {
	if s.closed && len(doc.Errors) == 0 { // Only a string changes, which needs no parse.
		if at := cursor.At(resolver, doc.WithString(s.cursor, blank), s.cursor); at.HalfBoard() == nil {
			return at
		}
	}
	text, offset := s.mend(doc.Text)
	at := cursor.At(resolver, doc.WithText(text), offset)
	board := at.HalfBoard()
	if board == nil || board == at.Parent() {
		return at
	}
	lacking := `"edges":[],`
	if board.Get("nodes") == nil {
		lacking = `"nodes":[],`
	}
	inside := board.Span().Start + len("{")
	return cursor.At(resolver, doc.WithText(text[:inside]+lacking+text[inside:]), offset+len(lacking))
}

// usable keeps the first choice of each name, and after a quote only strings. It sorts them by rank.
func usable(choices []choice, quoted bool) []choice {
	choices = slices.DeleteFunc(choices, func(c choice) bool {
		return c.name == "" || c.name == blank || quoted && c.json != "" && !strings.HasPrefix(c.json, `"`)
	})
	choices = lists.Distinct(choices, func(c choice) string { return c.name })
	slices.SortStableFunc(choices, func(a, b choice) int { return int(a.rank) - int(b.rank) })
	return choices
}
