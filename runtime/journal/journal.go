// Package journal keeps what a run is told: its answers, replies, times and random numbers. A run goes on by
// starting again while its journal answers, up to the first thing that the journal lacks.
//
// The package stores nothing itself. It hands over entries, which store, sqlite and Memory keep.
package journal

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"sync"

	"bgltools/runtime"
	"bgltools/runtime/component"
	"bgltools/schema/value"
)

// Options say where a journal's entries come from and go to, and how its run goes on.
type Options struct {
	// Past holds the entries of line 0 so far, oldest first. A run that is no batch has no others.
	Past []Entry
	// ReadLine, if set, returns those of one line of a batch.
	ReadLine func(line int) ([]Entry, error)
	// Write stores entries, all or none. If durable is set, they and all earlier ones must outlast a power cut once it returns.
	Write func(entries []Entry, durable bool) error

	// KeepFailures has a run that failed fail again, and sends none of its failed requests anew.
	KeepFailures bool
	// ShowPast shows all the events of a replay. Otherwise only those after the journal's last question are.
	ShowPast bool
	// Resend sends the requests that the last refusal named.
	Resend bool
}

// Run is what a journal must know of the run that it serves.
type Run struct {
	// Secrets holds those that are granted, by name.
	Secrets map[string]string
	// Inputs is the schema of the board's inputs in invoke mode.
	Inputs *value.Object
	// These are told of what the journal gives in place of the user and the network.
	OnAnswer func(at runtime.Place, answer, schema *value.Object)
	OnReply  func(request *component.Request, reply *component.Response)
	OnText   func(text string)
}

// The keys of the entries that belong to no visit.
const (
	modeKey         = "mode"
	seedKey         = "seed"
	lastQuestionKey = "question"
	lastRefusalKey  = "refusal"
	inputsKey       = "inputs"
)

// mostUnwritten is how many entries on which nothing depends yet may wait for the next write.
const mostUnwritten = 512

// Journal serves one run, or one batch.
type Journal struct {
	options Options
	run     Run
	top     *part
	mode    *record
	// The tries at a run that refuse a request are numbered. lastRefusal is the number of the latest, and attempt the one that this try would get.
	attempt, lastRefusal int

	// writing is held during a write, and mutex for all the rest, in the parts and lines too.
	writing, mutex sync.Mutex
	// unwritten and the clocks' new readings wait for the next write.
	unwritten []Entry
	clocks    []*part
	// visible says that those must be written before the next event is shown, and durable that a changing request waits for them.
	visible, durable bool
	err              error

	seed             []byte
	secrets          *vault
	batch            batch
	display          display
	reused           int
	sending          int
	finishedASending *sync.Cond
}

// New returns a journal that goes on from options.Past.
func New(options Options) (*Journal, error) {
	j := &Journal{options: options, secrets: &vault{}}
	j.finishedASending = sync.NewCond(&j.mutex)
	top, err := j.newLine(0, options.Past)
	if err != nil {
		return nil, err
	}
	j.options.Past = nil
	j.top, j.mode = top.root(), top.past[modeKey]
	if seed := top.past[seedKey]; seed != nil {
		j.seed = seed.body
	}
	if refusal := top.past[lastRefusalKey]; refusal != nil {
		j.lastRefusal = refusal.Attempt
	}
	j.attempt = j.lastRefusal + 1
	if question := top.past[lastQuestionKey]; question != nil && !options.ShowPast {
		j.display.awaited = string(question.body)
	}
	return j, nil
}

// Begin returns the journal as a runtime.Runner takes it.
func (j *Journal) Begin(run Run) runtime.Journal {
	j.run = run
	for name, secret := range run.Secrets {
		j.top.Hide(name, secret)
	}
	return j.top
}

// Mode is how a run was started.
type Mode struct {
	Invoke bool   `json:"invoke,omitempty"`
	Batch  bool   `json:"batch,omitempty"`
	Start  string `json:"start,omitempty"`
}

// Mode returns what SetMode was given when the run began, if it was called.
func (j *Journal) Mode() (mode Mode, known bool) {
	known = j.mode != nil && json.Unmarshal(j.mode.body, &mode) == nil
	return mode, known
}

// SetMode notes how the run is started.
func (j *Journal) SetMode(mode Mode) error {
	body, _ := json.Marshal(mode) // Its fields cannot fail.
	return j.write(&record{key: modeKey, body: body})
}

// Reused counts the replies that the journal has given in place of the network.
func (j *Journal) Reused() int {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	return j.reused
}

func (j *Journal) countReused() {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	j.reused++
}

// Sending reports whether a request that changes something is under way. A stop lets that end.
func (j *Journal) Sending() bool {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	return j.sending > 0
}

// Settle waits until no such request is under way.
func (j *Journal) Settle() {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	for j.sending > 0 {
		j.finishedASending.Wait()
	}
}

// Close writes what is left, shows the events that were held back, and reports whether any write has failed.
func (j *Journal) Close() error {
	err := j.write()
	j.release()
	return err
}

// write stores records, with all that came before them. After one failure it always fails, so that the journal has no gap.
func (j *Journal) write(records ...*record) error {
	j.keep(records...)
	j.writing.Lock()
	defer j.writing.Unlock()

	j.mutex.Lock()
	for _, p := range j.clocks {
		j.unwritten = append(j.unwritten, p.takeReadings().entry())
	}
	entries, durable, err := j.unwritten, j.durable, j.err
	j.unwritten, j.clocks, j.visible, j.durable = nil, nil, false, false
	j.mutex.Unlock()
	if err != nil || len(entries) == 0 {
		return err
	}

	if err := j.options.Write(entries, durable); err != nil {
		return j.fail(fmt.Errorf("the journal cannot be written: %w", err))
	}
	return nil
}

func (j *Journal) fail(err error) error {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	j.err = &component.Fatal{Err: err}
	return j.err
}

// keep adds records to the next write, and reports whether that is due.
func (j *Journal) keep(records ...*record) (due bool) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	for _, r := range records {
		j.unwritten = append(j.unwritten, r.entry())
		j.durable = j.durable || r.Pending
	}
	return len(j.unwritten) >= mostUnwritten
}

func (j *Journal) failure() error {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	return j.err
}

// randomSeed returns the one secret from which each visit's random numbers are derived.
func (j *Journal) randomSeed() []byte {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if j.seed == nil {
		j.seed = make([]byte, 32)
		_, _ = rand.Read(j.seed) // It never fails.
		j.unwritten = append(j.unwritten, (&record{key: seedKey, body: j.seed}).entry())
		j.visible = true
	}
	return j.seed
}
