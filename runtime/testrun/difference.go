package testrun

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"bgltools/runtime/host/apikey"
	"bgltools/schema/jsontree"
	"bgltools/schema/printable"
	"bgltools/schema/value"
)

const (
	mostDifferences = 10
	longestValue    = 200
)

// describeDifferences lists where two lists of outputs differ, each at its JSON pointer.
func describeDifferences(want, got value.Value) string {
	var d differences
	d.compare("", want, got)
	if d.count > mostDifferences {
		d.lines = append(d.lines, fmt.Sprintf("  and %d more", d.count-mostDifferences))
	}
	return "The outputs differ:\n" + strings.Join(d.lines, "\n")
}

type differences struct {
	lines []string
	count int
}

// absent stands for a member or an item that one side lacks.
type absent struct{}

func (d *differences) compare(pointer string, want, got value.Value) {
	wantObject, wantsObject := want.(*value.Object)
	gotObject, gotAnObject := got.(*value.Object)
	wantList, wantsList := want.([]value.Value)
	gotList, gotAList := got.([]value.Value)
	switch {
	case wantsObject && gotAnObject:
		for key := range wantObject.Overlay(gotObject).All() {
			d.compare(pointer+"/"+jsontree.PointerToken(key), member(wantObject, key), member(gotObject, key))
		}
	case wantsList && gotAList:
		for i := range max(len(wantList), len(gotList)) {
			d.compare(pointer+"/"+strconv.Itoa(i), item(wantList, i), item(gotList, i))
		}
	case want == absent{} || got == absent{} || !value.Equal(want, got):
		d.count++
		if d.count <= mostDifferences {
			want, got = fromFirstDifference(want, got)
			d.lines = append(d.lines, fmt.Sprintf("  at %s: expected %s, got %s", pointer, show(want), show(got)))
		}
	}
}

func member(object *value.Object, key string) value.Value {
	if v, ok := object.Lookup(key); ok {
		return v
	}
	return absent{}
}

func item(list []value.Value, index int) value.Value {
	if index < len(list) {
		return list[index]
	}
	return absent{}
}

// fromFirstDifference drops most of a long start that two texts share, which would hide where they part.
func fromFirstDifference(want, got value.Value) (value.Value, value.Value) {
	const lead = 40
	a, _ := want.(string)
	b, _ := got.(string)
	a, b = apikey.Hide(a), apikey.Hide(b)
	same := 0
	for same < len(a) && same < len(b) && a[same] == b[same] {
		same++
	}
	if same < longestValue/2 {
		return want, got
	}
	start := same - lead
	for start > 0 && !utf8.RuneStart(a[start]) {
		start--
	}
	return "…" + a[start:], "…" + b[start:]
}

func show(v value.Value) string {
	if (v == absent{}) {
		return "nothing"
	}
	return printable.Cut(apikey.Hide(value.JSON(v)), longestValue)
}
