package shape

import "slices"

// A sample is a shape that was seen, as in a recorded reply, and so proves nothing about other runs. It serves
// completion, hover and near names. A check that needs certainty asks for Sure first.

// Sample returns s as a sample, at every depth. origin says in a few words where it was seen, and must not be "".
// Its objects may have other members, and nothing is known where it had only null or an empty list's items.
func Sample(s *Shape, origin string) *Shape {
	if s == nil || s.kinds&^Null == 0 {
		return nil
	}
	if s.isSample {
		return s
	}
	sample := *s
	sample.fields = slices.Clone(s.fields)
	for i := range sample.fields {
		sample.fields[i].Shape, sample.fields[i].Optional = Sample(sample.fields[i].Shape, origin), true
	}
	if s.May(Object) {
		sample.others = max(s.others, Declared)
	}
	sample.items, sample.parsed = Sample(s.items, origin), Sample(s.parsed, origin)
	sample.isSample, sample.origin = true, origin
	return &sample
}

// IsSample reports whether all of s is a sample.
func (s *Shape) IsSample() bool { return s != nil && s.isSample }

// Origin says where s, or else its first part that is a sample, was seen. It is "" if there is no sample in s.
func (s *Shape) Origin() string {
	if s == nil {
		return ""
	}
	return s.origin
}

// Sure returns s with nothing known where it has a sample.
func (s *Shape) Sure() *Shape {
	switch {
	case s.Origin() == "":
		return s
	case s.isSample:
		return nil
	}
	fields := slices.Clone(s.fields)
	for i := range fields {
		fields[i].Shape = fields[i].Shape.Sure()
	}
	return build(s.kinds, s.items.Sure(), fields, s.others)
}

// WithSamples fills in what is unknown of a sure shape from another for the same value, which rests on samples.
func WithSamples(sure, seen *Shape, origin string) *Shape {
	switch {
	case sure == nil:
		return Sample(seen, origin)
	case seen == nil || Equal(sure, seen):
		return sure
	case sure.kinds == String && seen.parsed != nil:
		return TextOf(Sample(seen.parsed, origin))
	case sure.others == Open && len(sure.fields) == 0 && sure.items == nil && len(seen.fields) > 0:
		return Sample(seen, origin)
	}
	fields := slices.Clone(sure.fields)
	for i := range fields {
		fields[i].Shape = WithSamples(fields[i].Shape, seen.Member(fields[i].Name), origin)
	}
	items := sure.items
	if sure.May(Array) {
		items = WithSamples(items, seen.Items(), origin)
	}
	return build(sure.kinds, items, fields, sure.others)
}

// madeFrom returns s as a sample if it was made from one.
func (s *Shape) madeFrom(sources ...*Shape) *Shape {
	for _, source := range sources {
		if source.IsSample() && s != Never {
			return Sample(s, source.origin)
		}
	}
	return s
}
