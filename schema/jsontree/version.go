package jsontree

// Version is a text that has no syntax error, with its tree. The zero value stands for none.
type Version struct {
	Text string
	Root *Node
}

// unchanged is what a text has in common with an earlier version: its first head bytes, and its last tail bytes.
type unchanged struct {
	earlier    Version
	head, tail int
}

// compare returns nil without a version. It does so too for a text that could pass MaxValues, since only parsing counts them.
func (v Version) compare(text string) *unchanged {
	if v.Root == nil || len(text) > MaxValues {
		return nil
	}
	const block = 256 // Only whole blocks are compared, which is many times faster.
	head, tail, shorter := 0, 0, min(len(text), len(v.Text))
	for head+block <= shorter && text[head:][:block] == v.Text[head:][:block] {
		head += block
	}
	for tail+block <= shorter && text[len(text)-tail-block:][:block] == v.Text[len(v.Text)-tail-block:][:block] {
		tail += block
	}
	return &unchanged{earlier: v, head: head, tail: tail}
}

// findUnchanged returns the earlier container that stands unchanged at pos, at the same depth, or nil.
func (p *parser) findUnchanged() *Node {
	u, offset := p.unchanged, p.pos
	if u == nil {
		return nil
	}
	end := u.head
	if offset >= len(p.text)-u.tail {
		offset, end = offset+len(u.earlier.Text)-len(p.text), len(u.earlier.Text)
	}
	if offset >= end {
		return nil
	}
	n := u.earlier.Root
	for range p.open {
		i := n.childAt(offset)
		if i < 0 {
			return nil
		}
		n = &n.Children()[i]
	}
	if int(n.start) != offset || int(n.end) > end {
		return nil
	}
	return n
}

// move returns a deep copy of nodes that now stand shift bytes further on.
func (p *parser) move(nodes []Node, shift int32) []Node {
	moved := p.take(len(nodes))
	for i := range nodes {
		from, to := &nodes[i], &moved[i]
		to.Kind, to.start, to.end = from.Kind, from.start+shift, from.end+shift
		if from.IsMember() {
			to.keyStart, to.keyEnd = from.keyStart+shift, from.keyEnd+shift
			to.Key = p.content(from.Key, to.KeySpan().Inside())
		}
		switch from.Kind {
		case Array, Object:
			to.setChildren(p.move(from.Children(), shift))
		case String:
			to.setText(String, p.content(from.Text(), to.Span().Inside()))
		default:
			to.setText(from.Kind, p.text[to.start:to.end])
		}
	}
	return moved
}

// content takes a string from the new text, so that the earlier text can be freed. One with an escape has its own memory.
func (p *parser) content(decoded string, written Span) string {
	if len(decoded) < written.End-written.Start {
		return decoded
	}
	return p.text[written.Start:written.End]
}
