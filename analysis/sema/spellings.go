package sema

// nameCounts tells how often each name is written in a graph: as an id, at an end of a wire, as a configured key, or as a port of a schema or a template.
type nameCounts map[string]int

// Uses counts the places in the graph that write a name. Of two spellings, the rarer is more likely the typo.
func (g *Graph) Uses(name string) int { return (*Memo(g, countNames))[name] }

func countNames(g *Graph) *nameCounts {
	counts := nameCounts{}
	for i := range g.Edges {
		counts[g.Edges[i].Out]++
		counts[g.Edges[i].In]++
	}
	for i := range g.nodes {
		node := g.Node(i)
		counts[node.ID]++
		for _, member := range node.Config.Members() {
			counts[member.Key]++
			for _, property := range member.Get("properties").Members() {
				counts[property.Key]++
			}
			for _, name := range member.Get("required").Items() {
				counts[name.Str()]++
			}
		}
		for _, port := range node.Ports().Inputs {
			counts[port.Name] += len(port.Mentions)
		}
		for _, port := range node.Ports().Outputs {
			counts[port.Name] += len(port.Mentions)
		}
	}
	return &counts
}
