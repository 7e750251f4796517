package complete

import (
	"cmp"
	"slices"
	"strings"

	"bgltools/analysis/edit"
	"bgltools/analysis/ide/markup"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

// rank orders choices. Those of one rank keep the order in which they were found.
type rank int8

const (
	needed rank = iota - 2
	likely
	usual
	unlikely
	last
)

// In a template, these enclose what the user fills in. JSON text never holds them unescaped.
const (
	stopStart = "\x01"
	stopEnd   = "\x02"
	emptyStop = stopStart + stopEnd
)

// choice is an item before it is fitted to the text.
type choice struct {
	name, detail string
	title        string
	kind         Kind
	rank         rank
	deprecated   bool
	// json is the template of a value that is not simply name as a string.
	json string
	// fillsBackwards has the last stop of json filled in first.
	fillsBackwards bool
	// keyValue is the template of what follows a key.
	keyValue string
	// doc is called only for the choices that are kept.
	doc func() markup.Page
}

// literal is the choice of a JSON value.
func literal(v value.Value) choice {
	if text, isText := v.(string); isText {
		return choice{name: text, kind: Value}
	}
	return choice{name: value.JSON(v), json: value.JSON(v), kind: Value}
}

// labelled returns the item without its edits.
func (c *choice) labelled() Item {
	item := Item{
		Label: markup.Label(c.name), Detail: markup.Label(c.detail), Title: markup.Label(c.title), Kind: c.kind, Deprecated: c.deprecated,
		Filter: value.Escaped(c.name),
	}
	if c.doc != nil {
		item.Doc = c.doc()
	}
	return item
}

// item leaves the quotes that are there out of the edit wherever it can. Editors
// match what is typed from the edit's start, and some replace nothing after the cursor.
func (c *choice) item(s *slot, typed string) Item {
	item := c.labelled()
	if fromTitle, found := c.titleFrom(typed); found {
		item.Filter = value.Escaped(fromTitle)
	}
	if s.commaAt >= 0 && s.commaAt < s.content().Start {
		item.Also = []edit.Edit{{Span: jsontree.Span{Start: s.commaAt, End: s.commaAt}, Text: ","}}
	}
	template := cmp.Or(c.json, value.JSON(c.name))
	if s.isKey && !s.hasColon && c.keyValue != "" {
		template += ": " + c.keyValue
	}
	if s.fillsBraces && !s.quoted && strings.Contains(template, "\n") {
		template = strings.Trim(block(template), "{}")
	}
	if s.needsComma {
		template += ","
	}

	item.Edit.Span = s.token
	if s.quoted {
		template, item.Edit.Span.Start = template[1:], s.token.Start+1
	} else if s.commaAt == s.token.Start {
		template = ", " + template
	}
	if s.closed && strings.HasSuffix(template, `"`) {
		template, item.Edit.Span.End = template[:len(template)-1], s.token.End-1
	}
	item.Edit.Text, item.Stops = takeStops(template)
	if c.fillsBackwards {
		slices.Reverse(item.Stops)
	}
	return item
}

// titleFrom returns the rest of the title, from where it has what is typed, unless the name begins with that.
// Some editors keep only the items whose filter begins with the very letters that are typed.
func (c *choice) titleFrom(typed string) (string, bool) {
	if !strings.HasPrefix(c.name, typed) {
		for i := range c.title {
			if rest := c.title[i:]; len(rest) >= len(typed) && strings.EqualFold(rest[:len(typed)], typed) && (i == 0 || c.title[i-1] == ' ') {
				return typed + rest[len(typed):], true
			}
		}
	}
	return "", false
}

func takeStops(template string) (text string, stops []jsontree.Span) {
	for {
		before, rest, found := strings.Cut(template, stopStart)
		text += before
		if !found {
			return text, stops
		}
		var preset string
		preset, template, _ = strings.Cut(rest, stopEnd)
		stops = append(stops, jsontree.Span{Start: len(text), End: len(text) + len(preset)})
		text += preset
	}
}
