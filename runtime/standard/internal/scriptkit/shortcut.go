package scriptkit

import (
	"context"
	"slices"

	"bgltools/runtime/component"
	"bgltools/runtime/lang/script"
	"bgltools/schema/value"
)

const (
	// longList is the length from which a list costs more to pass through a script than its new items do to keep.
	longList = 16
	// mostKept is the most bytes that a visit keeps.
	mostKept = 8 << 10
)

// withShortcut spares a resumed chat the scripts that add to its conversation, each of which copies all of it.
// Of a result that begins with one of the input lists, it keeps only that list's port and the new items.
func withShortcut(ctx context.Context, call component.Call, inputs *value.Object, run func(script.Host) (*value.Object, error)) (*value.Object, error) {
	if !slices.ContainsFunc(inputs.Members(), isLongList) {
		return run(call)
	}
	known, keep := call.Shortcut(ctx, inputs)
	if keep == nil {
		return run(call)
	}
	if known != nil {
		return lengthened(known, inputs), nil
	}
	host := &logWatcher{Host: call}
	results, err := run(host)
	if err != nil {
		return nil, err
	}
	short := shortened(results, inputs)
	if short == nil {
		return results, nil
	}
	if !host.hasLogged && len(value.JSON(short)) <= mostKept {
		keep(short)
	}
	return lengthened(short, inputs), nil // It shares the input's items, which the journal then need not read again.
}

func isLongList(input value.Member) bool {
	items, _ := input.Value.([]value.Value)
	return len(items) >= longList
}

// shortened returns {"results": {"all": [NEW ITEMS]}, "after": {"all": INPUT PORT}}, or nil if no result begins with a long input.
func shortened(results, inputs *value.Object) *value.Object {
	rest, after := results.Clone(), value.NewObject(1)
	for port := range results.All() {
		items := results.List(port)
		for _, input := range inputs.Members() {
			if given := inputs.List(input.Key); isLongList(input) && beginsWith(items, given) {
				rest.Set(port, items[len(given):])
				after.Set(port, input.Key)
			}
		}
	}
	if after.Len() == 0 {
		return nil
	}
	return value.ObjectOf("results", rest, "after", after)
}

func lengthened(short, inputs *value.Object) *value.Object {
	results, after := short.Object("results").Clone(), short.Object("after")
	for port := range after.All() {
		results.Set(port, slices.Concat(inputs.List(after.Text(port)), results.List(port)))
	}
	return results
}

func beginsWith(items, first []value.Value) bool {
	return len(items) >= len(first) && slices.EqualFunc(items[:len(first)], first, isSame)
}

// isSame is value.Equal, but the order of keys counts.
func isSame(a, b value.Value) bool {
	switch a := a.(type) {
	case []value.Value:
		b, isList := b.([]value.Value)
		return isList && slices.EqualFunc(a, b, isSame)
	case *value.Object:
		b, isObject := b.(*value.Object)
		return isObject && slices.EqualFunc(a.Members(), b.Members(), func(a, b value.Member) bool { return a.Key == b.Key && isSame(a.Value, b.Value) })
	}
	return a == b
}

// logWatcher notices a script that logs, which must run again to do so again.
type logWatcher struct {
	script.Host
	hasLogged bool
}

func (w *logWatcher) Log(level, text string) {
	w.hasLogged = true
	w.Host.Log(level, text)
}
