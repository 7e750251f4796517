package component

// Delta is a change in a text that a node is still making, for someone who watches. No wire carries it.
type Delta struct {
	Step Step
	// Text is what the text has grown by.
	Text string
}

// Step is what has happened to such a text.
type Step uint8

const (
	// Grown adds to it.
	Grown Step = iota
	// Withdrawn empties it, and it may grow anew.
	Withdrawn
	// Completed says that it is whole. An agent may still withdraw it, for its next answer.
	Completed
	// Abandoned says that it has broken off.
	Abandoned
)
