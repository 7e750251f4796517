package session

import (
	"slices"

	"bgltools/runtime"
	"bgltools/runtime/host"
	"bgltools/runtime/host/mask"
	"bgltools/runtime/loader"
	"bgltools/schema"
	"bgltools/schema/value"
)

// Masker returns the run's one masker.
func (s *Session) Masker() *mask.Masker { return s.masker }

// Secrecy returns what must go with the real values that the run has had so far.
func (s *Session) Secrecy() host.Secrecy { return s.host.Secrecy() }

// MaskValue hides every credential that the run has met so far, and well-known kinds of key.
func (s *Session) MaskValue(v value.Value) value.Value { return s.masker.Value(v) }

// MaskText is MaskValue for a text.
func (s *Session) MaskText(text string) string { return s.masker.Text(text) }

func (s *Session) maskObject(object *value.Object) *value.Object {
	if object == nil {
		return nil
	}
	return s.masker.Value(object).(*value.Object)
}

// maskValues leaves in an output any credential that was not granted, since a board may exist to give one.
func (s *Session) maskValues(kind EventKind, values *value.Object) *value.Object {
	if kind == Output && values != nil {
		return s.host.MaskValue(values).(*value.Object)
	}
	return s.maskObject(values)
}

// WithoutSecrets returns an answer to the form as it may be stored: with "" for each port that holds a credential.
func (f Form) WithoutSecrets(answer *value.Object) *value.Object {
	var typed mask.Masker // The run's own must not learn from an answer that was refused.
	typed.LearnAnswer(answer, f.wanted)
	kept := answer.Clone()
	for port, v := range answer.All() {
		if !value.Equal(typed.Value(f.session.MaskValue(v)), v) {
			kept.Set(port, "")
		}
	}
	return kept
}

// MaskPlace returns a place as it may be shown.
// A remote board's URL may hold a key, and the ids in a board that a script made could be anything.
func (s *Session) MaskPlace(at runtime.Place) runtime.Place {
	at.Wired = s.maskObject(at.Wired)
	if doc := at.Graph.Doc; loader.IsRemote(doc.Location) {
		if masked := s.MaskText(doc.Location); masked != doc.Location {
			graph := *at.Graph
			graph.Doc = &schema.Document{Location: masked, Text: doc.Text, Root: doc.Root}
			at.Graph = &graph
		}
	}
	for i, id := range at.Path {
		if masked := s.MaskText(id); masked != id {
			at.Path = slices.Clone(at.Path)
			at.Path[i] = masked
		}
	}
	return at
}
