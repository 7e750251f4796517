package report

import (
	"fmt"
	"unicode/utf16"

	"bgltools/schema"
)

// fingerprints name lines so that GitHub code scanning can follow an alert as
// its line moves. They equal those of GitHub's upload action, which warns of any that differ.
type fingerprints struct {
	doc *schema.Document
	// lines holds the lines hashed so far, and next is where the one after them starts.
	lines []fingerprint
	next  int
	seen  map[uint64]int
}

type fingerprint struct {
	hash       uint64
	occurrence int
}

// of returns the fingerprint of a line, counted from 0.
func (f *fingerprints) of(line int) string {
	for len(f.lines) <= line {
		hash := hashAhead(f.doc.Text[f.next:])
		f.next = f.doc.Lines().After(f.next)
		f.seen[hash]++
		f.lines = append(f.lines, fingerprint{hash, f.seen[hash]})
	}
	return fmt.Sprintf("%x:%d", f.lines[line].hash, f.lines[line].occurrence)
}

// hashAhead hashes the first 100 UTF-16 units of text that are not spaces or tabs, with LF for
// every line end. Past the end of text come 0xFFFF and then zeros.
func hashAhead(text string) (hash uint64) {
	const base, length = 37, 100
	units := make([]uint16, 0, length+1)
	for i, r := range text {
		if len(units) >= length {
			break
		}
		switch {
		case r == ' ', r == '\t', r == '\n' && i > 0 && text[i-1] == '\r':
		case r == '\r':
			units = append(units, '\n')
		default:
			units = utf16.AppendRune(units, r)
		}
	}
	for _, unit := range append(units, 0xFFFF)[:length] {
		hash = hash*base + uint64(unit)
	}
	return hash
}
