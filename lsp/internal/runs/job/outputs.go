package job

import (
	"bgltools/lsp/internal/custom"
	"bgltools/schema/value"
)

// Limits of a command's reply.
const (
	maxOutputs     = 1_000
	maxOutputsSize = 64 << 20
)

// maxDepth is how deeply a value may nest, since Neovim reads no message deeper than 1,000.
const maxDepth = 900

// lastOutputs keeps the newest outputs that fit in a reply.
type lastOutputs struct {
	kept []custom.Output
	size int
}

func (l *lastOutputs) add(output custom.Output) {
	l.kept, l.size = append(l.kept, output), l.size+len(output.Values)
	for len(l.kept) > maxOutputs || l.size > maxOutputsSize {
		l.size -= len(l.kept[0].Values)
		l.kept[0] = custom.Output{}
		l.kept = l.kept[1:]
	}
}

func nestsDeeper(v value.Value, depth int) bool {
	return value.IsContainer(v) && (depth == 0 || value.AnyPart(v, func(part value.Value) bool { return nestsDeeper(part, depth-1) }))
}
