package edit

import (
	"slices"

	"bgltools/schema/jsontree"
)

// Compose returns edits of a text that do what first does, and then what second does to the result, which is between.
// Edits that meet become one. Those returned are in order.
func Compose(first []Edit, between string, second []Edit) []Edit {
	// A change is an edit of either step, by where it stands in between.
	type change struct {
		jsontree.Span
		// grewFirst and growsSecond are how many bytes it adds in its step.
		grewFirst, growsSecond int
	}
	var changes []change
	shift := 0
	for _, e := range inOrder(first) {
		start := e.Span.Start + shift
		changes = append(changes, change{Span: jsontree.Span{Start: start, End: start + len(e.Text)}, grewFirst: e.growth()})
		shift += e.growth()
	}
	for _, e := range second {
		changes = append(changes, change{Span: e.Span, growsSecond: e.growth()})
	}
	slices.SortStableFunc(changes, func(a, b change) int { return a.Start - b.Start })

	after := Apply(between, second)
	var composed []Edit
	grewFirst, growsSecond := 0, 0
	for len(changes) > 0 {
		end := changes[0].Start
		startBefore, startAfter := end-grewFirst, end+growsSecond
		for ; len(changes) > 0 && changes[0].Start <= end; changes = changes[1:] {
			end = max(end, changes[0].End)
			grewFirst += changes[0].grewFirst
			growsSecond += changes[0].growsSecond
		}
		composed = append(composed, Edit{jsontree.Span{Start: startBefore, End: end - grewFirst}, after[startAfter : end+growsSecond]})
	}
	return composed
}

func (e Edit) growth() int { return len(e.Text) - (e.Span.End - e.Span.Start) }
