package journal

import "sync"

// Memory keeps a run's entries in memory. Past its budget it drops them all, since a part of a journal is of no use.
// It is safe for concurrent use.
type Memory struct {
	// Budget is in bytes.
	Budget int

	mutex   sync.Mutex
	entries []Entry
	size    int
}

// Add keeps entries.
func (m *Memory) Add(entries []Entry) {
	const overhead = 64
	m.mutex.Lock()
	defer m.mutex.Unlock()
	for _, entry := range entries {
		m.size += overhead + len(entry.Key) + len(entry.Data)
	}
	m.entries = append(m.entries, entries...)
	if m.size > m.Budget {
		m.entries = nil
	}
}

// Entries returns those that were added, for Options.Past. complete is false if they have passed the budget.
func (m *Memory) Entries() (entries []Entry, complete bool) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return m.entries[:len(m.entries):len(m.entries)], m.size <= m.Budget
}
