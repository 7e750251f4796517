package job

import (
	"slices"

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
	switch v := v.(type) {
	case []value.Value:
		return depth == 0 || slices.ContainsFunc(v, func(item value.Value) bool { return nestsDeeper(item, depth-1) })
	case *value.Object:
		return depth == 0 || slices.ContainsFunc(v.Members(), func(member value.Member) bool { return nestsDeeper(member.Value, depth-1) })
	}
	return false
}
