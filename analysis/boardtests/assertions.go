package boardtests

import (
	"fmt"
	"slices"
	"strings"

	"bgltools/analysis/edit"
	"bgltools/runtime/lang/javascript"
	"bgltools/runtime/lang/reading"
	"bgltools/schema/jsontree"
	"bgltools/schema/shape"
	"bgltools/schema/value"
	"bgltools/schema/words"
)

// Read is a name that an assertion reads: a port of an Answer or an Output, or with the role Calls, a node.
type Read struct {
	Role Role
	// Word's span counts bytes of the assertion.
	reading.Word
	Assertion *jsontree.Node
}

const scriptStart = "async ({inputs, outputs, calls}) => ("

func scriptOf(assertion *jsontree.Node) *javascript.Program {
	return javascript.Script(scriptStart + strings.TrimRight(assertion.Str(), "; \t\r\n") + "\n)")
}

// marked returns the shape of objects that can be recognized wherever code hands them, by a member that no code names.
func marked(role Role) *shape.Shape {
	return shape.ObjectOf(shape.Open, shape.Field{Name: mark(role), Shape: shape.Of(shape.String)})
}

func mark(role Role) string { return fmt.Sprint("\x00", role) }

// Reads lists what the file's assertions read, also through a parameter, as in outputs.every((o) => o.total).
func (s *Subject) Reads() (reads []Read) {
	for i := range s.Cases {
		for assertion := range s.Cases[i].Expect.Assert.EachItem() {
			reads = append(reads, readsOf(assertion)...)
		}
	}
	return reads
}

func readsOf(assertion *jsontree.Node) (reads []Read) {
	variables := shape.ObjectOf(shape.Closed,
		shape.Field{Name: "inputs", Shape: shape.ArrayOf(marked(Answer))},
		shape.Field{Name: "outputs", Shape: shape.ArrayOf(marked(Output))},
		shape.Field{Name: "calls", Shape: marked(Calls)},
	)
	for _, name := range scriptOf(assertion).Inspect("run", variables).Names {
		for _, role := range []Role{Answer, Output, Calls} {
			if field, isMarked := name.Owner.Field(mark(role)); name.Role == reading.Member && isMarked && !field.Optional {
				name.Span = jsontree.Span{Start: name.Span.Start - len(scriptStart), End: name.Span.End - len(scriptStart)}
				reads = append(reads, Read{role, name.Word, assertion})
			}
		}
	}
	return reads
}

// Rename returns the part of the assertion to replace, and its new text, so that it reads another name.
func (r Read) Rename(name string) (jsontree.Span, string) {
	span, before, written := r.Span, r.Assertion.Text()[:r.Span.Start], name
	isQuoted := strings.ContainsAny(before[max(len(before)-1, 0):], "\"'`")
	if isQuoted {
		span = jsontree.Span{Start: span.Start - 1, End: span.End + 1}
	}
	if isQuoted || !words.IsIdentifier(name) {
		written = value.JSON(name)
	}
	switch {
	case r.Shorthand:
		written += ": " + r.Text
	case written == name || isQuoted:
	case strings.HasSuffix(before, "?."):
		written = "[" + written + "]"
	case strings.HasSuffix(before, "."):
		span.Start, written = span.Start-1, "["+written+"]"
	}
	return span, written
}

func (r Read) fix(name string) edit.Edit {
	span, written := r.Rename(name)
	return edit.Replace(r.Assertion, r.Assertion.Text()[:span.Start]+written+r.Assertion.Text()[span.End:])
}

func (c *checker) checkAssertion(assertion *jsontree.Node) {
	if scriptOf(assertion).TestsAnAssignment() {
		c.add(Malformed, assertion.Span(), `this assertion assigns, so it tests nothing: compare with "==="`)
	}
	for _, read := range readsOf(assertion) {
		if read.Role == Calls {
			c.checkNode(read.Text, assertion.Span(), read.fix)
			continue
		}
		if read.Role != Output || !c.Graph.Whole() {
			continue
		}
		if ports := c.Ports(Values{Role: Output}); !ports.Open && !slices.Contains(ports.Names, read.Text) {
			m := c.add(UnknownPort, assertion.Span(), fmt.Sprintf("the assertion reads %.80q, and no output of the board has that port", read.Text))
			c.suggest(m, read.Text, ports.Names, read.fix)
		}
	}
}
