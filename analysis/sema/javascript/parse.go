package javascript

import (
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/grafana/sobek/ast"
	"github.com/grafana/sobek/file"
	"github.com/grafana/sobek/parser"
)

// The parser goes back and reads a stretch again when it meets "=>" or "yield", so each such stretch within another
// doubles its work. No count of brackets bounds that: after a syntax error it happens with none nested, as in
// `(a) + b ? c : (a) + b ? c : (a) + 1 =>`. Nor can the parser be cancelled. So when it takes too long, its own copy
// of the text is overwritten with spaces, and it finds itself at the end.

// The time is counted in ticks, so that a pause of the whole process counts as only one.
const (
	tick        = 10 * time.Millisecond
	leastTicks  = 25
	bytesInTick = 2 << 10
)

// parseInTime returns the tree of code, or nil if it has an error or takes too long.
func parseInTime(code string, isModule bool) *ast.Program {
	var files file.FileSet
	var settled atomic.Bool // By the parser's end or by the watch, whichever comes first.
	var watch *time.Timer
	startWatch := func() {
		parsersCopy := files.File(1).Source()
		watch = time.AfterFunc(tick, func() {
			for range leastTicks + len(code)/bytesInTick {
				if time.Sleep(tick); settled.Load() {
					return
				}
			}
			if !settled.Swap(true) {
				blank(parsersCopy)
			}
		})
	}
	options := []parser.Option{parser.WithDisableSourceMaps, onStart[parser.Option](startWatch)}
	if isModule {
		options = append(options, parser.IsModule)
	}
	// As bytes, the code cannot be what the parser keeps as its string.
	tree, err := parser.ParseFile(&files, "", []byte(code), parser.IgnoreRegExpErrors, options...)
	if watch.Stop(); settled.Swap(true) || err != nil {
		return nil
	}
	return tree
}

// onStart returns an option that only calls start. The parser applies its options once it has its copy of the text.
func onStart[Option ~func(*Settings), Settings any](start func()) Option {
	return func(*Settings) { start() }
}

// blank races with the parser on purpose. Whatever that then reads is thrown away.
//
//go:norace
func blank(text string) {
	if len(text) < 2 { // Go shares the strings of one byte.
		return
	}
	bytes := unsafe.Slice(unsafe.StringData(text), len(text))
	for i := range bytes {
		bytes[i] = ' '
	}
}
