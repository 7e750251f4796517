package portflow

import "bgltools/analysis/sema"

// topic is what a question asks about a node or a board.
type topic uint8

const (
	nodeGives topic = iota
	boardIsGiven
	boardReturns
	boardReads
	boardAsks
	boardCallsUnknown
)

// question asks whether something may be true of a port's name. Its node is nil if it is about a board.
type question struct {
	topic topic
	graph *sema.Graph
	node  *sema.Node
	name  string
}

// A question that takes more steps than this is answered "yes", which is safe and bounds the stack.
const deepestProof = 10_000

// proofs answers questions that lead to one another in loops, as wires and calls do. A question is true
// if any that it leads to is, so those of one loop share their answer. Tarjan's algorithm finds the
// loops, and no question is worked on twice.
type proofs struct {
	answers map[question]bool
	// open lists the questions that wait for the answer of one that is still being worked on. position indexes it.
	open     []question
	position map[question]int
	// earliest is the first position in open that the present question has led to.
	earliest int
	depth    int
}

// may answers a question. prove must return true as soon as a question that it asks does.
func (p *proofs) may(q question, prove func() bool) bool {
	if answer, known := p.answers[q]; known || q.name == "" {
		return answer
	}
	if at, isOpen := p.position[q]; isOpen {
		p.earliest = min(p.earliest, at)
		return false
	}
	at, outer := len(p.open), p.earliest
	p.open, p.position[q], p.earliest = append(p.open, q), at, at
	p.depth++
	answer := p.depth > deepestProof || prove()
	p.depth--
	if answer || p.earliest == at {
		for _, settled := range p.open[at:] {
			p.answers[settled] = answer
			delete(p.position, settled)
		}
		p.open = p.open[:at]
	}
	p.earliest = min(outer, p.earliest)
	return answer
}
