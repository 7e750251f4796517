package rules

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"bgltools/runtime/host/apikey"
	"bgltools/schema"
	"bgltools/schema/printable"
	"bgltools/schema/words"
)

// Messages stay short whatever the file holds.
const (
	longestQuote = 80
	longestTitle = 40
	longestCause = 300
	longestList  = 5
)

// quote returns one of the author's names as a message shows it.
func quote(name string) string { return strconv.Quote(shorten(name, longestQuote)) }

// plainly returns words that may hold the author's text as a part of a message.
func plainly(text string) string { return printable.Line(apikey.Hide(shorten(text, longestCause))) }

// named returns a node's id with its title and any other notes, as in `"ask-2f1c" (Ask the user)`.
func named(node *schema.Node, notes ...string) string {
	if title := node.Title(); title != "" {
		notes = append([]string{printable.Line(shorten(title, longestTitle))}, notes...)
	}
	if len(notes) == 0 {
		return quote(node.ID)
	}
	return quote(node.ID) + " (" + strings.Join(notes, ", ") + ")"
}

// named is for the id at a wire's end, which may be no node's.
func (g *graphCheck) named(id string) string {
	if index := g.NodeIndex(id); index >= 0 {
		return named(&g.Nodes[index])
	}
	return quote(id)
}

func shorten(text string, longest int) string {
	if len(text) <= longest {
		return text
	}
	// Keys are hidden before the cut, which could leave a part of one that is no longer known as such.
	text = apikey.Hide(text[:min(len(text), (utf8.UTFMax+1)*longest)])
	return printable.Cut(text, longest)
}

// quoteAll returns names as in `"a", "b" and "c"`, with the given word before the last.
func quoteAll(names []string, conjunction string) string {
	return words.Series(names, conjunction, quote)
}

// counted returns names after their noun, as in `port "a"` or `ports "a" and "b"`.
func counted(noun string, names []string) string {
	return noun + words.Plural(len(names), " ", "s ") + quoteAll(names, "and")
}

func changeTo(name string) string { return "Change to " + quote(name) }

// describeGraph names a graph as the subject of a sentence.
func describeGraph(g *schema.Graph) string {
	switch g.Kind {
	case schema.Subgraph:
		return "subgraph " + quote(g.Name)
	case schema.Component:
		return "component " + quote(g.Name)
	case schema.Inline:
		return "the board inside " + quote(g.Name)
	}
	return "the board"
}
