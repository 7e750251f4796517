package cursor

import (
	"slices"

	"bgltools/analysis/sema"
	"bgltools/runtime/component"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/lists"
)

// inGraph takes the path below the graph's object.
func (p *Place) inGraph(path []*jsontree.Node) {
	switch start := path[:min(len(path), 2)]; {
	case Leads(start, "nodes", AnyItem):
		p.setNode(slices.IndexFunc(p.Graph.Nodes, func(node schema.Node) bool { return node.Source == path[1] }))
		if p.Node != nil {
			p.inNode(path[2:])
		}
	case Leads(start, "edges", AnyItem):
		p.Edge = lists.Locate(p.Graph.Edges, func(edge *schema.Edge) bool { return edge.Source == path[1] })
		if p.Edge != nil {
			p.inWire(path[2:])
		}
	case p.OnKey && Leads(path, "graphs", AnyKey):
		p.Role, p.Named = SubgraphKey, p.graphAmong(p.Graph.Subgraphs)
	case p.OnKey && Leads(path, "modules", AnyKey):
		p.Role, p.Named = ModuleKey, p.Graph.ModuleBoard(p.Name)
	case p.onString() && (Leads(path, "modules", AnyKey, "code") || Leads(path, "modules", AnyKey, "metadata", "source", "code")):
		p.Role, p.Holds = Code, component.JavaScript
	case p.findReference():
		p.Role = Reference
	}
}

func (p *Place) inWire(path []*jsontree.Node) {
	switch {
	case !p.onName():
		return
	case Leads(path, "from") || Leads(path, "to"):
		p.Role = WireEnd
	case Leads(path, "out") || Leads(path, "in"):
		p.Role = WirePort
	default:
		return
	}
	if p.AtSource() {
		p.setNode(p.Edge.FromNode)
	} else {
		p.setNode(p.Edge.ToNode)
	}
}

func (p *Place) inNode(path []*jsontree.Node) {
	switch {
	case len(path) > 1 && path[0] == p.Node.Config:
		p.Configured, p.Holds = path[1:], p.Node.Holds(path[1].Key)
		p.inConfiguration()
	case !p.onName():
	case Leads(path, "id"):
		p.Role = NodeID
	case Leads(path, "type"):
		p.Role = Type
		if p.Node.Provider == sema.URL {
			p.findReference()
		}
	default:
		p.inStartTag(path)
	}
}

func (p *Place) inConfiguration() {
	switch within := p.Configured[1:]; {
	case p.OnKey && len(within) == 0:
		p.Role = ConfigKey
	case p.Holds == component.PortSchema && (p.OnKey && Leads(within, "properties", AnyKey) || p.onString() && Leads(within, "required", AnyItem)):
		p.Role = DeclaredPort
	case p.onString() && len(within) == 0 && IsCode(p.Holds):
		p.Role = Code
	case p.findReference():
		p.Role = Reference
	}
}

// IsCode reports whether a kind of content is a script, an expression or a template.
func IsCode(holds component.Content) bool {
	return holds == component.JavaScript || holds == component.JSONata || holds == component.Template || holds == component.URITemplate
}

func (p *Place) inStartTag(path []*jsontree.Node) {
	for _, tag := range p.Node.Starts {
		if !slices.Contains(path, tag.Source) || tag.Malformed {
			continue
		}
		label := tag.Source.Get("label")
		if p.Value == label || label == nil && (p.Value == tag.Source || p.Value == tag.Source.Get("type")) {
			p.Role, p.Name = StartLabel, tag.Label
		}
	}
}

func (p *Place) findReference() bool {
	if !p.onString() {
		return false
	}
	var references []sema.Reference
	if p.Node != nil {
		references = p.Graph.NodeReferences(p.NodeIndex)
	} else {
		references = p.Graph.References()
	}
	p.Reference = lists.Locate(references, func(r *sema.Reference) bool { return r.Source == p.Value })
	return p.Reference != nil
}

func (p *Place) setNode(index int) {
	if index >= 0 {
		p.Node, p.NodeIndex = p.Graph.Node(index), index
	}
}

func (p *Place) graphAmong(graphs []*schema.Graph) *schema.Graph {
	return lists.Find(graphs, func(g *schema.Graph) bool { return g.Source == p.Value })
}

func (p *Place) onString() bool { return !p.OnKey && p.Value.Kind == jsontree.String }

// onName also takes a number, as the model does for ids and ports.
func (p *Place) onName() bool { return p.onString() || !p.OnKey && p.Value.Kind == jsontree.Number }
