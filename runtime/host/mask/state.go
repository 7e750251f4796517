package mask

// State is all that a Masker knows, in a form that can pass to another process. It holds the secrets themselves.
type State struct{ Given, Texts []string }

// State returns what the masker hides by now. Its lists only ever grow, and must not be changed.
func (m *Masker) State() State {
	if known := m.known.Load(); known != nil {
		return State{known.given, known.texts}
	}
	return State{}
}

// Learn makes the masker also hide what another one does.
func (m *Masker) Learn(other State) {
	if len(other.Texts) == 0 {
		return
	}
	m.change(func(s *secrets) {
		for _, secret := range other.Given {
			s.given = with(s.given, secret)
		}
		s.add(other.Texts...)
	})
}
