package har

import (
	"fmt"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"bgltools/runtime/host/mask"
	"bgltools/schema/printable"
)

// explainMiss says how a request, in any of its forms, differs from the nearest recorded one.
func (p *Player) explainMiss(forms []key, remedy string) string {
	advice := ". If the change is meant, " + remedy
	var nearest *group
	var sent, recorded key
	least := math.Inf(1)
	for _, form := range forms {
		form = p.shown(form)
		address, body := wordsOf(form.address), wordsOf(form.body)
		for _, g := range p.index.all {
			k := p.shown(g.key)
			d := address.distance(wordsOf(k.address)) + body.distance(wordsOf(k.body))
			if k.address != form.address {
				d += 0.001 // They may differ only in punctuation.
			}
			if d < least {
				nearest, sent, recorded, least = g, form, k, d
			}
		}
	}
	if nearest == nil {
		return "it holds no replies" + advice
	}
	entry := nearest.entries[0]
	at := commonStart(sent.body, recorded.body)
	ours, theirs := around(sent.body, at), around(recorded.body, at)
	switch {
	case recorded.address != sent.address:
		return fmt.Sprintf("the nearest, entry %d, is %s%s", entry.number, recorded.address, advice)
	case entry.unsent != nil:
		return fmt.Sprintf("the request in entry %d has this method and URL, but %v", entry.number, entry.unsent)
	case recorded.body == sent.body:
		return fmt.Sprintf("the nearest, entry %d, differs only in a credential%s", entry.number, advice)
	}
	return fmt.Sprintf("the body has %s where the nearest, entry %d, has %s%s", ours, entry.number, theirs, advice)
}

// shown returns a key without credentials, so that it may be cut, and without the word that gives its body's kind.
func (p *Player) shown(k key) key {
	_, body, _ := strings.Cut(k.body, " ")
	return key{mask.HideFields(p.masker.Text(k.address)), mask.HideFields(p.masker.Text(body))}
}

// wordCounts says how often each word stands in a text.
type wordCounts map[string]int

func wordsOf(text string) wordCounts {
	counts := wordCounts{}
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		counts[word]++
	}
	return counts
}

// distance is the share, from 0 to 1, of the words of both texts that the other one lacks.
func (a wordCounts) distance(b wordCounts) float64 {
	total, shared := 0, 0
	for _, count := range a {
		total += count
	}
	for word, count := range b {
		total += count
		shared += 2 * min(count, a[word])
	}
	return float64(total-shared) / float64(max(total, 1))
}

func commonStart(a, b string) (n int) {
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

// around quotes the part of a body that is near an offset.
func around(body string, at int) string {
	const before, length = 40, 120
	if body == "" {
		return "nothing"
	}
	start, mark := max(0, at-before), ""
	for start > 0 && !utf8.RuneStart(body[start]) {
		start--
	}
	if start > 0 {
		mark = "…"
	}
	return "`" + mark + printable.Cut(strings.ToValidUTF8(body[start:], "\uFFFD"), length) + "`"
}
