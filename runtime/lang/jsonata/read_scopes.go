package jsonata

import (
	"slices"
	"strings"
	"unicode"

	"bgltools/runtime/lang/reading"
	"bgltools/schema/shape"
	"bgltools/schema/words"
)

// This file finds the names that are looked up somewhere else than their author meant, and the strings that were meant as names.

// place says how a field stands in its path.
type place struct {
	// start is where a name begins that is looked up on the context: the first of its path, or the one after "$.". Otherwise it is -1.
	start int
	// next is the name that is read from it in turn, or "".
	next string
	// isAsked is set if the path is itself a condition, and so may well find nothing.
	isAsked bool
}

func (r *reader) placeIn(p *path, i int) place {
	at := place{start: -1, isAsked: r.asked == node(p)}
	if i == 0 || i == 1 && pathText(p.steps[0].expression) == "$" && p.steps[0].stages == nil {
		at.start = p.steps[0].at.start
	}
	if i+1 < len(p.steps) && is[*field](p.steps[i+1].expression) {
		at.next = pathText(p.steps[i+1].expression)
	}
	return at
}

// bareField returns the name that an expression consists of, or nil.
func bareField(n node) *field {
	p, isPath := n.(*path)
	if !isPath || len(p.steps) != 1 || p.steps[0].stages != nil || p.group != nil {
		return nil
	}
	name, _ := p.steps[0].expression.(*field)
	return name
}

// spelt returns a name as a path writes it.
func spelt(name string) string {
	if strings.ContainsFunc(name, func(c rune) bool { return c != '_' && !unicode.IsLetter(c) && !unicode.IsDigit(c) }) {
		return "`" + name + "`"
	}
	return name
}

// checkUnquoted notes a name such as unit-price, which the owner lists, and which is read as a subtraction. It returns that name.
func (r *reader) checkUnquoted(n *field, owner *shape.Shape) (reading.Word, bool) {
	if n.at.end >= len(r.text) || r.text[n.at.end] != '-' || r.text[n.at.start] == '`' {
		return reading.Word{}, false
	}
	rest := r.text[n.at.start:]
	after := strings.TrimLeftFunc(rest, func(c rune) bool { return c == '-' || c == '_' || unicode.IsLetter(c) || unicode.IsDigit(c) })
	word := r.written(span{n.at.start, len(r.text) - len(after)})
	// Of an unknown owner, as in headers.content-type, the clue is that the context lacks what would be subtracted.
	last := word.Text[strings.LastIndex(word.Text, "-")+1:]
	context := r.document.shape
	isLikely := owner.Others() == shape.Open && !owner.Lists(n.name) && r.nesting == 1 && context.Others() == shape.Closed && !context.Lists(last) &&
		last != "" && unicode.IsLetter(rune(last[0])) && !strings.HasPrefix(after, "(")
	if !owner.Lists(word.Text) && !isLikely {
		return reading.Word{}, false
	}
	r.suspectAt(word, reading.Misread, 0, "reads %s as a subtraction: a name with a hyphen needs backticks", word.Text).Rewrite = spelt(word.Text)
	r.skipped = span{word.Span.Start, word.Span.End}
	return word, true
}

// checkField notes a name that its owner does not list.
func (r *reader) checkField(word reading.Word, at place, focus outcome, in *frame) {
	name, owner := word.Text, leaves(focus.shape)
	if owner.Others() != shape.Open || r.document.shape.Lists(name) {
		r.steps += len(r.text) / 1024 // The text may be searched.
	}
	if !focus.isDocument && at.start >= 0 && r.checkOuterName(word, at, owner) {
		return
	}
	miss := reading.Miss{Name: name, Members: owner.Names(), Others: owner.Others(), Guarded: r.guards > 0}
	if near, found := miss.Meant(r.text); found {
		if !focus.isDocument {
			r.found.AddFault(reading.Fault{Kind: reading.UnknownMember, Word: word, Near: near})
		}
		return
	}
	of := outcome{shape: owner}.sureKinds() &^ shape.Null
	switch {
	case of == 0 || owner.Others() == shape.Open:
	case at.isAsked:
		r.doubted |= of &^ shape.Object
		r.askedNames = append(r.askedNames, name)
	case name == "length" && !focus.isDocument:
		r.suspectAt(word, reading.WrongType, of&^shape.Object, `reads "length", which only JavaScript has: use $count for a list, or $length for a string`)
	case of == shape.String:
		r.suspectAt(word, reading.WrongType, of, "reads %q of a string, which has no members: if it is JSON text, parse it with a validateJson node first", name)
	case of&shape.Object == 0:
		r.suspectAt(word, reading.WrongType, of, "reads %q of %s, which has no members", name, of)
	case at.start >= 0 && r.checkParameterMember(word, in), focus.isDocument:
	default:
		if lack := reading.Lack(owner, name, at.next); lack != "" {
			r.lacks = append(r.lacks, suspect{reading.Fault{Kind: reading.WrongType, Word: word, Detail: lack}, shape.Object})
		}
	}
}

// checkOuterName notes a name that is looked up on an item, and belongs to the document or to an item further out.
func (r *reader) checkOuterName(word reading.Word, at place, item *shape.Shape) bool {
	written := r.written(span{min(at.start, word.Span.Start), word.Span.End})
	if strings.HasPrefix(r.text[word.Span.End:], "`") {
		written = r.written(span{written.Span.Start, word.Span.End + 1})
	}
	outer, listed := r.document.shape.Field(word.Text)
	switch {
	case listed && item.Others() != shape.Closed && (strings.Contains(r.text, "$$."+word.Text) || words.HasWord(r.text, "$"+word.Text)):
		return false // The author knows how to reach the outer one, as in rows[id = $$.id].
	case listed && item.Others() != shape.Open:
		r.reportOuterName(written, word)
	case listed && !outer.Optional:
		r.outerNames = append(r.outerNames, [2]reading.Word{written, word})
	case item.Others() != shape.Open && slices.ContainsFunc(r.around, func(s *shape.Shape) bool { return s.Lists(word.Text) }):
		r.suspectAt(word, reading.Misread, 0, `looks for %q on the inner item, but it belongs to one further out: reach it with "%%", or bind it to a variable there`, word.Text)
	default:
		return false
	}
	return true
}

func (r *reader) reportOuterName(written, name reading.Word) {
	meant := "$$." + spelt(name.Text)
	r.suspectAt(written, reading.Misread, 0, "looks for %q on each item, since a name in a filter or after a dot is a member of the item: write %s for the outer one", name.Text, meant).Rewrite = meant
	r.misread = append(r.misread, name.Text)
}

// checkOuterNames is for items whose members are not known. There the clue is that nothing else reads the document's name.
func (r *reader) checkOuterNames() {
	for _, names := range r.outerNames[:min(len(r.outerNames), mostNames)] {
		if written, name := names[0], names[1]; !r.found.Whole && r.found.ReadOf(name.Text) == nil && !slices.Contains(r.misread, name.Text) {
			r.reportOuterName(written, name)
		}
	}
}

// checkParameterMember notes a name that the context lacks, and a function's parameter has.
func (r *reader) checkParameterMember(word reading.Word, in *frame) bool {
	for ; in != nil; in = in.outer {
		for _, b := range in.bound {
			if b.role == reading.Parameter && b.shape.Lists(word.Text) {
				meant := b.word.Text + "." + spelt(word.Text)
				r.suspectAt(word, reading.Misread, 0, "looks for %q outside the function, since a parameter is not the context: write %s", word.Text, meant)
				return true
			}
		}
	}
	return false
}

// checkMisreadOperands notes an operand that is a name where a constant was meant, or the reverse. It reports whether it did.
func (r *reader) checkMisreadOperands(n *binary, focus, left, right outcome) bool {
	context := leaves(focus.shape)
	isEquality := n.operator == "=" || n.operator == "!="
	text, isText := constantOf(n.left).(string)
	isCompared := isEquality || n.operator[0] == '<' || n.operator[0] == '>'
	if isText && n.operator != "&" && n.operator != "in" && (isCompared && is[*literal](n.right) || !isEquality && context.Lists(text)) {
		s := r.suspectAt(r.written(n.left.(*literal).at), reading.Misread, 0, "takes %q as text, and not as a member: a name goes in backticks", text)
		s.Rewrite = "`" + text + "`"
		return true
	}
	name := bareField(n.right)
	if !isEquality || name == nil {
		return false
	}
	word, other := r.written(name.at), bareField(n.left)
	switch {
	case other != nil && other.name == name.name && !focus.isDocument && r.document.shape.Lists(name.name):
		r.outerNames = slices.DeleteFunc(r.outerNames, func(names [2]reading.Word) bool { return names[1].Text == name.name })
		r.reportOuterName(word, r.word(name.at, name.name))
	case context.Lists(name.name) || r.document.shape.Lists(name.name):
		return false
	case name.name == "undefined":
		r.suspectAt(word, reading.NeverTrue, 0, `compares with undefined, which is a name here, and any comparison with a missing value is false: use $exists`)
	case foreignConstants[name.name] != "":
		r.suspectAt(word, reading.Misread, 0, "takes %s as the name of a member, so the test is never true: write %s", name.name, foreignConstants[name.name]).Rewrite = foreignConstants[name.name]
	case context.Others() != shape.Open && left.sureKinds()&shape.String != 0 && right.sureKinds() == 0 && !r.hasFaultAt(word) && !isNear(name.name, context):
		r.suspectAt(word, reading.Misread, 0, "takes %s as the name of a member, which is not there, so the test is never true: put text in quotes", name.name).Rewrite = `"` + name.name + `"`
	default:
		return false
	}
	return true
}

var foreignConstants = map[string]string{"True": "true", "False": "false", "None": "null", "nil": "null", "NULL": "null"}

func isNear(name string, owner *shape.Shape) bool {
	_, found := reading.NearKey(name, owner.Names())
	return found
}

func (r *reader) hasFaultAt(word reading.Word) bool {
	return slices.ContainsFunc(r.suspects, func(s suspect) bool { return s.Span.Start <= word.Span.Start && word.Span.End <= s.Span.End })
}

// checkLacks adds the members that an object lacks, but for those that another fault explains, or that a condition asks for.
func (r *reader) checkLacks() {
	for _, lack := range r.lacks[:min(len(r.lacks), mostNames)] {
		if !r.hasFaultAt(lack.Word) && !slices.Contains(r.askedNames, lack.Text) {
			r.suspects = append(r.suspects, lack)
		}
	}
}

// checkQuotedName notes a string where only a name makes sense: as a filter, or as the key of a sort.
func (r *reader) checkQuotedName(n node, role, advice string) {
	if text, isText := constantOf(n).(string); isText {
		r.suspectAt(r.written(n.(*literal).at), reading.Misread, 0, "has the text %q as %s, which is the same for every item: write %s", text, role, strings.Replace(advice, "name", spelt(text), 1))
	}
}

// checkKey notes a key without quotes, as JavaScript and jq write it. Here it is a path, whose value becomes the key.
func (r *reader) checkKey(p pair, focus outcome) {
	name, context := bareField(p.key), leaves(focus.shape)
	if name == nil {
		return
	}
	isMissing := !context.Lists(name.name) && context.Others() != shape.Open && !isNear(name.name, context) && !r.document.shape.Lists(name.name)
	if value := pathText(p.value); isMissing || value == name.name || strings.HasSuffix(value, "."+name.name) && !context.Lists(name.name) {
		r.suspectAt(r.written(name.at), reading.Misread, 0, "takes the key %s as a path, and uses its value as the key: put it in quotes", name.name).Rewrite = `"` + name.name + `"`
	}
}

// checkCalledField notes a call of a name without "$", such as a method of JavaScript. It reports whether it did.
func (r *reader) checkCalledField(name *field) bool {
	word := r.word(name.at, name.name)
	if library()[name.name] != nil {
		r.found.AddFault(reading.Fault{Kind: reading.UnknownName, Word: word, Near: "$" + name.name, Fails: true})
		return true
	}
	r.steps += len(r.text) / 1024
	if strings.Contains(r.text, `"`+name.name+`"`) || strings.Contains(r.text, "'"+name.name+"'") {
		return false // The expression may keep a function under that key.
	}
	s := r.suspectAt(word, reading.WrongType, 0, `fails where it calls %q, since values have no methods here, and a function's name begins with "$"`, name.name)
	if near, found := words.Near("$"+name.name, Functions()); found {
		s.Detail += ": use " + near
	} else if meant := foreignFunctions[name.name]; meant != "" {
		s.Detail += ": use " + meant
	}
	return true
}

// foreignFunctions gives what JSONata has for functions of other languages.
var foreignFunctions = map[string]string{
	"toUpperCase": "$uppercase", "upper": "$uppercase", "toLowerCase": "$lowercase", "lower": "$lowercase", "strip": "$trim", "len": "$count or $length", "size": "$count",
	"includes": `$contains or "in"`, "toString": "$string", "str": "$string", "int": "$number", "parseInt": "$number", "parseFloat": "$number", "toFixed": "$round",
	"slice": "$substring", "concat": "$append", "select": "a filter, as in list[price > 1]", "avg": "$average", "unique": "$distinct",
}
