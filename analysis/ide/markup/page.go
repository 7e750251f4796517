// Package markup writes what an editor shows about a board, as Markdown and as
// plain text at once. Whatever comes from a board stays text in both: it makes
// no link, image or HTML, closes no fence, and shows no hard-coded secret.
package markup

import (
	"fmt"
	"strings"
)

const (
	maxListItems = 20
	maxCodeBytes = 20_000
)

// Page is a series of paragraphs, lists and blocks of code. The zero Page is empty.
type Page struct{ blocks []Phrase }

// Paragraph adds a paragraph, unless it is empty.
func (p *Page) Paragraph(parts ...Phrase) {
	if paragraph := Join("", parts...); paragraph.plain != "" {
		p.blocks = append(p.blocks, paragraph)
	}
}

// List adds a heading and the first of count items, unless there are none.
func (p *Page) List(heading string, count int, item func(int) Phrase) {
	if count == 0 {
		return
	}
	lines := []Phrase{Own(heading + ":")}
	for i := range min(count, maxListItems) {
		lines = append(lines, Join("", Own("- "), item(i)))
	}
	if count > maxListItems {
		lines = append(lines, Own(fmt.Sprintf("- and %d more", count-maxListItems)))
	}
	p.blocks = append(p.blocks, Join("\n", lines...))
}

// Code adds a board's text as a block of code in one of our languages.
func (p *Page) Code(language, code string) {
	code = strings.TrimRight(shownText(code, maxCodeBytes), "\n")
	fence := strings.Repeat("`", max(longestBackticks(code)+1, len("```")))
	p.blocks = append(p.blocks, Phrase{markdown: fence + language + "\n" + code + "\n" + fence, plain: code})
}

// Append adds another page, below a rule.
func (p *Page) Append(other Page) {
	if !other.IsEmpty() {
		p.blocks = append(append(p.blocks, Own("---")), other.blocks...)
	}
}

// IsEmpty reports whether nothing has been added.
func (p *Page) IsEmpty() bool { return len(p.blocks) == 0 }

// Markdown returns the page as CommonMark.
func (p *Page) Markdown() string { return Join("\n\n", p.blocks...).markdown }

// Plain returns the page for an editor that shows no Markdown.
func (p *Page) Plain() string { return Join("\n\n", p.blocks...).plain }
