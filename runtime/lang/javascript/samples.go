package javascript

import (
	"regexp"
	"strings"
	"sync"

	"bgltools/runtime/lang/reading"
	"bgltools/schema/shape"
	"bgltools/schema/words"
)

// This file follows what is likely, and not sure. It serves completion, hover and near names.

// InspectAnswered is Inspect where capabilities give such answers: a sample with a field for each, as "fetch".
func (p *Program) InspectAnswered(function string, argument, answers *shape.Shape) *reading.Reading {
	return p.read(function, argument, answers, true)
}

// fillAnswer gives a capability's answer the members of its sample, once.
func (r *reader) fillAnswer(answer *object, capability string) {
	if sample := r.answers.Member(strings.TrimPrefix(capability, capabilityMark)); len(sample.Fields()) > 0 && answer.fields == nil {
		answer.source = sample
		answer.expand()
	}
}

// heldJSON is what a string holds: a sample that came with the argument, or else what JSON.stringify was given.
type heldJSON struct {
	sample *shape.Shape
	value  value
}

func textOf(sample *shape.Shape) *heldJSON {
	if sample == nil {
		return nil
	}
	return &heldJSON{sample, valueOf(sample)}
}

// parsed is the result of JSON.parse.
func parsed(text value) value {
	if text.held == nil || text.held.sample == nil {
		return unknown
	}
	return text.held.value
}

func (x exporter) text(held *heldJSON) *shape.Shape {
	if held.sample != nil {
		return shape.TextOf(held.sample)
	}
	s, _ := x.value(value{kinds: held.value.kinds, objects: held.value.objects})
	return shape.TextOf(shape.Sample(s, "the script that makes the text"))
}

var namedGroup = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\(\?<(\w+)>`) })

// meantByHabit returns the member that the rest of the code suggests, for one that is read from a value of unknown shape. It may be "".
func (r *reader) meantByHabit(e *expr) string {
	name := e.word.Text
	if e.a.op == opMember && e.a.word.Text == "groups" {
		var groups []string
		for _, match := range namedGroup().FindAllStringSubmatch(r.code, mostFields) {
			if match[1] == name {
				return ""
			}
			groups = append(groups, match[1])
		}
		near, _ := reading.NearKey(name, groups)
		return near
	}
	uses := r.memberUses()
	if uses[name] > 1 || isDataMember(name) {
		return ""
	}
	for _, meant := range words.Unfumbled(name, uses) {
		if !r.defines(name) && r.prefers(meant, e.word) {
			return meant
		}
	}
	return ""
}

// prefers reports whether the code has a spelling more often than a word, within longer names too, or as often and first.
func (r *reader) prefers(spelling string, word reading.Word) bool {
	lower := strings.ToLower(r.code)
	lead := strings.Count(lower, strings.ToLower(spelling)) - strings.Count(lower, strings.ToLower(word.Text))
	return lead > 0 || lead == 0 && strings.Index(r.code, spelling) < word.Span.Start
}

// memberUses counts the places that read, write or make each member.
func (p *Program) memberUses() map[string]int {
	p.counting.Do(func() {
		p.uses = map[string]int{}
		for _, e := range p.words {
			if e.op == opMember || e.op == opSetMember || e.op == opProperty || e.op == opHas {
				p.uses[e.word.Text]++
			}
		}
	})
	return p.uses
}
