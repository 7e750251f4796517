package session

import (
	"slices"
	"strings"

	"bgltools/runtime"
	"bgltools/schema"
	"bgltools/schema/lists"
	"bgltools/schema/printable"
)

// Result is how a session ended. Secrets are masked in it.
type Result struct {
	runtime.End
	Outputs int
	// MissedOutput is set when an invoked board has an output node, and was done without reaching one.
	MissedOutput bool
	// UnusedInputs is how many of the options' last Inputs were never asked for.
	UnusedInputs int
	// RejectedSecrets names the secrets that a service refused.
	RejectedSecrets []string
	// SetAside is the path of this run's recording, where the run did not finish and an earlier recording was kept.
	SetAside string
}

const longestMessage = 4_000

// finish closes the recording. It fails a run whose recording could not be written, since the user counts on the file.
func (s *Session) finish(end runtime.End) Result {
	setAside := ""
	if end.Reason == runtime.Failed || end.Reason == runtime.Cancelled || end.Reason == runtime.TimedOut {
		setAside = s.host.SetRecordingAside()
	}
	recording := s.host.Close()
	if recording != nil {
		setAside = ""
	}
	if recording != nil && end.Reason == runtime.Failed {
		if !strings.HasSuffix(end.Message, recording.Error()) {
			end.Message += "; also, " + recording.Error()
		}
	} else if recording != nil {
		end.Reason, end.Message, end.Trace = runtime.Failed, recording.Error(), nil
	}
	result := Result{End: s.maskEnd(end), Outputs: int(s.outputs.Load()), RejectedSecrets: s.host.Rejected(), SetAside: setAside}
	result.UnusedInputs = len(s.options.Inputs) - int(s.inputsTaken.Load())
	result.MissedOutput = s.options.Invoke && s.options.Batch == nil && end.Reason == runtime.Done && result.Outputs == 0 &&
		slices.ContainsFunc(s.board.Nodes, func(node schema.Node) bool { return node.Type == "output" })
	return result
}

func (s *Session) maskEnd(end runtime.End) runtime.End {
	end.Message = printable.Cut(s.MaskText(end.Message), longestMessage)
	end.Trace, end.Loop = lists.Map(end.Trace, s.MaskPlace), lists.Map(end.Loop, s.MaskPlace)
	for _, waits := range end.Explanations {
		for i := range waits {
			wait := &waits[i]
			wait.Place, wait.SourceID, wait.Port = s.MaskPlace(wait.Place), s.MaskText(wait.SourceID), s.MaskText(wait.Port)
			if wait.Source.Node != nil {
				wait.Source = s.MaskPlace(wait.Source)
			}
			wait.Gave = lists.Map(wait.Gave, s.MaskText) // A script may name a port after any value.
		}
	}
	for i := range end.Leftovers {
		end.Leftovers[i].Port = s.MaskText(end.Leftovers[i].Port)
	}
	return end
}

// ExitCode returns the code with which a program that made this run exits.
func (r Result) ExitCode() int {
	switch {
	case r.Reason == runtime.Done && !r.MissedOutput:
		return 0
	case r.Reason == runtime.Failed:
		return 1
	case r.Reason == runtime.Cancelled:
		return 130
	}
	return 3
}
