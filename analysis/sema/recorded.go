package sema

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"bgltools/analysis/recorded"
	"bgltools/runtime/component"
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
	sample, isKnown := known.byNode[n]
	if !isKnown {
		sample = known.sampleOf(n)
		known.byNode[n] = sample
	}
	if sample == nil {
		return results
	}
	if r.round == 1 {
		known.sampled = append(known.sampled, sampledNode{n, r})
	}
	return shape.WithSamples(results, sample.results, sample.origin)
}

func (r *recordings) sampleOf(n *Node) *nodeSample {
	exchanges := n.exchangesAmong(r.of(r.subject), true)
	if len(exchanges) == 0 && n.graph.Doc != r.subject {
		// A called board's own tests may have given it other URLs than this caller does.
		exchanges = n.exchangesAmong(r.of(n.graph.Doc), false)
	}
	if len(exchanges) == 0 {
		return nil
	}
	const mostJoined = 100
	sample := &nodeSample{origin: exchanges[0].Origin, sent: shape.Never, results: shape.Never}
	for _, x := range exchanges[:min(len(exchanges), mostJoined)] {
		sample.sent = shape.Join(sample.sent, x.Sent)
		if results := n.Definition.Traffic.Gives(&site{Node: n, trusting: true}, x.ContentType, x.Reply); results != nil {
			sample.results = shape.Join(sample.results, results)
		}
	}
	return sample
}

// exchangesAmong returns the node's own exchanges: those that name it, or else those with a URL that the board spells out for it.
// One that names it must have such a URL too, unless trustsName is set and the node's URL is computed.
func (n *Node) exchangesAmong(all []*recorded.Exchange, trustsName bool) []*recorded.Exchange {
	if len(all) == 0 {
		return nil
	}
	traffic, s := n.Definition.Traffic, &site{Node: n, trusting: true}
	addresses := recorded.AddressesIn(component.Fixed(s, traffic.URLPort).Str())
	if addresses != nil {
		trustsName = false
	} else if traffic.URLPort != "" {
		addresses = n.addressesUpstream(traffic.URLPort)
	}
	method := component.Fixed(s, traffic.MethodPort).Str()
	if traffic.MethodPort != "" && component.Absent(s, traffic.MethodPort) {
		method, _ = n.Definition.Ports.Input(traffic.MethodPort).Default.(string)
	}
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
					addresses = append(addresses, recorded.AddressesIn(member.Text)...)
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

// Request is the JSON that a node sends, beside what a recording shows it to have sent.
type Request struct {
	Node *Node
	// Sends is what is sure of the body now, and Recorded is the sample from Origin.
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
		}
	}
	for _, at := range known.sampled {
		if body, sample := at.node.Definition.Traffic.Body, known.byNode[at.node]; body != nil {
			inputs := at.run.settle(func() *shape.Shape { return at.run.inputs(at.node) })
			requests = append(requests, Request{at.node, body(inputs).Sure(), sample.sent, sample.origin})
		}
	}
	return requests
}

func maySend(g *Graph) bool {
	return g.FirstNode(func(n *Node) bool { return n.Board() != nil || n.Definition != nil && n.Definition.Traffic != nil }) >= 0
}
