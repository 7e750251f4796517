package revision

import (
	"hash/maphash"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"bgltools/schema"
	"bgltools/schema/jsontree"
)

// goneFile is a board or a test file of the revision that is no longer on disk.
type goneFile struct {
	location string
	values   valueSet
}

// Earlier returns the path that a file had at the revision, or "" for a new file. One that the revision lacks
// was renamed if it shares most of its values with a file that is gone. Git itself would miss a rename that is not staged, or is reformatted.
func (r *Revision) Earlier(doc *schema.Document) string {
	if has, _ := r.Has(doc.Location); has {
		return doc.Location
	}
	values, earlier, best := valuesOf(doc.Root), "", 0.5
	for _, file := range r.gone() {
		likeness := values.likeness(file.values)
		if filepath.Base(file.location) == filepath.Base(doc.Location) {
			likeness += 0.1 // Of files that are much alike, it is the one that was only moved.
		}
		if likeness > best {
			earlier, best = file.location, likeness
		}
	}
	return earlier
}

func (r *Revision) findGone() (gone []goneFile) {
	for _, name := range slices.Sorted(maps.Keys(r.blobs)) {
		if path.Ext(name) != ".json" {
			continue
		}
		location := filepath.Join(r.root, name)
		if _, err := os.Lstat(location); err == nil {
			continue
		}
		if doc, err := r.Open(location); err == nil && (doc.IsBoard() || schema.HasTestName(name)) {
			gone = append(gone, goneFile{location, valuesOf(doc.Root)})
		}
	}
	return gone
}

// valueSet holds a hash of each scalar of a file with its key, sorted, and each once.
type valueSet []uint64

var seed = maphash.MakeSeed()

func valuesOf(root *jsontree.Node) (set valueSet) {
	var add func(*jsontree.Node)
	add = func(node *jsontree.Node) {
		if node.Text() != "" {
			set = append(set, maphash.Comparable(seed, [2]string{node.Key, node.Text()}))
		}
		for i := range node.Children() {
			add(&node.Children()[i])
		}
	}
	add(root)
	slices.Sort(set)
	return slices.Compact(set)
}

// likeness is the share of the values of both sets that each has.
func (s valueSet) likeness(other valueSet) float64 {
	shared := 0
	for i, j := 0, 0; i < len(s) && j < len(other); {
		switch {
		case s[i] < other[j]:
			i++
		case s[i] > other[j]:
			j++
		default:
			shared, i, j = shared+1, i+1, j+1
		}
	}
	return float64(shared) / float64(max(len(s)+len(other)-shared, 1))
}
