package sema

import (
	"slices"

	"bgltools/runtime/component"
)

// A "*" wire that carries more names than this counts as carrying any, which keeps long chains of them linear.
const mostStarredPorts = 32

// PortSet is the ports that may travel over "*" wires.
type PortSet struct {
	// Names are the known ones.
	Names []string
	// Open is set when there may be any others.
	Open bool
}

// Has reports whether port may be in the set.
func (s *PortSet) Has(port string) bool { return s.Open || slices.Contains(s.Names, port) }

// Full reports whether Names has no room left, so that it may lack some known names.
func (s *PortSet) Full() bool { return len(s.Names) == mostStarredPorts }

func (s *PortSet) add(name string) {
	switch {
	case slices.Contains(s.Names, name):
	case !s.Full():
		s.Names = append(s.Names, name)
	default:
		s.Open = true
	}
}

// merge reports whether the set grew.
func (s *PortSet) merge(other PortSet) bool {
	count, wasOpen := len(s.Names), s.Open
	s.Open = s.Open || other.Open
	if count == 0 {
		s.Names = slices.Clip(other.Names)
	} else if !s.Full() || !s.Open {
		for _, name := range other.Names {
			s.add(name)
		}
	}
	return len(s.Names) > count || s.Open != wasOpen
}

// list is one of a node's lists of names.
type list uint8

const (
	configured list = iota
	wired
	inputs
	outputs
	listCount
)

// lookups index the lists that are too long to search.
type lookups [listCount]map[string]int

// find returns the index of the last item with that name, or -1.
func (n *Node) find(in list, length int, name string, nameAt func(int) string) int {
	const longestSearch = 16
	if length <= longestSearch {
		for i := length - 1; i >= 0; i-- {
			if nameAt(i) == name {
				return i
			}
		}
		return -1
	}
	if n.lookups == nil {
		n.lookups = new(lookups)
	}
	if n.lookups[in] == nil {
		n.lookups[in] = make(map[string]int, length)
		for i := range length {
			n.lookups[in][nameAt(i)] = i + 1
		}
	}
	return n.lookups[in][name] - 1
}

// port returns the first port with that name, since a component's own come before those it takes on.
func (n *Node) port(in list, ports []component.Port, name string) *component.Port {
	last := len(ports) - 1
	if i := n.find(in, len(ports), name, func(i int) string { return ports[last-i].Name }); i >= 0 {
		return &ports[last-i]
	}
	return nil
}
