package complete

import (
	"strings"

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
	kind         Kind
	rank         rank
	deprecated   bool
	// json is the template of a value that is not simply name as a string.
	json string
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

// item leaves the quotes that are there out of the edit wherever it can. Editors
// match what is typed from the edit's start, and some replace nothing after the cursor.
func (c *choice) item(s *slot) Item {
	quotedName := value.JSON(c.name)
	item := Item{
		Label: markup.Label(c.name), Detail: markup.Label(c.detail), Kind: c.kind, Deprecated: c.deprecated,
		Filter: quotedName[1 : len(quotedName)-1],
	}
	if c.doc != nil {
		item.Doc = c.doc()
	}
	template := c.json
	if template == "" {
		template = quotedName
	}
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
	return item
}

func takeStops(template string) (text string, stops []jsontree.Span) {
	for {
		before, rest, found := strings.Cut(template, stopStart)
		if text += before; !found {
			return text, stops
		}
		var preset string
		preset, template, _ = strings.Cut(rest, stopEnd)
		stops = append(stops, jsontree.Span{Start: len(text), End: len(text) + len(preset)})
		text += preset
	}
}
