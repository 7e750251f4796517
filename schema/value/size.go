package value

import "slices"

// Values share their parts, so a loop can build a small one whose text would fill any memory.
const (
	maxPrintedSize  = 256 << 20
	maxPrintedDepth = 10_000
)

// Unprintable is what the printing functions panic with on a value past a limit, as bytes.Buffer
// does when it cannot grow. Only a run can build such a value, and the runtime ends it with this error.
type Unprintable string

func (u Unprintable) Error() string { return string(u) }

// makeRoom grows out once for the JSON of v, after testing the limits with no memory spent.
func makeRoom(out []byte, v Value, indent int) []byte {
	m := measure{indent: indent}
	m.add(v, 0)
	return slices.Grow(out, m.size)
}

// measure estimates the size of JSON text. It leaves out escapes, and takes every scalar but a string to be short.
type measure struct{ indent, size int }

func (m *measure) add(v Value, depth int) {
	if depth > maxPrintedDepth {
		panic(Unprintable("a value is nested deeper than the limit of 10,000 levels"))
	}
	const punctuation = 4
	m.size += punctuation + m.indent*depth
	switch v := v.(type) {
	case string:
		m.size += len(v)
	case []Value:
		m.size += m.indent * depth
		for _, item := range v {
			m.add(item, depth+1)
		}
	case *Object:
		m.size += m.indent * depth
		for _, member := range v.Members() {
			m.size += punctuation + len(member.Key)
			m.add(member.Value, depth+1)
		}
	}
	limitSize(m.size)
}

func limitSize(size int) {
	if size > maxPrintedSize {
		panic(Unprintable("a value is larger than the limit of 256 MB as JSON"))
	}
}
