package rules

import (
	"slices"

	"bgltools/analysis/edit"
	"bgltools/analysis/sema"
	"bgltools/runtime/lang/reading"
	"bgltools/schema/jsontree"
	"bgltools/schema/shape"
	"bgltools/schema/words"
)

// sentSlip is a key that a node sends, where a recording of its request has only a near one.
type sentSlip struct{ key, meant, origin string }

// checkSentKeys reports such keys where the graph writes them: in code, in a configuration, or as the port of a wire.
func checkSentKeys(g *graphCheck) {
	var slips []sentSlip
	for _, request := range g.file.RecordedRequests() {
		for _, slip := range slipsIn(request.Sends, request.Recorded, request.Origin) {
			if !slices.Contains(slips, slip) {
				slips = append(slips, slip)
				g.reportSentKey(request.Node, slip)
			}
		}
	}
}

func slipsIn(sends, recorded *shape.Shape, origin string) (slips []sentSlip) {
	if sends == nil || recorded == nil || sends == shape.Never || recorded == shape.Never {
		return nil
	}
	sent := sends.Names()
	// A key that is still sent cannot be the one that was meant.
	lacking := slices.DeleteFunc(recorded.Names(), func(name string) bool { return slices.Contains(sent, name) })
	for _, field := range sends.Fields() {
		if seen, listed := recorded.Field(field.Name); listed {
			slips = append(slips, slipsIn(field.Shape, seen.Shape, origin)...)
			continue
		}
		// Another letter in the same place makes another setting, as with top_p and top_k.
		meant, isNear := reading.NearKey(field.Name, lacking)
		if isNear && words.IsSlip(field.Name, meant) && (len(meant) != len(field.Name) || words.IsMistyped(field.Name, meant)) {
			slips = append(slips, sentSlip{field.Name, meant, origin})
		}
	}
	return append(slips, slipsIn(sends.Items(), recorded.Items(), origin)...)
}

func (g *graphCheck) reportSentKey(sender *sema.Node, slip sentSlip) {
	verdict := quote(slip.key) + ", which " + named(sender.Node) + " sends, and did not send in " + slip.origin
	for _, node := range g.leadingTo(sender) {
		if places := keysInCode(node.Code(), slip.key); len(places) > 0 {
			p := g.passageOf(node)
			p.suggestIn(p.reportWord(places[0], "writes the key %s", verdict), slip.meant, places...)
			return
		}
		if member := memberNamed(node.Config, slip.key); member != nil {
			f := g.reportAt(node.Node, member, "%s is configured with the key %s", named(node.Node), verdict)
			f.marking(member.KeySpan()).suggest(slip.meant, edit.ReplaceKey(member, slip.meant))
			return
		}
		for _, wire := range node.In {
			if edge := &g.Edges[wire]; edge.CarriesOne() && edge.In == slip.key {
				g.reportWire(edge, "in", "this wire brings the key %s", verdict).suggest(slip.meant, edit.Replace(edge.Source.Get("in"), slip.meant))
				return
			}
		}
	}
}

// leadingTo lists the nodes of the graph whose values may reach a sender, nearest first. To one in another graph, any node may lead.
func (g *graphCheck) leadingTo(sender *sema.Node) (nodes []*sema.Node) {
	if index := g.NodeIndex(sender.ID); index < 0 || g.Node(index) != sender {
		for i := range g.Nodes {
			nodes = append(nodes, g.Node(i))
		}
		return nodes
	}
	nodes = append(nodes, sender)
	seen := map[int]bool{-1: true}
	for i := 0; i < len(nodes); i++ {
		for _, wire := range nodes[i].In {
			if from := g.Edges[wire].FromNode; !seen[from] {
				seen[from], nodes = true, append(nodes, g.Node(from))
			}
		}
	}
	return nodes
}

// keysInCode returns the places where code gives an object that key. code may be nil.
func keysInCode(code *sema.Code, key string) (places []reading.Word) {
	if code == nil || !words.HasWord(code.Text.Text(), key) {
		return nil
	}
	for _, name := range code.Inspect(code.Text.Text()).Names {
		if name.Text == key && (name.Role == reading.Property || name.Role == reading.Member) {
			places = append(places, name.Word)
		}
	}
	return places
}

// memberNamed finds a key at any depth of a value.
func memberNamed(within *jsontree.Node, key string) *jsontree.Node {
	if member := within.Get(key); member != nil || within == nil {
		return member
	}
	for i := range within.Children() {
		if member := memberNamed(&within.Children()[i], key); member != nil {
			return member
		}
	}
	return nil
}
