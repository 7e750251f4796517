package testfile

import (
	"fmt"

	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

// Faults returns what is wrong with the file's values, whatever its board holds. Syntax errors are in Doc.
func (f *File) Faults() []schema.Fault {
	found := faults(schema.TestsSchema().Validate(f.Doc.Root))
	for _, repeat := range f.Doc.Root.Repeats() {
		found.add(repeat.Later, "%.80q is given twice in this object, so the first would be lost: make them one", repeat.Later.Key)
	}
	found.inSettings(f.Doc.Root)
	for i := range f.Cases {
		c := &f.Cases[i]
		found.inSettings(c.Source)
		for mocks := range c.Mocks.EachMember() {
			found.inMocks(mocks)
		}
		for count := range c.Expect.Visits.EachMember() {
			found.inCount(count)
		}
		if c.Expect.Error != nil && c.Expect.End != "error" {
			found.add(c.Expect.Error, "a run that ends as %q has no error; remove \"end\" or \"error\"", c.Expect.End)
		}
	}
	return found
}

type faults []schema.Fault

func (f *faults) add(node *jsontree.Node, format string, args ...any) {
	if !node.Broken {
		*f = append(*f, schema.Fault{Kind: schema.WrongValue, Node: node, Message: fmt.Sprintf(format, args...)})
	}
}

// inSettings leaves a value of the wrong type to the JSON Schema.
func (f *faults) inSettings(source *jsontree.Node) {
	f.inCount(source.Get("maxSteps"))
	if _, ok := duration(source.Get("timeout")); !ok && source.Get("timeout").Is(jsontree.String) {
		f.add(source.Get("timeout"), `"timeout" must be a duration above zero, such as "500ms", "30s" or "2m"`)
	}
	if _, ok := moment(source.Get("now")); !ok && source.Get("now").Is(jsontree.String) {
		f.add(source.Get("now"), `"now" must be a time with its zone, such as "2026-01-01T00:00:00Z", or a date`)
	}
}

func (f *faults) inCount(member *jsontree.Node) {
	if _, ok := Count(member); !ok && member.Is(jsontree.Number) {
		f.add(member, "%.80q must be a whole number from 0", member.Key)
	}
}

func (f *faults) inMocks(mocks *jsontree.Node) {
	if mocks.Is(jsontree.Array) && len(mocks.Children()) == 0 {
		f.add(mocks, "the list of mocks for %.80q is empty, so its visits have nothing to give", mocks.Key)
	}
	for mock := range mocks.EachItem() {
		switch failure := mock.Get("error"); {
		case mock.Is(jsontree.Object) && len(mock.Children()) == 0, failure != nil && mock.Get("results") != nil:
			f.add(mock, `a mock has either "results" or "error"`)
		case failure != nil && value.Empty(failure.Value()):
			f.add(failure, `"error" must be a message or an object: an empty one fails no node`)
		}
	}
}
