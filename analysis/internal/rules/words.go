package rules

import (
	"strconv"
	"unicode/utf8"

	"bgltools/runtime/host/apikey"
	"bgltools/schema"
	"bgltools/schema/printable"
	"bgltools/schema/words"
)

// Messages stay short whatever the file holds.
const (
	longestQuote = 80
	longestCause = 300
	longestList  = 5
)

// quote returns one of the author's names as a message shows it.
func quote(name string) string { return strconv.Quote(shorten(name, longestQuote)) }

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
