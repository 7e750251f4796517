package shape

// TextOf returns the shape of strings that hold JSON or XML of the shape parsed. Only a sample shows that.
func TextOf(parsed *Shape) *Shape {
	if parsed == nil {
		return Of(String)
	}
	text := &Shape{kinds: String, parsed: parsed}
	text.count(parsed)
	return text
}

// Parsed returns the shape of what the strings among s hold, or nil.
func (s *Shape) Parsed() *Shape {
	if s == nil {
		return nil
	}
	return s.parsed
}

// joinTexts is Join for two strings. A text that holds nothing says nothing against one that does.
func joinTexts(a, b *Shape) *Shape {
	switch {
	case a.parsed == nil:
		return b
	case b.parsed == nil:
		return a
	}
	return TextOf(Join(a.parsed, b.parsed))
}
