package javascript

import "bgltools/runtime/lang/reading"

// op is a kind of lowered expression. The comments name the fields that each uses.
type op uint8

const (
	opConstant  op = iota // a value of kinds
	opSequence            // list, in order; the last gives the value
	opConsume             // looks at all of list, changes nothing, and gives a value of kinds
	opOpaque              // hands list to code that is not followed
	opEither              // a or b
	opOtherwise           // a without kinds, or else b
	opAnd                 // a if it is false, or else b
	opAdd                 // a + b
	opVariable            // variable, or without one the global word
	opAssign              // variable = a
	opMember              // a.word
	opIndex               // a[b]
	opSetMember           // a.word = b
	opSetIndex            // a[list[0]] = b
	opDelete              // delete a.word, or any member if there is no word
	opHas                 // word in a
	opRest                // the members of a but those in list
	opObject              // list of opProperty, opComputed and opSpread
	opProperty            // word: b
	opComputed            // [a]: b
	opArray               // list, which may hold opSpread
	opSpread              // ...a
	opElement             // one of the values that a iterates over
	opFunction            // function
	opCall                // a(list)
	opMethod              // a.word(list)
	opAwait               // await a
	opReturn              // return a, from function
)

// usage tells what the code does with a value, as far as its absence matters.
type usage uint8

const (
	tested  usage = 1 << iota // compared, used as a condition, or given a fallback
	entered                   // a member is read, or it is iterated over
	probed                    // the operand of typeof
	tried                     // within a try block
	operand                   // used in arithmetic, in a sum or in a template literal
)

type expr struct {
	op    op
	kinds kinds
	usage usage
	word  reading.Word
	a, b  *expr
	list  []*expr
	// variable, on an opMember, is the one that takes its value.
	variable *variable
	function *function
	scope    *scope
}

// usageOfValue returns what is done with a member, where it is read and through the variable that takes it.
func (e *expr) usageOfValue() usage {
	if e.variable == nil {
		return e.usage
	}
	return e.usage | e.variable.usage&^tried
}

type function struct {
	index      int
	parameters []*variable
	rest       *variable
	// body begins with the functions that it declares.
	hoisted, body []*expr
	isAsync       bool
	// opaque is set where calls are not followed: in a generator, and where "arguments" is used.
	opaque   bool
	usesThis bool
	isArrow  bool
	outer    *function
}

type variable struct {
	index int
	// word is empty for a temporary.
	word        reading.Word
	scope       *scope
	isParameter bool
	used        bool
	usage       usage
}

type scope struct {
	outer *scope
	// function is the one whose code the scope is part of.
	function *function
	// holdsVars is set on the scope of a function or of the whole code.
	holdsVars bool
}

// scopes holds the declarations of all scopes.
type scopes struct {
	root     *scope
	declared map[scopedName]*variable
}

type scopedName struct {
	scope *scope
	name  string
}

func (s *scopes) find(from *scope, name string) *variable {
	for ; from != nil; from = from.outer {
		if v := s.declared[scopedName{from, name}]; v != nil {
			return v
		}
	}
	return nil
}

func (s *scope) within(other *scope) bool {
	for s != nil && s != other {
		s = s.outer
	}
	return s != nil
}
