package runs

import (
	"errors"
	"fmt"
	"slices"

	"go.lsp.dev/protocol"

	"bgltools/lsp/internal/custom"
	"bgltools/lsp/internal/runs/job"
	"bgltools/lsp/internal/server"
	"bgltools/runtime"
	"bgltools/runtime/journal"
	"bgltools/schema"
	"bgltools/schema/lists"
)

// newJournal returns nil for a run that cannot go on later: the debugger may change values, and one node is quickly run again.
func (r *run) newJournal() *job.Journal {
	if r.debugging != nil || r.again != nil {
		return nil
	}
	return &job.Journal{Kept: &journal.Memory{Budget: job.MaxJournalSize}}
}

// goOnWith makes this the run that its argument names, on the current text, before it is admitted.
func (r *run) goOnWith() error {
	earlier := r.server.kept.find(r.argument.Run)
	if earlier == nil || earlier.path != r.path {
		return errForgotten
	}
	argument := *earlier.argument
	argument.Inputs, argument.Detach = r.argument.Inputs, r.argument.Detach
	// A node that was added above an inline board has changed its pointer.
	if doc := r.Board(r.path); doc != nil && argument.Graph != "" {
		route := earlier.Doc.FindGraph(argument.Graph).Route()
		if i := slices.IndexFunc(doc.Graphs, func(graph *schema.Graph) bool { return graph.Route() == route }); i >= 0 {
			argument.Graph = doc.Graphs[i].Pointer()
		}
	}
	r.earlier, r.resends = earlier.id, r.argument.Resend
	r.command, r.argument, r.grants = earlier.command, &argument, earlier.grants
	return nil
}

// takeJournal moves the earlier run's journal to this one. Going on twice from one point would send its later requests twice.
func (r *run) takeJournal() (*job.Journal, error) {
	earlier := r.server.kept.find(r.earlier)
	if earlier == nil {
		return nil, errForgotten
	}
	kept := earlier.journal.Swap(nil)
	if kept == nil {
		return nil, errors.New("that run cannot go on: it has not ended, is done, has gone on already, or was too large to keep")
	}
	past, _ := kept.Entries()
	return &job.Journal{Past: past, Resend: r.resends, Kept: kept}, nil
}

// offerToGoOn keeps the journal of a run that has not finished, and completes its end.
func (r *run) offerToGoOn(used *job.Journal, outcome *job.Outcome) {
	end := &outcome.End
	if r.earlier != 0 {
		end.Summary += "\n" + job.Reuse(outcome.Reused)
	}
	if used == nil || end.Reason == string(runtime.Done) {
		return
	}
	if _, complete := used.Kept.Entries(); !complete || used.IsLost.Load() {
		end.Summary += fmt.Sprintf("\nIt cannot go on, since its answers and replies are larger than the limit of %d MB.", job.MaxJournalSize>>20)
		return
	}
	r.journal.Store(used.Kept)
	argument := custom.Argument{URI: r.argument.URI, Run: r.id, Resend: outcome.IsRefused, Detach: true}
	if outcome.IsRefused {
		end.Resend = new(server.Command(job.ResendTitle, custom.CommandGoOn, argument))
		argument.Resend = false
	}
	end.GoOn = new(server.Command("Go on", custom.CommandGoOn, argument))
}

func (r *run) journalSize() int {
	kept := r.journal.Load()
	if kept == nil {
		return 0
	}
	entries, _ := kept.Entries()
	return job.SizeOf(entries)
}

// goOnCommands returns those of the last of the wanted runs, if it can go on.
func (k *keptRuns) goOnCommands(wanted func(*run) bool) (commands []protocol.Command) {
	last := lists.Find(k.newestFirst(), func(r *run) bool { return wanted(r) && r.again == nil })
	if last == nil || last.journal.Load() == nil || last.outcome.Load() == nil {
		return nil
	}
	end := last.outcome.Load().End
	commands = append(commands, *end.GoOn)
	if end.Resend != nil {
		commands = append(commands, *end.Resend)
	}
	return commands
}
