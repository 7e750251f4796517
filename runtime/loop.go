package runtime

import "slices"

// busiestLoop returns the nodes of the loop, in this board or in a caller, whose nodes were visited most.
func (f *frame) busiestLoop() []Place {
	var busiest *frame
	most := int32(1)
	for ; f != nil; f = f.above() {
		for i := range f.inboxes {
			if f.inboxes[i].visits > most {
				busiest, most = f, f.inboxes[i].visits
			}
		}
	}
	if busiest == nil {
		return nil
	}
	return busiest.loopBehind(most)
}

// loopBehind returns, in the order of its wires, the loop that drives the node with that many visits.
func (f *frame) loopBehind(most int32) (loop []Place) {
	graph := f.graph
	// A node with many visits has a source with many visits. So following such sources back must reach some node twice.
	position := map[int]int{}
	var walked []int
	for index := slices.IndexFunc(f.inboxes, func(box inbox) bool { return box.visits == most }); index >= 0; {
		if first, seen := position[index]; seen {
			for _, member := range slices.Backward(append(walked[first+1:], index)) {
				loop = append(loop, f.placeOf(member))
			}
			return loop
		}
		position[index], walked = len(walked), append(walked, index)
		source := -1
		for _, wire := range graph.Nodes[index].In {
			if from := graph.Edges[wire].FromNode; from >= 0 && f.inboxes[from].visits > 1 && (source < 0 || f.inboxes[from].visits > f.inboxes[source].visits) {
				source = from
			}
		}
		index = source
	}
	return nil
}
