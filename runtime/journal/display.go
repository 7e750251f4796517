package journal

// display holds back the events of a replay, which the user has seen, until the journal's last question.
// It keeps those since the latest question, in case the board has changed so that the last one never comes.
type display struct {
	// awaited is the key of that question, or "" once events are shown.
	awaited string
	held    []func()
}

// mostHeld is how many events without a question show that the awaited one is not coming.
const mostHeld = 100_000

// Show calls show now, later or never, as its event is new, may be new, or is old.
func (j *Journal) Show(show func()) {
	j.mutex.Lock()
	d, visible := &j.display, j.visible
	isHeld := d.awaited != ""
	if isHeld {
		d.held = append(d.held, show)
	}
	isFull := len(d.held) >= mostHeld
	j.mutex.Unlock()

	if visible {
		_ = j.write() // The next request, or Close, reports it.
	}
	if isFull {
		j.release()
	} else if !isHeld {
		show()
	}
}

// reach is told of a question before it is answered or asked.
func (j *Journal) reach(key string, isAnswered bool) {
	j.mutex.Lock()
	if isAnswered || key == j.display.awaited {
		j.display.held = nil
	}
	j.mutex.Unlock()
	if !isAnswered {
		j.release()
	}
}

// pass is told of a question that the journal has answered. It reports whether events were being shown already.
func (j *Journal) pass(key string) (wasShown bool) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	d := &j.display
	wasShown = d.awaited == ""
	d.held = nil
	if key == d.awaited {
		d.awaited = ""
	}
	return wasShown
}

// release shows the events that are held, and all later ones.
func (j *Journal) release() {
	j.mutex.Lock()
	held := j.display.held
	j.display = display{}
	j.mutex.Unlock()
	for _, show := range held {
		show()
	}
}
