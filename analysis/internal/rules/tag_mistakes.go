package rules

import (
	"cmp"
	"strings"

	"bgltools/analysis/edit"
	"bgltools/analysis/sema"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
	"bgltools/schema/words"
)

// The rules that report a tagMistake.
const (
	malformedTag = "start-tag-malformed"
	tagTypo      = "start-tag-typo"
	emptyLabel   = "start-label-empty"
)

// tagMistake is something that was meant as a start tag, and is none or not the one meant.
// The rules on the schema, on entry points and on flow all give way to it.
type tagMistake struct {
	rule string
	node int
	// owns is the tag or member that this mistake accounts for: no other rule reports within it. at is the value at fault.
	owns, at *jsontree.Node
	onKey    bool
	// meant is the label that the author most likely wanted, or "" where that may be no start tag at all.
	meant   string
	message string
	fixes   []Fix
}

// tagMistakes are those of one graph, and the values that they own.
type tagMistakes struct {
	list  []tagMistake
	owned map[*jsontree.Node]bool
}

func tagMistakesOf(g *sema.Graph) *tagMistakes {
	return sema.Memo(g, func(g *sema.Graph) *tagMistakes {
		found := &tagMistakes{owned: map[*jsontree.Node]bool{}}
		for i := range g.Nodes {
			if g.Main == nil && !g.Nodes[i].Source.Broken {
				tagReader{g, found, i}.readNode()
			}
		}
		return found
	})
}

// tagReader looks for mistakes in one node's tags.
type tagReader struct {
	*sema.Graph
	*tagMistakes
	node int
}

func (r tagReader) add(rule string, owns, at *jsontree.Node, meant, message string) *tagMistake {
	r.list, r.owned[owns] = append(r.list, tagMistake{rule: rule, node: r.node, owns: owns, at: at, meant: meant, message: message}), true
	return &r.list[len(r.list)-1]
}

func (m *tagMistake) offer(title string, edits ...edit.Edit) *tagMistake {
	m.fixes = append(m.fixes, Fix{Title: title, Edits: edits})
	return m
}

// noEntry ends a sentence about a tag that does not work.
func (r tagReader) noEntry() string { return ", so it does not make " + r.name() + " an entry point" }

func (r tagReader) name() string { return named(&r.Nodes[r.node]) }

func (r tagReader) readNode() {
	source := r.Nodes[r.node].Source
	metadata := source.Get("metadata")
	for i := range source.Children() {
		if member := &source.Children()[i]; member.Key == "tags" || member.Key == "tag" {
			r.readMisplaced(source, member)
		} else if metadata == nil && member.Get("tags") != nil && words.Resembles(member.Key, "metadata") {
			r.readUnderKey(member, member.Get("tags"), "metadata")
		}
	}
	// Any other node may have a port of that name.
	if node := r.Node(r.node); node.IsInput() && node.Configured("tags") != nil {
		r.readMisplaced(node.Config, node.Configured("tags"))
	}
	tags := metadata.Get("tags")
	switch {
	case tags == nil:
		members := metadata.Members()
		for i := range members {
			if words.Resembles(members[i].Key, "tags") {
				r.readUnderKey(&members[i], &members[i], "tags")
			}
		}
	case tags.Kind != jsontree.Array:
		m := r.add(malformedTag, tags, tags, labelMeantIn(tags), `"tags" must be a list, as in ["start"]; as it is, `+r.name()+" has no tags")
		if tags.Kind == jsontree.String || tags.Kind == jsontree.Object {
			span := tags.Span()
			m.offer("Put it in a list", edit.Edit{Span: span, Text: "[" + r.Doc.Text[span.Start:span.End] + "]"})
		} else {
			m.meant = schema.DefaultLabel
			m.offer(`Change to ["start"]`, edit.Replace(tags, []value.Value{"start"}))
		}
	}
	items := tags.Items()
	for i := range items {
		r.readTag(tags, &items[i])
	}
}

func (r tagReader) readMisplaced(holder, tags *jsontree.Node) {
	node := r.Nodes[r.node].Source
	metadata := node.Get("metadata")
	meant := labelMeantIn(tags)
	if meant == "" {
		return
	}
	m := r.add(tagTypo, tags, tags, meant, quote(tags.Key)+` is outside "metadata"`+r.noEntry()+`: write "metadata": {"tags": [...]}`)
	m.onKey = true
	moved := tags.Value()
	if tags.Kind != jsontree.Array {
		moved = []value.Value{moved}
	}
	const title = `Move the tags into "metadata"`
	switch existing := metadata.Get("tags"); {
	case metadata == nil && holder == node:
		m.offer(title, edit.ReplaceKey(tags, "metadata"), edit.Replace(tags, value.ObjectOf("tags", moved)))
	case metadata == nil:
		m.offer(title, edit.Remove(r.Doc.Text, holder, tags), edit.Set(r.Doc.Text, node, "metadata", value.ObjectOf("tags", moved)))
	case existing.Is(jsontree.Array):
		joined := append(existing.Value().([]value.Value), moved.([]value.Value)...)
		m.offer(title, edit.Remove(r.Doc.Text, holder, tags), edit.Replace(existing, joined))
	case metadata.Is(jsontree.Object) && existing == nil:
		m.offer(title, edit.Remove(r.Doc.Text, holder, tags), edit.Set(r.Doc.Text, metadata, "tags", moved))
	}
}

// readUnderKey looks for start tags that do not count because of a member's misspelt key.
func (r tagReader) readUnderKey(member, tags *jsontree.Node, key string) {
	if meant := labelMeantIn(tags); meant != "" {
		m := r.add(tagTypo, member, member, meant, quote(member.Key)+" is not where tags go"+r.noEntry()+"; did you mean "+quote(key)+"?")
		m.offer(changeTo(key), edit.ReplaceKey(member, key)).onKey = true
	}
}

func (r tagReader) readTag(tags, tag *jsontree.Node) {
	switch tag.Kind {
	case jsontree.Object:
		r.readObjectTag(tags, tag)
	case jsontree.String:
		if label := labelMeantBy(tag.Text()); label != "" && tag.Text() != "start" {
			meant := edit.StartTag(label)
			r.add(tagTypo, tag, tag, label, quote(tag.Text())+" is not a start tag"+r.noEntry()+"; did you mean "+showTag(label)+"?").
				offer("Change to "+showTag(label), edit.Replace(tag, meant))
		}
	default:
		r.add(malformedTag, tag, tag, labelMeantIn(tag), `a tag must be a string, such as "start", or an object, such as {"type": "start"}; this one means nothing`).
			offer("Remove the tag", edit.Remove(r.Doc.Text, tags, tag))
	}
}

func (r tagReader) readObjectTag(tags, tag *jsontree.Node) {
	kind, label := tag.Get("type"), tag.Get("label")
	meant := labelMeantIn(tag)
	switch misspeltType, misspeltLabel := memberResembling(tag, "type"), memberResembling(tag, "label"); {
	case kind == nil && misspeltType != nil && meant != "":
		r.add(tagTypo, tag, misspeltType, meant, "this tag has "+quote(misspeltType.Key)+` and no "type"`+r.noEntry()+`; did you mean "type"?`).
			offer(changeTo("type"), edit.ReplaceKey(misspeltType, "type")).onKey = true
	case kind == nil && (label != nil || misspeltLabel != nil):
		meant = cmp.Or(meant, schema.DefaultLabel)
		r.add(malformedTag, tag, tag, meant, `this tag has a label but no "type"`+r.noEntry()+`: add "type": "start"`).
			offer(`Add "type": "start"`, edit.InsertMember(r.Doc.Text, tag, 0, "type", "start"))
	case kind == nil && len(tag.Children()) == 1 && labelMeantBy(tag.Children()[0].Key) != "":
		meant = cmp.Or(tag.Children()[0].Str(), schema.DefaultLabel)
		r.add(tagTypo, tag, tag, meant, "this is not a start tag"+r.noEntry()+"; did you mean "+showTag(meant)+"?").
			offer("Change to "+showTag(meant), edit.Replace(tag, edit.StartTag(meant)))
	case kind.Str() != "start":
		if named := labelMeantBy(kind.Str()); named != "" {
			r.readMisspeltType(tag, named, meant)
		} else if label != nil && label.Kind != jsontree.String {
			r.add(malformedTag, label, label, "", "a label must be a string").offer("Remove the label", edit.Remove(r.Doc.Text, tag, label))
		}
	case label == nil && misspeltLabel != nil:
		r.add(tagTypo, tag, misspeltLabel, schema.DefaultLabel,
			quote(misspeltLabel.Key)+" is not a key of a tag, so this one has the label "+quote(schema.DefaultLabel)+`; did you mean "label"?`).
			offer(changeTo("label"), edit.ReplaceKey(misspeltLabel, "label")).onKey = true
	case label != nil:
		r.readLabel(tags, tag, label)
	}
}

func (r tagReader) readMisspeltType(tag *jsontree.Node, named, meant string) {
	kind := tag.Get("type")
	lead := "the type " + quote(kind.Text()) + " is not that of a start tag" + r.noEntry() + "; did you mean "
	if named == schema.DefaultLabel || tag.Get("label") != nil {
		r.add(tagTypo, tag, kind, meant, lead+`"start"?`).offer(changeTo("start"), edit.Replace(kind, "start"))
	} else {
		r.add(tagTypo, tag, kind, named, lead+showTag(named)+"?").offer("Change to "+showTag(named), edit.Replace(tag, edit.StartTag(named)))
	}
}

func (r tagReader) readLabel(tags, tag, label *jsontree.Node) {
	useDefault := edit.Replace(label, schema.DefaultLabel)
	switch {
	case label.Kind == jsontree.Null:
		r.add(malformedTag, tag, label, "", `a label must be a string: remove this one, or write "default"`).offer(changeTo(schema.DefaultLabel), useDefault)
	case label.Kind != jsontree.String:
		m := r.add(malformedTag, tag, label, schema.DefaultLabel, "a label must be a string, so no run can start at "+r.name()+" by this tag: put it in quotes")
		if label.Kind == jsontree.Number || label.Kind == jsontree.Bool {
			m.offer(changeTo(label.Text()), edit.Replace(label, label.Text()))
		}
		m.offer(changeTo(schema.DefaultLabel), useDefault)
	case label.Text() == "":
		m := r.add(emptyLabel, label, label, schema.DefaultLabel, `no run can ask for the label "", since an empty start argument means "default": name the label, or remove it`)
		if len(r.Nodes[r.node].Starts) > 1 {
			m.offer("Remove the tag", edit.Remove(r.Doc.Text, tags, tag))
		}
		m.offer(changeTo(schema.DefaultLabel), useDefault)
	case isMisspeltDefault(label.Text()):
		r.add(tagTypo, label, label, schema.DefaultLabel,
			"labels compare exactly, so a plain run does not start at "+r.name()+" by the label "+quote(label.Text())+`; did you mean "default"?`).
			offer(changeTo(schema.DefaultLabel), useDefault)
	}
}

func showTag(label string) string {
	if label == schema.DefaultLabel {
		return `"start"`
	}
	return `{"type": "start", "label": ` + quote(label) + "}"
}

// labelMeantIn returns the label of the start tag that a value was most likely meant to be or to hold, or "".
func labelMeantIn(v *jsontree.Node) string {
	switch v.Kind {
	case jsontree.String:
		return labelMeantBy(v.Text())
	case jsontree.Array:
		for i := range v.Children() {
			if label := labelMeantIn(&v.Children()[i]); label != "" {
				return label
			}
		}
	case jsontree.Object:
		kind, label := v.Get("type"), v.Get("label")
		if kind == nil {
			kind = memberResembling(v, "type")
		}
		switch named := labelMeantBy(kind.Str()); {
		case named == "" && (kind != nil || label == nil):
		case label.Str() != "" && !isMisspeltDefault(label.Text()):
			return label.Text()
		default:
			return schema.DefaultLabel
		}
	}
	return ""
}

// labelMeantBy returns the label that a string such as "Start", "satrt" or "start:nightly" was meant to have, or "".
func labelMeantBy(text string) string {
	word, label := text, ""
	if i := strings.IndexAny(text, ":="); i >= 0 {
		word, label = text[:i], strings.TrimSpace(text[i+1:])
	}
	switch word = strings.ToLower(strings.TrimSpace(word)); word {
	case "smart", "stars", "stark":
		return "" // Words in their own right, which make likely tags.
	}
	switch {
	case !words.IsSlip(word, "start"):
		return ""
	case label == "" || isMisspeltDefault(label):
		return schema.DefaultLabel
	}
	return label
}

// isMisspeltDefault allows only one wrong letter, because any string is a valid label,
// and words such as "result" or "vault" are close to "default".
func isMisspeltDefault(label string) bool {
	return label != schema.DefaultLabel && words.IsSlip(strings.TrimSpace(label), schema.DefaultLabel)
}

func memberResembling(object *jsontree.Node, key string) *jsontree.Node {
	for i := range object.Children() {
		if words.Resembles(object.Children()[i].Key, key) {
			return &object.Children()[i]
		}
	}
	return nil
}
