package jsonata

// span is a range of bytes in the text of an expression.
type span struct{ start, end int }

// node is a pointer to one of the types below.
type node any

type (
	literal struct {
		at    span
		value any
	}
	field struct {
		at   span
		name string
	}
	variable struct {
		at   span
		name string // "" is the context, and "$" the whole input
	}
	wildcard struct{}
	// descendants is **.
	descendants struct{}

	// parent is %. It reads a hidden variable, which the parser makes an earlier step bind.
	parent struct {
		at       span
		variable string
		levels   int // while parsing: how many steps back it has yet to reach
	}

	negation struct {
		at      span
		operand node
	}
	// binary is an arithmetic, comparing, joining or Boolean operator, or a range.
	binary struct {
		at          span
		operator    string
		left, right node
	}
	condition  struct{ test, then, otherwise node }
	assignment struct {
		at    span
		name  string
		value node
	}
	block struct{ body []node }

	arrayConstructor  struct{ items []node }
	objectConstructor struct{ pairs []pair }

	// selection is an operand other than a path, with the suffixes [], [...], @ and {...}.
	selection struct {
		operand    node
		keepArray  bool
		predicates []stage
		focus      string
		group      *objectConstructor
	}

	path struct {
		steps     []*step
		keepArray bool
		group     *objectConstructor
		// exportsBindings makes the result a stream of tuples, for a % beyond the parentheses around the path.
		exportsBindings bool
	}

	call struct {
		at        span
		callee    node
		arguments []node // nil stands for ?
		partial   bool
		tail      bool
	}
	// chain is ~> with anything but a call on its right.
	chain struct {
		at          span
		left, right node
	}
	lambda struct {
		parameters []variable
		signature  signature // nil accepts anything
		body       node
	}
	transform struct {
		at                       span
		location, update, remove node
	}
)

type pair struct {
	at         span
	key, value node
}

// step is one part of a path: an expression to map over the items so far, or an order to put them in.
type step struct {
	at         span
	expression node
	order      []sortTerm
	stages     []stage

	// binds is set when the step binds variables: one of these three, or one in its stages or its parentheses.
	binds    bool
	focus    string // of @
	position string // of #
	context  string // hidden, for %
}

// stage filters the items of a step or, after a filter, numbers them in a variable.
type stage struct {
	predicate node
	invariant bool // the predicate gives the same for every item
	position  string
}

type sortTerm struct {
	at         span
	key        node
	descending bool
}

// operandOf returns n without its suffixes.
func operandOf(n node) node {
	if s, ok := n.(*selection); ok {
		return s.operand
	}
	return n
}

func is[T any](v any) bool {
	_, ok := v.(T)
	return ok
}

func constantOf(n node) any {
	if written, isLiteral := n.(*literal); isLiteral {
		return written.value
	}
	return undefined
}
