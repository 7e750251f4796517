package runtime

import (
	"cmp"

	"bgltools/schema"
)

// Entries are the entry points of a graph under every label.
type Entries struct {
	// Tagged is set when the graph has start tags. Its entries are then the
	// tagged nodes, which never wait for a port in a run of their label.
	Tagged bool
	// Labels lists the labels that have entries and that a run can ask for, as
	// they first appear. An untagged graph has at most "default".
	Labels []string

	byLabel map[string][]int
	unwired []int
}

// EntryPoints works out where runs of a graph start. Runs, findings and lenses all use it.
func EntryPoints(g *schema.Graph) Entries {
	entries := Entries{byLabel: map[string][]int{}}
	for i := range g.Nodes {
		node := &g.Nodes[i]
		if node.Shadowed {
			continue
		}
		if len(node.In) == 0 {
			entries.unwired = append(entries.unwired, i)
		}
		for _, tag := range node.Starts {
			entries.Tagged = true
			if !tag.Malformed && tag.Label != "" {
				entries.add(tag.Label, i)
			}
		}
	}
	if !entries.Tagged && len(entries.unwired) > 0 {
		entries.Labels = []string{schema.DefaultLabel}
	}
	return entries
}

// For returns the indexes of the nodes at which a run with that start argument begins, in order.
func (e Entries) For(start string) []int {
	if !e.Tagged {
		return e.unwired
	}
	return e.byLabel[cmp.Or(start, schema.DefaultLabel)]
}

func (e *Entries) add(label string, node int) {
	nodes := e.byLabel[label]
	if len(nodes) == 0 {
		e.Labels = append(e.Labels, label)
	} else if nodes[len(nodes)-1] == node {
		return
	}
	e.byLabel[label] = append(nodes, node)
}
