package journal

import (
	"fmt"

	"bgltools/runtime"
	"bgltools/schema/value"
)

// line is one run: a line of a batch, or line 0. A batch holds only those that are at work.
type line struct {
	journal *Journal
	number  int
	// past holds the records that have not been used yet, and unmet those of them that may have changed something.
	past, unmet map[string]*record
	// displaced is a changing request of a later line, if this one's inputs are not those that it had.
	displaced *record
	// cutShort is set when an unknown outcome has ended the line, which so could not meet the rest of its past.
	cutShort bool

	// lists has the last list that Shortcut was given, by a node's id and a port.
	lists map[[2]string]hashedList

	passwords []secret
	// secrets is the journal's vault with the passwords added, and base is the one that it was made from.
	secrets, base *vault
}

// batch is what the lines of a batch know of each other.
type batch struct {
	begun int
	// exhausted is set once a line had no past. No later one has any.
	exhausted bool
	// unmet counts those of the lines at work. stray is the earliest that a line has ended without meeting.
	unmet int
	stray *record
	// ahead is what nextChange found last. searchedAll is set once it found the journal's end.
	ahead       *record
	searchedAll bool
}

func (j *Journal) newLine(number int, past []Entry) (*line, error) {
	l := &line{journal: j, number: number, past: make(map[string]*record, len(past)), unmet: map[string]*record{}}
	for _, entry := range past {
		r, err := readEntry(entry)
		if err != nil {
			return nil, err
		}
		l.past[r.key] = r
	}
	for key, r := range l.past {
		if r.Change != nil && !r.Change.Replaced {
			l.unmet[key] = r
		}
	}
	return l, nil
}

// root returns the part of the line's whole run.
func (l *line) root() *part {
	l.journal.batch.unmet += len(l.unmet)
	return &part{line: l}
}

// take returns a record of the past, or nil. It is then met.
func (l *line) take(key string) *record {
	r := l.past[key]
	delete(l.past, key)
	l.meet(key)
	return r
}

func (l *line) meet(key string) {
	if l.unmet[key] != nil {
		delete(l.unmet, key)
		l.journal.batch.unmet--
	}
}

func (l *line) end() {
	b := &l.journal.batch
	b.unmet -= len(l.unmet)
	if r := l.firstUnmet(); r != nil && !l.cutShort && (b.stray == nil || r.isBefore(b.stray)) {
		b.stray = r
	}
}

func (l *line) firstUnmet() (first *record) {
	for _, r := range l.unmet {
		if first == nil || r.isBefore(first) {
			first = r
		}
	}
	return first
}

// Line implements runtime.Journal.
func (p *part) Line(inputs *value.Object) (runtime.Journal, error) {
	l, err := p.journal.beginLine(inputs)
	if err != nil {
		return nil, p.journal.fail(fmt.Errorf("the journal cannot be read: %w", err))
	}
	return l.root(), p.journal.failure()
}

func (j *Journal) beginLine(inputs *value.Object) (*line, error) {
	j.batch.begun++
	l, err := j.readLine(j.batch.begun)
	if err != nil {
		return nil, err
	}
	j.batch.exhausted = len(l.past) == 0
	rest, _ := l.withoutPasswords(inputs, j.run.Inputs)
	given := digest(l.vault().masked(value.JSON(rest)))
	before := l.take(inputsKey)
	if before != nil && string(before.body) != given {
		if l.displaced, err = j.nextChange(l.number); err != nil {
			return nil, err
		}
	}
	if before == nil && j.keep(&record{line: l.number, key: inputsKey, body: []byte(given)}) {
		_ = j.write() // Line reports it.
	}
	return l, nil
}

func (j *Journal) readLine(number int) (*line, error) {
	if j.options.ReadLine == nil || j.batch.exhausted {
		return j.newLine(number, nil)
	}
	past, err := j.options.ReadLine(number)
	if err != nil {
		return nil, err
	}
	return j.newLine(number, past)
}

// nextChange returns a changing request of the first line after that one which has any, or nil.
func (j *Journal) nextChange(after int) (*record, error) {
	b := &j.batch
	for number := after + 1; !b.searchedAll && (b.ahead == nil || b.ahead.line <= after); number++ {
		l, err := j.readLine(number)
		if err != nil {
			return nil, err
		}
		b.ahead, b.searchedAll = l.firstUnmet(), len(l.past) == 0
	}
	return b.ahead, nil
}
