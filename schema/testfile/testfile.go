// Package testfile is the model of a *.bgltest.json file. It does no I/O, and reads as much as it can of any text.
package testfile

import (
	"path/filepath"
	"time"

	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

// File is one test file. Its nodes are nil where a key is absent.
type File struct {
	Doc *schema.Document
	// Board is the string that names the board.
	Board *jsontree.Node
	Cases []Case
}

// Case is one run, with the file's settings filled in.
type Case struct {
	Source *jsontree.Node
	Name   string
	Settings
	// Inputs is a list of answers, and Mocks has a list for each node.
	Inputs, Mocks *jsontree.Node
	Expect        Expectation
}

// Settings are what a case takes from its file, unless it has its own.
type Settings struct {
	Invoke bool
	// Start is the string that gives the label, or nil.
	Start *jsontree.Node
	// Replay is the absolute path of the recording, or "".
	Replay   string
	MaxSteps int
	Timeout  time.Duration
	Now      time.Time
}

// Expectation is what must be true of a run.
type Expectation struct {
	// End is the reason, with its default filled in.
	End                            string
	Error, Outputs, Visits, Assert *jsontree.Node
}

// DefaultMaxSteps is how many visits a case may make, unless it says otherwise.
const DefaultMaxSteps = 100_000

var defaults = Settings{MaxSteps: DefaultMaxSteps, Timeout: 30 * time.Second, Now: time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)}

// Read returns the model of a parsed file. What is faulty is left at its default: see Faults.
func Read(doc *schema.Document) *File {
	f := &File{Doc: doc, Board: doc.Root.Get("board")}
	shared := f.settings(doc.Root, defaults)
	for source := range doc.Root.Get("cases").EachItem() {
		if source.Is(jsontree.Object) {
			f.Cases = append(f.Cases, Case{
				Source: source, Name: source.Get("name").Str(), Settings: f.settings(source, shared),
				Inputs: source.Get("inputs"), Mocks: source.Get("mocks"), Expect: expectation(source.Get("expect")),
			})
		}
	}
	return f
}

func (f *File) settings(source *jsontree.Node, s Settings) Settings {
	if mode := source.Get("mode"); mode != nil {
		s.Invoke = mode.Str() == "invoke"
	}
	if start := source.Get("start"); start != nil {
		s.Start = start
	}
	if replay := source.Get("replay").Str(); replay != "" {
		s.Replay = f.Path(replay)
	}
	if steps, ok := Count(source.Get("maxSteps")); ok {
		s.MaxSteps = steps
	}
	if timeout, ok := duration(source.Get("timeout")); ok {
		s.Timeout = timeout
	}
	if now, ok := moment(source.Get("now")); ok {
		s.Now = now
	}
	return s
}

func expectation(source *jsontree.Node) Expectation {
	e := Expectation{End: "done", Error: source.Get("error"), Outputs: source.Get("outputs"), Visits: source.Get("visits"), Assert: source.Get("assert")}
	if end := source.Get("end").Str(); end != "" {
		e.End = end
	} else if e.Error != nil {
		e.End = "error"
	}
	return e
}

// Path returns the absolute form of a path that is written in the file.
func (f *File) Path(written string) string {
	if path := filepath.FromSlash(written); filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(filepath.Dir(f.Doc.Location), written)
}

// Answers returns the inputs as a run takes them.
func (c *Case) Answers() (answers []*value.Object) {
	for _, answer := range c.Inputs.Items() {
		answers = append(answers, answer.ObjectValue())
		if c.Invoke {
			break
		}
	}
	return answers
}

// Count reads a whole number from 0.
func Count(n *jsontree.Node) (int, bool) {
	if !n.Is(jsontree.Number) {
		return 0, false
	}
	number := n.Float()
	return int(number), number >= 0 && float64(int(number)) == number
}

func duration(n *jsontree.Node) (time.Duration, bool) {
	d, err := time.ParseDuration(n.Str())
	return d, err == nil && d > 0
}

func moment(n *jsontree.Node) (time.Time, bool) {
	for _, layout := range []string{time.RFC3339, time.DateOnly} {
		if t, err := time.Parse(layout, n.Str()); err == nil {
			return t, true
		}
	}
	return time.Time{}, false
}
