// Package reading holds what can be told of a piece of code without running it, in any of a board's languages.
// All spans count bytes in the code.
package reading

import (
	"cmp"
	"slices"
	"strings"

	"bgltools/schema/jsontree"
	"bgltools/schema/lists"
	"bgltools/schema/shape"
	"bgltools/schema/words"
)

// Reading is what some code does with an argument of some shape. It is shared, and must not be changed.
type Reading struct {
	// Reads are the places that read a key of the argument.
	Reads []Read
	// Whole is set if keys that Reads lacks may matter too, as when the argument is spread or handed on.
	Whole bool
	// Result is the shape of the value, where there is one.
	Result *shape.Shape
	// Branches are the objects that the value may be. No visit gives keys of two of them.
	Branches []Branch
	Faults   []Fault
	// Tests compare keys of the argument with constants.
	Tests []Test
	// Calls are those of capabilities.
	Calls []Call
	// Names lists the names in the code by position. It is filled only on request.
	Names []Name
}

// Word is a name as it is written.
type Word struct {
	Text string
	// Span leaves out any quotes.
	Span jsontree.Span
	// Shorthand is set on a key that is also a variable, as in {text}. A new key must be written "key: text".
	Shorthand bool
}

// Read is a place that reads a key of the argument.
type Read struct {
	Word
	// Certain is false where the place may read other objects too.
	Certain bool
	// Guarded is set where the code allows for the key's absence, with a default or a test.
	Guarded bool
	// Entered is set where the code looks inside the key's value. Without one a script fails, and an expression finds nothing.
	Entered bool
	// Next, in an expression, is the name that is read from the key's value in turn, or "".
	Next string
}

// Branch is one object that code may give.
type Branch struct {
	Keys []Key
	// Open is set if it may have other keys.
	Open bool
}

// Key is a key of a Branch. Its span is empty if it is not written in the code.
type Key struct {
	Word
	// Always is set if it has a value other than null whenever its branch is taken.
	Always bool
	// Null is set if its value is always null, which no wire carries.
	Null bool
}

// FaultKind is a kind of mistake in code.
type FaultKind uint8

const (
	// UnknownName is a variable or a function that nothing declares.
	UnknownName FaultKind = iota
	// UnknownMember is a member that a value does not have. It always has a near name.
	UnknownMember
	// UnknownMethod is a method that a value does not have. It always has a near name.
	UnknownMethod
	// ArgumentCount is a call of a built-in function with too few or too many arguments.
	ArgumentCount
	// WrongType is a member, a method, an operator or a function that does not suit the sure type of a value.
	WrongType
	// NeverTrue is a comparison whose outcome is fixed.
	NeverTrue
	// Misread is a name or a string that the language reads in another way than its author meant.
	Misread
)

// Fault is a likely mistake.
type Fault struct {
	Kind FaultKind
	Word
	// Again holds the other places with the same mistake.
	Again []Word
	// Near is the name that was most likely meant, or "".
	Near string
	// Unused is the declaration of Near, if nothing uses it. Then that may be the typo.
	Unused *Word
	// Fails is set if the code fails whenever it gets there, and as far as is known it can get there.
	Fails bool
	// Rewrite is the text that mends the fault in place of Word, or "".
	Rewrite string
	// Detail says, for ArgumentCount, what the function takes and what it is given.
	// For the later kinds it says what the code does and how to mend that, as the rest of a sentence about the code.
	Detail string
	// Origin says where the value was seen, if only a sample shows the fault.
	Origin string
}

// Role is what a name stands for.
type Role uint8

// The roles.
const (
	Variable Role = iota
	Parameter
	// BuiltIn is a global of the sandbox, or a function of the language.
	BuiltIn
	// Member is read from a value, or written to one.
	Member
	Method
	// Argument is a key that is read from the argument.
	Argument
	// Property is a key of an object that the code makes.
	Property
)

// Name is a name in the code.
type Name struct {
	Word
	Role Role
	// Shape is that of its value, as JSON.
	Shape *shape.Shape
	// Owner is the shape of what a Member, a Method or an Argument is read from.
	Owner *shape.Shape
	// Global is the name of that owner, where it is a global such as JSON.
	Global string
	// Declaration is where a Variable or a Parameter is declared.
	Declaration jsontree.Span
}

// Unknown returns the reading of code about which nothing can be told.
func Unknown() *Reading { return &Reading{Whole: true, Branches: []Branch{{Open: true}}} }

// NameAt returns the name that touches an offset, or nil. Of a shorthand's two names it returns the key.
func (r *Reading) NameAt(offset int) *Name {
	return lists.Locate(r.Names, func(name *Name) bool { return name.Span.Touches(offset) })
}

// SortNames puts Names in order, with a shorthand's key before its variable.
func (r *Reading) SortNames() {
	slices.SortStableFunc(r.Names, func(a, b Name) int {
		return cmp.Or(a.Span.Start-b.Span.Start, int(b.Role)-int(a.Role))
	})
}

// ReadOf returns the first place that reads a key of the argument, or nil.
func (r *Reading) ReadOf(key string) *Read {
	return lists.Locate(r.Reads, func(read *Read) bool { return read.Text == key })
}

// AddFault adds a fault, or else notes its place with an earlier one of the same kind and names.
func (r *Reading) AddFault(fault Fault) {
	const most = 100
	for i := range r.Faults {
		if f := &r.Faults[i]; f.Kind == fault.Kind && f.Text == fault.Text && f.Near == fault.Near && f.Detail == fault.Detail {
			if f.Span != fault.Span {
				f.Again, f.Fails = append(f.Again, fault.Word), f.Fails || fault.Fails
			}
			return
		}
	}
	if len(r.Faults) < most {
		r.Faults = append(r.Faults, fault)
	}
}

// WithSamples returns a copy of a sure reading, with what a reading of the same code on samples adds.
func (r *Reading) WithSamples(seen *Reading, origin string) *Reading {
	both := *r
	both.Result = shape.WithSamples(r.Result, seen.Result, origin)
	both.Faults = slices.Clone(r.Faults)
	for _, fault := range seen.Faults {
		isKnown := slices.ContainsFunc(r.Faults, func(other Fault) bool { return other.Span == fault.Span })
		if !isKnown && (fault.Kind == UnknownMember || fault.Kind == UnknownMethod) {
			fault.Origin = origin
			both.Faults = append(both.Faults, fault)
		}
	}
	return &both
}

// KeyOf returns the key of a branch whose value has that shape.
func KeyOf(word Word, value *shape.Shape, optional bool) Key {
	return Key{Word: word, Always: !optional && !value.May(shape.Null), Null: value.Kinds() == shape.Null}
}

// BranchOf returns the one branch that covers the objects of a shape.
func BranchOf(s *shape.Shape) Branch {
	branch := Branch{Open: s.Others() != shape.Closed}
	for _, field := range s.Fields() {
		branch.Keys = append(branch.Keys, KeyOf(Word{Text: field.Name}, field.Shape, field.Optional))
	}
	return branch
}

// Miss is a read of a member that a value is not known to have.
type Miss struct {
	Name string
	// Members are those that it has, and Others tells whether it may have more.
	Members []string
	Others  shape.Others
	// Guarded is set where the code allows for the member's absence.
	Guarded bool
}

// Meant returns the member that the name in some code is likely a mistake for. The name may
// be meant where it is guarded, or a schema may have left it out, and then it must be nearer.
func (m Miss) Meant(code string) (string, bool) {
	near, found := NearKey(m.Name, m.Members)
	switch {
	case !found || m.Others == shape.Open:
		return "", false
	case m.Guarded:
		return near, words.IsMistyped(m.Name, near)
	case m.Others == shape.Declared:
		return near, words.IsMistyped(m.Name, near) || words.IsSlip(m.Name, near) && !words.HasWord(code, near)
	}
	return near, true
}

// NearKey returns the candidate that a key is likely a slip for. Keys that are only numbered differently are not near.
func NearKey(key string, candidates []string) (string, bool) {
	const digits = "0123456789"
	near, found := words.Near(key, candidates)
	if !found || strings.TrimRight(near, digits) == strings.TrimRight(key, digits) {
		return "", false
	}
	return near, true
}
