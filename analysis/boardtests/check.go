package boardtests

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"bgltools/analysis/edit"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/testfile"
	"bgltools/schema/words"
)

// Kind classifies a mistake in a test file.
type Kind uint8

// The kinds. Those before UnknownPort keep the file's cases from running.
const (
	Syntax Kind = iota
	Malformed
	NoBoard
	UnknownNode
	UnknownLabel
	UnknownPort
	RepeatedName
)

// Mistake is something wrong at a place in a test file.
type Mistake struct {
	Kind    Kind
	Span    jsontree.Span
	Message string
	// Meant, if set, is the near name that Fix writes.
	Meant string
	Fix   edit.Edit
}

// Blocks reports whether the file's cases cannot be run.
func (m Mistake) Blocks() bool { return m.Kind < UnknownPort }

type checker struct {
	*Subject
	near     words.Budget
	mistakes []Mistake
}

// Check returns the file's mistakes, in order of position.
func (s *Subject) Check() []Mistake {
	c := &checker{Subject: s}
	for _, fault := range s.Doc.Errors {
		c.add(Syntax, fault.Span, fault.Message)
	}
	for _, fault := range s.Faults() {
		if m := c.add(Malformed, fault.Span(), fault.Message); fault.Key != "" && fault.Kind != schema.MissingKey {
			m.Meant, m.Fix = fault.Key, edit.ReplaceKey(fault.Node, fault.Key)
		}
	}
	c.checkNames()
	if s.Err != nil {
		c.checkBoard()
	} else if s.Graph != nil {
		c.checkLabels()
		for i := range s.Cases {
			c.checkNodes(s.Cases[i].Mocks)
			c.checkNodes(s.Cases[i].Expect.Visits)
			for assertion := range s.Cases[i].Expect.Assert.EachItem() {
				c.checkAssertion(assertion)
			}
		}
		c.checkPorts()
	}
	slices.SortStableFunc(c.mistakes, func(a, b Mistake) int { return a.Span.Start - b.Span.Start })
	return c.mistakes
}

func (c *checker) add(kind Kind, span jsontree.Span, message string) *Mistake {
	c.mistakes = append(c.mistakes, Mistake{Kind: kind, Span: span, Message: message})
	return &c.mistakes[len(c.mistakes)-1]
}

// suggest offers the name that is nearest to word, if one is near. fix writes it.
func (c *checker) suggest(m *Mistake, word string, names []string, fix func(meant string) edit.Edit) {
	if meant, ok := c.near.Near(word, names); ok {
		m.Message += fmt.Sprintf("; did you mean %q?", meant)
		m.Meant, m.Fix = meant, fix(meant)
	}
}

func (c *checker) checkNames() {
	seen := map[string]bool{}
	for i := range c.Cases {
		name := c.Cases[i].Source.Get("name")
		if name.Is(jsontree.String) && seen[name.Text()] {
			c.add(RepeatedName, name.Span(), fmt.Sprintf("an earlier case is named %.80q too, so reports and editors cannot tell them apart", name.Text()))
		}
		seen[name.Str()] = true
	}
}

func (c *checker) checkBoard() {
	m := c.add(NoBoard, c.Board.Span(), c.Err.Error())
	folder, name := filepath.Split(c.Board.Text())
	entries, _ := c.files.List(c.Path(folder))
	var names []string
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".json") && !schema.HasTestName(entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	if !slices.Contains(names, name) && !strings.Contains(name, "#") {
		c.suggest(m, name, names, func(meant string) edit.Edit { return edit.Replace(c.Board, folder+meant) })
	}
}

func (c *checker) checkLabels() {
	entries, reported := c.Graph.Entries, map[*jsontree.Node]bool{}
	for i := range c.Cases {
		if start := c.Cases[i].Start; entries.Tagged && !reported[start] && c.lacksLabel(&c.Cases[i]) {
			reported[start] = true
			label := cmp.Or(start.Str(), schema.DefaultLabel)
			m := c.add(UnknownLabel, cmp.Or(start, c.Board).Span(),
				fmt.Sprintf(`no node has a start tag for %.80q; "start" may be %s`, label, words.QuotedList(entries.Labels)))
			if start != nil {
				c.suggest(m, label, entries.Labels, func(meant string) edit.Edit { return edit.Replace(start, meant) })
			}
		}
	}
}

// lacksLabel allows for a case which shows that a label starts nothing.
func (c *checker) lacksLabel(one *testfile.Case) bool {
	isRead := one.Start == nil || one.Start.Is(jsontree.String) && !one.Start.Broken
	return isRead && len(c.Graph.Entries.For(one.Start.Str())) == 0 && one.Expect.Error == nil
}

func (c *checker) checkNodes(byNode *jsontree.Node) {
	for member := range byNode.EachMember() {
		c.checkNode(member.Key, member.KeySpan(), func(meant string) edit.Edit { return edit.ReplaceKey(member, meant) })
	}
}

// checkNode checks a name such as "caller/id". fix writes another in its place.
func (c *checker) checkNode(name string, at jsontree.Span, fix func(name string) edit.Edit) {
	steps := c.Follow(name)
	switch last := steps[len(steps)-1]; {
	case last.Node != nil:
	case last.Graph != nil:
		id, where := name[last.Span.Start:last.Span.End], "the board"
		if len(steps) > 1 {
			where = fmt.Sprintf("the board that %.80q calls", name[:last.Span.Start-1])
		}
		m := c.add(UnknownNode, at, fmt.Sprintf("%s has no node %.80q", where, id))
		if c.near.Spent() {
			return
		}
		c.suggest(m, id, last.Graph.NodeIDs(), func(meant string) edit.Edit {
			return fix(name[:last.Span.Start] + meant + name[last.Span.End:])
		})
	case !mayCall(steps[len(steps)-2].Node):
		c.add(UnknownNode, at, fmt.Sprintf("%.80q names no node, since %.80q calls no board", name, name[:last.Span.Start-1]))
	}
}
