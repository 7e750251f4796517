package har

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"bgltools/runtime/host/apikey"
	"bgltools/schema/printable"
)

// explainMiss says how a request differs from the nearest recorded one. Keys are masked already, so they may be cut.
func explainMiss(sent key, recorded []*queue, remedy string) string {
	advice := ". If the change is meant, " + remedy
	sent = shown(sent)
	var nearest *queue
	var best [2]int
	for _, q := range recorded {
		k := shown(q.key)
		score := [2]int{likeness(sent.address, k.address), likeness(sent.body, k.body)}
		if nearest == nil || score[0] > best[0] || score[0] == best[0] && score[1] > best[1] {
			nearest, best = q, score
		}
	}
	if nearest == nil {
		return "it holds no replies" + advice
	}
	k, entry := shown(nearest.key), nearest.next()
	switch {
	case k.address != sent.address:
		return fmt.Sprintf("the nearest, entry %d, is %s%s", entry.number, k.address, advice)
	case entry.unsent != nil:
		return fmt.Sprintf("the request in entry %d has this method and URL, but %v", entry.number, entry.unsent)
	case k.body == sent.body:
		return fmt.Sprintf("the nearest, entry %d, differs only in a credential%s", entry.number, advice)
	}
	at := commonStart(sent.body, k.body)
	return fmt.Sprintf("the body has %s where the nearest, entry %d, has %s%s", around(sent.body, at), entry.number, around(k.body, at), advice)
}

// shown returns a key without credentials, and without the word that gives its body's kind.
func shown(k key) key {
	_, body, _ := strings.Cut(k.body, " ")
	return key{hideFields(apikey.Hide(k.address)), hideFields(apikey.Hide(body))}
}

// likeness is highest, at 0, for equal texts. It counts against them what lies between their common start and end.
func likeness(a, b string) int {
	start := commonStart(a, b)
	a, b = a[start:], b[start:]
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return -len(a) - len(b)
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
