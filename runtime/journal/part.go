package journal

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"bgltools/runtime"
)

// part is the journal of a run, a visit, a call of a board or an item. Its name says where in the run it is, as in
// "the first visit of pay, in item 3, of the second visit of each", and so does not depend on the order in which items run.
type part struct {
	*line
	parent *part
	// id is "#" and the node's id, or "" for a call or an item. count tells it from the others of that id.
	id    string
	count int
	// overlaps is set on an item that earlier ones need not precede.
	overlaps bool
	hashed   string

	children, requests int
	// asked counts the requests, questions and pauses so far, by their digests.
	asked  map[string]int
	random rand.Source
	clock  clock
	// outgoing is the request that Recall has left for Send, and retrying is set once it has left one that had failed.
	outgoing *record
	retrying bool
	// suspects are what is asked for anew if the visit's failure ends the run.
	suspects []*record
}

// Visit implements runtime.Journal.
func (p *part) Visit(id string, count int) runtime.Journal {
	return &part{line: p.line, parent: p, id: "#" + id, count: count}
}

// Next implements runtime.Journal.
func (p *part) Next(overlaps bool) runtime.Journal {
	p.children++
	return &part{line: p.line, parent: p, count: p.children, overlaps: overlaps}
}

// End implements runtime.Journal.
func (p *part) End(failed bool) {
	if p.parent != nil {
		if failed {
			p.parent.suspect(p.suspects...)
		}
		return
	}
	p.end()
	if len(p.suspects) > 0 && !p.journal.options.KeepFailures {
		for _, r := range p.suspects {
			r.Again = true
		}
		_ = p.journal.write(p.suspects...) // Close reports it.
	}
}

// suspect notes records under the visit that the part belongs to, or under the run.
func (p *part) suspect(records ...*record) {
	for p.id == "" && p.parent != nil {
		p = p.parent
	}
	p.journal.mutex.Lock()
	defer p.journal.mutex.Unlock()
	p.suspects = append(p.suspects, records...)
}

func (p *part) name() string {
	if p.hashed == "" && p.parent != nil {
		p.hashed = digest(p.parent.name(), p.id, strconv.Itoa(p.count))
	}
	return p.hashed
}

// key returns that of the nth time, from 0, that the part asks for the thing with this digest.
func (p *part) key(asked string, nth int) string { return digest(p.name(), asked, strconv.Itoa(nth)) }

// nextKey returns the key of the next such time.
func (p *part) nextKey(asked string) string {
	if p.asked == nil {
		p.asked = map[string]int{}
	}
	p.asked[asked]++
	return p.key(asked, p.asked[asked]-1)
}

// path returns the ids of the nodes from the top board down to the part.
func (p *part) path() string {
	var ids []string
	for ; p != nil; p = p.parent {
		if p.id != "" {
			ids = append(ids, p.id[1:])
		}
	}
	slices.Reverse(ids)
	return strings.Join(ids, " > ")
}

// items returns those that the part is in and that may overlap, by the name of the visit that runs their list.
func (p *part) items() map[string]int {
	items := map[string]int{}
	for ; p != nil; p = p.parent {
		if p.overlaps {
			items[p.parent.name()] = p.count
		}
	}
	return items
}

// Random implements runtime.Journal.
func (p *part) Random() rand.Source {
	if p.random == nil {
		p.random = rand.NewChaCha8(sum(string(p.journal.randomSeed()), strconv.Itoa(p.number), p.name()))
	}
	return p.random
}
