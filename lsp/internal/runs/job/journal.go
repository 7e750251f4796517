package job

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"bgltools/lsp/internal/custom"
	"bgltools/runtime/journal"
	"bgltools/runtime/session"
	"bgltools/schema/words"
)

// MaxJournalSize is the budget of one run's journal, in bytes. Past it, the run cannot go on later.
const MaxJournalSize = 32 << 20

// ResendTitle names the command that sends a request which a journal has refused.
const ResendTitle = "Send it and go on"

// Journal is that of a run. It lives in the server, so that it outlasts a worker that is killed.
type Journal struct {
	// Past and Resend are those of journal.Options.
	Past   []journal.Entry
	Resend bool
	// Kept holds Past, and gets each new entry.
	Kept *journal.Memory `json:"-"`
	// IsLost is set once the worker has found the journal too large, and sends no more of it.
	IsLost atomic.Bool `json:"-"`
}

// journalWrite is what the worker adds to a journal.
type journalWrite struct {
	Entries  []journal.Entry
	TooLarge bool
}

func (j *Journal) add(write *journalWrite) {
	if write.TooLarge {
		j.IsLost.Store(true)
	}
	j.Kept.Add(write.Entries)
}

// SizeOf returns about how many bytes entries hold.
func SizeOf(entries []journal.Entry) (size int) {
	for _, entry := range entries {
		size += len(entry.Key) + len(entry.Data)
	}
	return size
}

// keepJournal gives the options a journal. Its past is shown again, since each run has an output and a trace of its own.
func (c *child) keepJournal(ctx context.Context, options *session.Options) (err error) {
	given, size := c.request.Journal, SizeOf(c.request.Journal.Past)
	write := func(entries []journal.Entry, durable bool) error {
		if size > MaxJournalSize {
			return nil
		}
		size += SizeOf(entries)
		added := journalWrite{Entries: entries}
		if size > MaxJournalSize {
			added = journalWrite{TooLarge: true}
		}
		if durable || added.TooLarge { // The server must have it before a request goes out.
			return c.server.Ask(context.Background(), methodJournal, added, nil)
		}
		c.server.Tell(methodJournal, added)
		return nil
	}
	c.journal, err = journal.New(journal.Options{Past: given.Past, Resend: given.Resend, ShowPast: true, Write: write})
	if err != nil {
		return err
	}
	options.Journal, options.Advise = c.journal, c.adviseOnJournal
	context.AfterFunc(ctx, c.reportSending)
	return nil
}

func (c *child) adviseOnJournal(err error) string {
	if _, refused := errors.AsType[*journal.Refusal](err); refused {
		c.isRefused.Store(true)
		return fmt.Sprintf("if it is safe to send, choose %q", ResendTitle)
	}
	return advice.For(err)
}

// reportSending keeps the worker of a stopped run alive while a request that changes something is under way.
func (c *child) reportSending() {
	if c.journal.Sending() {
		c.server.Tell(methodSending, true)
		c.log("warn", "Waiting for the reply to a request that changes something. Stopping again leaves its outcome unknown.")
		c.flush()
	}
}

// reportReuse tells the user what the journal has spared, before the first question of a run that goes on.
func (c *child) reportReuse() {
	if c.journal != nil && c.journal.Reused() > 0 && !c.hasReportedReuse.Swap(true) {
		c.log("info", Reuse(c.journal.Reused()))
	}
}

// Reuse says how many replies a run took from its journal.
func Reuse(count int) string {
	return fmt.Sprintf("Reused %d %s of the earlier run.", count, words.Plural(count, "reply", "replies"))
}

func (c *child) log(level, text string) {
	c.batches.add(custom.Event{Kind: custom.EventLog, At: c.currentNode(), Level: level, Text: &text}, true)
}
