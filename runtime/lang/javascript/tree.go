package javascript

import (
	"slices"

	"github.com/grafana/sobek/token"

	"bgltools/runtime/lang/reading"
	"bgltools/schema/jsontree"
)

// op is a kind of lowered expression. The comments name the fields that each uses.
type op uint8

const (
	opConstant  op = iota // a value of kinds; constant and word, if it is a literal
	opSequence            // list, in order; the last gives the value
	opConsume             // looks at all of list, changes nothing, and gives a value of kinds
	opOpaque              // hands list to code that is not followed
	opEither              // a or b
	opOtherwise           // a without kinds, or else b
	opAnd                 // a if it is false, or else b
	opAdd                 // a + b
	opText                // a template literal with list in it
	opCompare             // a operator b; word is all of it
	opProbe               // asks for the type of a, and gives a value of kinds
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
type usage uint16

const (
	optional    usage = 1 << iota // used as a condition, given a fallback, or compared with what may be undefined
	compared                      // compared with a literal
	entered                       // a member is read, or it is iterated over
	probed                        // the operand of typeof
	tried                         // within a try block
	operand                       // used in arithmetic, in a sum or in a template literal
	discarded                     // the value of a statement
	remarked                      // part of a log's or an error's message
	alternative                   // a member that stands in for another, as in a.b ?? a.c

	tested = optional | compared
)

type expr struct {
	op       op
	kinds    kinds
	usage    usage
	operator token.Token
	word     reading.Word
	// constant is a string, a float64 or a bool.
	constant any
	a, b     *expr
	// next, on an opMember, is the member that is read from it in turn.
	next *expr
	// attempt, on a call, is the try block that it stands in.
	attempt *attempt
	list    []*expr
	// variable, on an opMember, is the one that takes its value.
	variable *variable
	function *function
	scope    *scope
}

// attempt is a try block with a catch.
type attempt struct {
	catch reading.Word
	// steps are its calls and throws, in order.
	steps []*expr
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
	hoisted, body   []*expr
	isAsync, awaits bool
	// opaque is set where calls are not followed: in a generator, and where "arguments" is used.
	opaque   bool
	usesThis bool
	isArrow  bool
	outer    *function
}

// returnsNothing reports whether the function has no return statement with a value.
func (f *function) returnsNothing() bool {
	return len(f.body) > 0 && !slices.ContainsFunc(f.body, func(e *expr) bool { return e.op == opReturn && e.a != constant(isUndefined) })
}

type variable struct {
	index int
	// word is empty for a temporary.
	word        reading.Word
	scope       *scope
	isParameter bool
	isConstant  bool
	used        bool
	usage       usage
	// uses counts the places that read it, and values are the expressions that are assigned to it.
	uses   int
	values []*expr
	// declaration covers the name and the first value of a let, a const or a var.
	declaration jsontree.Span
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
