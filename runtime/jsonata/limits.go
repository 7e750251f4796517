package jsonata

const (
	maxExpressionBytes = 16 << 20
	maxNesting         = 1_000  // of an expression's brackets, and of a result
	maxChain           = 10_000 // operators in a row
)
