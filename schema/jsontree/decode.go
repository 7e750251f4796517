package jsontree

import "bgltools/schema/value"

// Decode parses text strictly, as JSON.parse does, but for long integers: see IsLongInteger.
// The error gives the place of the first fault.
func Decode(text string) (value.Value, error) {
	p := parser{text: text, decoder: new(decoder)}
	root, errs := p.parse()
	if len(errs) > 0 {
		return nil, errs[0].Explain(text)
	}
	return p.decoder.valueOf(root), nil
}

// decoder turns each node into a value as soon as it is parsed, since a tree takes several times the memory.
type decoder struct {
	// items and members are the children of the containers that are still open.
	items   []value.Value
	members []value.Member
	// closed is the container that was closed last.
	closed value.Value
}

func (d *decoder) valueOf(latest *Node) value.Value {
	if latest.Kind == Array || latest.Kind == Object {
		return d.closed
	}
	return latest.Value()
}

func (d *decoder) add(container Kind, child *Node) {
	if container == Array {
		d.items = append(d.items, d.valueOf(child))
	} else {
		d.members = append(d.members, value.Member{Key: child.Key, Value: d.valueOf(child)})
	}
}

func (d *decoder) close(container Kind, children int) {
	if container == Array {
		first := len(d.items) - children
		d.closed, d.items = append([]value.Value{}, d.items[first:]...), d.items[:first]
	} else {
		first := len(d.members) - children
		d.closed, d.members = value.FromMembers(append([]value.Member{}, d.members[first:]...)), d.members[:first]
	}
}
