package javascript

import (
	"sync"

	"bgltools/schema/lists"
)

// scratch is memory for one reader after another, and enough for most scripts. A reading holds nothing of these types.
type scratch struct {
	objects [128]object
	fields  [512]field
	values  [256]value
	cells   [128]cell
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// rooms hands out the parts of a scratch.
type rooms struct {
	objects lists.Room[object]
	fields  lists.Room[field]
	values  lists.Room[value]
	cells   lists.Room[cell]
}

func (s *scratch) rooms() rooms { return rooms{s.objects[:], s.fields[:], s.values[:], s.cells[:]} }
