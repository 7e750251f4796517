package sema

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"bgltools/analysis/recorded"
	"bgltools/runtime/component"
	"bgltools/runtime/lang/reading"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/shape"
)

// recordings is what a resolver knows from the recordings of tests.
type recordings struct {
	source recorded.Source
	// subject is the file that is asked about. Its tests also speak for the nodes of the boards that it calls.
	subject *schema.Document
	byFile  map[*schema.Document][]*recorded.Exchange
	byNode  map[*Node]*nodeSample
	// sampled lists the nodes that have a sample, with the runs in which they were reached.
	sampled []sampledNode
}

// nodeSample joins what the recordings show of one node.
type nodeSample struct {
	origin        string
	sent, results *shape.Shape
}

type sampledNode struct {
	node *Node
	run  *shapeRun
}

// UseRecordings adds samples to the shapes of a file, from the recordings of its tests. Call it before the first question.
func (r *Resolver) UseRecordings(source recorded.Source, subject *schema.Document) {
	r.recordings = &recordings{source: source, subject: subject, byFile: map[*schema.Document][]*recorded.Exchange{}, byNode: map[*Node]*nodeSample{}}
}

func (r *recordings) of(doc *schema.Document) []*recorded.Exchange {
	exchanges, known := r.byFile[doc]
	if !known && filepath.IsAbs(doc.Location) {
		exchanges = r.source(doc.Location)
		r.byFile[doc] = exchanges
	}
	return exchanges
}

// withSamples fills in a node's results from its recorded replies.
func (r *shapeRun) withSamples(n *Node, results *shape.Shape) *shape.Shape {
	known := r.graph.resolver.recordings
	if known == nil || n.Definition == nil || n.Definition.Traffic == nil {
		return results
	}
	sample := known.sampleOf(n, n.Definition.Traffic)
	if sample == nil {
		return results
	}
	if r.round == 1 {
		known.sampled = append(known.sampled, sampledNode{n, r})
	}
	return shape.WithSamples(results, sample.results, sample.origin)
}

// sampleOf returns nil if no recording shows the node's traffic.
func (r *recordings) sampleOf(n *Node, traffic *component.Traffic) *nodeSample {
	sample, isKnown := r.byNode[n]
	if !isKnown {
		sample = r.join(n, traffic)
		r.byNode[n] = sample
	}
	return sample
}

func (r *recordings) join(n *Node, traffic *component.Traffic) *nodeSample {
	exchanges := n.exchangesAmong(r.of(r.subject), traffic, true)
	if len(exchanges) == 0 && n.graph.Doc != r.subject {
		// A called board's own tests may have given it other URLs than this caller does.
		exchanges = n.exchangesAmong(r.of(n.graph.Doc), traffic, false)
	}
	if len(exchanges) == 0 {
		return nil
	}
	const mostJoined = 100
	sample := &nodeSample{origin: exchanges[0].Origin, sent: shape.Never, results: shape.Never}
	for _, x := range exchanges[:min(len(exchanges), mostJoined)] {
		sample.sent = shape.Join(sample.sent, x.Sent)
		if results := traffic.Gives(&site{Node: n, trusting: true}, x.ContentType, x.Reply); results != nil {
			sample.results = shape.Join(sample.results, results)
		}
	}
	return sample
}

// exchangesAmong returns the node's own exchanges: those that name it, or else those with a URL that the board spells out for it.
// One that names it must have such a URL too, unless trustsName is set and the node's URL is computed.
func (n *Node) exchangesAmong(all []*recorded.Exchange, traffic *component.Traffic, trustsName bool) []*recorded.Exchange {
	if len(all) == 0 {
		return nil
	}
	addresses, method, isFixed := n.target(traffic)
	trustsName = trustsName && !isFixed
	name := n.graph.FullName(n.ID)
	var named, others []*recorded.Exchange
	for _, x := range all {
		fits := func(pattern *regexp.Regexp) bool {
			return pattern.MatchString(strings.TrimSuffix(x.Address, traffic.Path))
		}
		switch {
		case method != "" && !strings.EqualFold(method, x.Method):
		case x.Node == name && (trustsName || slices.ContainsFunc(addresses, fits)):
			named = append(named, x)
		case named == nil && slices.ContainsFunc(addresses, fits):
			others = append(others, x)
		}
	}
	if named != nil {
		return named
	}
	return others
}

// target returns what the board says of where a node's requests go. isFixed is set if that is the one URL that it can have.
func (n *Node) target(traffic *component.Traffic) (addresses []*regexp.Regexp, method string, isFixed bool) {
	if code := n.Code(); code != nil {
		return recorded.AddressesIn(code.Text.Text()), "", false
	}
	s := &site{Node: n, trusting: true}
	method = component.Fixed(s, traffic.MethodPort).Str()
	if traffic.MethodPort != "" && component.Absent(s, traffic.MethodPort) {
		method, _ = n.Definition.Ports.Input(traffic.MethodPort).Default.(string)
	}
	addresses = recorded.AddressesIn(component.Fixed(s, traffic.URLPort).Str())
	if addresses != nil || traffic.URLPort == "" {
		return addresses, method, addresses != nil
	}
	return n.addressesUpstream(traffic.URLPort), method, false
}

// addressesUpstream returns the URLs that are written in the nearest nodes that lead to a port.
func (n *Node) addressesUpstream(port string) (addresses []*regexp.Regexp) {
	const farthest, widest = 3, 32
	wires := slices.DeleteFunc(slices.Clone(n.In), func(wire int32) bool {
		edge := &n.graph.Edges[wire]
		return edge.In != port && !edge.CarriesAll()
	})
	for range farthest {
		var next []int32
		for _, wire := range wires[:min(len(wires), widest)] {
			from := n.graph.Edges[wire].FromNode
			if from < 0 {
				continue
			}
			// A URL may come out of a reply, a called board or an answer, and then nothing here spells it.
			source := n.graph.Node(from)
			if source.Definition == nil || source.Definition.Traffic != nil || source.Definition.Ports.Boundary != component.Inside {
				continue
			}
			for _, member := range source.Config.Members() {
				if member.Is(jsontree.String) {
					addresses = append(addresses, recorded.AddressesIn(member.Text())...)
				}
			}
			next = append(next, source.In...)
		}
		if addresses != nil {
			break
		}
		wires = next
	}
	return addresses
}

// recordedCapability returns the component that a module imports to make requests, with the sample of all of them. Both are nil if there is none.
func (c *Code) recordedCapability() (*component.Definition, *nodeSample) {
	resolver := c.node.graph.resolver
	if resolver.recordings == nil || c.Module == nil {
		return nil, nil
	}
	for _, imported := range c.Program.Imports {
		name, isCapability := strings.CutPrefix(imported.From.Text, "@")
		if definition := resolver.Components.Lookup(name); isCapability && definition != nil && definition.Traffic != nil {
			if sample := resolver.recordings.sampleOf(c.node, definition.Traffic); sample != nil {
				return definition, sample
			}
		}
	}
	return nil, nil
}

// Answers returns the sample of what a module's capabilities give, by their names, or nil.
func (c *Code) Answers() *shape.Shape {
	definition, sample := c.recordedCapability()
	if sample == nil {
		return nil
	}
	results := c.node.graph.resolver.declaredShape(definition.Ports.Outputs, shape.Open)
	return component.Giving(definition.Name, shape.WithSamples(results, sample.results, sample.origin))
}

// readVisit reads the code as its node runs it, with the recorded answers of its capabilities.
func (c *Code) readVisit(argument *shape.Shape) *reading.Reading {
	found := c.read(c.Use.Function, argument)
	if answers := c.Answers(); answers.Origin() != "" {
		return found.WithSamples(c.Program.InspectAnswered("", argument, answers), answers.Origin())
	}
	return found
}

// requests returns those that a module makes through a capability.
func (c *Code) requests() (requests []Request) {
	definition, sample := c.recordedCapability()
	if sample == nil || definition.Traffic.Body == nil {
		return nil
	}
	for _, call := range c.Reading().Calls {
		if call.Capability == definition.Name {
			requests = append(requests, Request{c.node, sentJSON(definition.Traffic.Body(call.Argument)), sample.sent, sample.origin})
		}
	}
	return requests
}

// sentJSON returns what is known of the JSON in a body, which may be text already.
func sentJSON(body *shape.Shape) *shape.Shape { return cmp.Or(body.Parsed(), body.Sure()) }

// Request is the JSON that a node sends, beside what a recording shows it to have sent.
type Request struct {
	Node *Node
	// Sends is the body now, and Recorded is the sample from Origin.
	Sends, Recorded *shape.Shape
	Origin          string
}

// RecordedRequests returns those of the file's nodes, and of the nodes of the boards that these call.
func (f *File) RecordedRequests() (requests []Request) {
	known := f.Resolver.recordings
	if known == nil || !slices.ContainsFunc(f.Graphs(), maySend) || len(known.of(f.Doc)) == 0 {
		return nil
	}
	for _, g := range f.Graphs() {
		for i := range g.nodes {
			g.nodes[i].Results()
			if code := g.nodes[i].Code(); code != nil {
				requests = append(requests, code.requests()...)
			}
		}
	}
	for _, at := range known.sampled {
		if body, sample := at.node.Definition.Traffic.Body, known.byNode[at.node]; body != nil {
			inputs := at.run.settle(func() *shape.Shape { return at.run.inputs(at.node) })
			requests = append(requests, Request{at.node, sentJSON(body(inputs)), sample.sent, sample.origin})
		}
	}
	return requests
}

func maySend(g *Graph) bool {
	return g.FirstNode(func(n *Node) bool {
		return n.Board() != nil || n.Definition != nil && (n.Definition.Traffic != nil || n.Code() != nil && n.Code().Module != nil)
	}) >= 0
}
