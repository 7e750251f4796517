package component

import (
	"slices"
	"strings"

	"bgltools/schema/shape"
	"bgltools/schema/value"
)

// Values is what can be known of the values of one node, or of one call of a capability.
type Values interface {
	Site
	// Inputs returns their shape, as an object with a field for each port.
	Inputs() *shape.Shape
}

// Mistake is a reason why a node fails, or cannot do what was meant, whenever it has a value on some port.
type Mistake struct {
	Port string
	// Message says what happens and what to do, as the rest of a sentence about the node.
	Message string
	// Mend holds the configuration that mends it, or is nil.
	Mend *value.Object
}

// Range is the least and the greatest of some numbers.
type Range struct{ Least, Most float64 }

// MeantPort returns the input that takes what other tools call name. isWithin is set if it goes inside that port's value.
func (p *Ports) MeantPort(name string) (port *Port, isWithin bool) {
	plain := strings.NewReplacer("_", "", "-", "")
	name = plain.Replace(name)
	isName := func(other string) bool { return strings.EqualFold(plain.Replace(other), name) }
	for i := range p.Inputs {
		port := &p.Inputs[i]
		if isWithin := slices.ContainsFunc(port.Keys, isName); isWithin || slices.ContainsFunc(port.Aliases, isName) {
			return port, isWithin
		}
	}
	return nil, false
}
