package session

import (
	"fmt"
	"slices"
	"strings"

	"bgltools/runtime"
	"bgltools/schema"
	"bgltools/schema/printable"
	"bgltools/schema/words"
)

// Result is how a session ended. Secrets are masked in it.
type Result struct {
	runtime.End
	Outputs int
	// MissedOutput is set when an invoked board has an output node, and was done without reaching one.
	MissedOutput bool
	// RejectedSecrets names the secrets that a service refused.
	RejectedSecrets []string
	// SetAside is the path of this run's recording, where the run did not finish and an earlier recording was kept.
	SetAside string
}

const (
	longestMessage = 4_000
	mostStalls     = 10
)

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
	end.Message = printable.Cut(s.host.Mask(end.Message), longestMessage)
	for i, at := range end.Trace {
		end.Trace[i] = s.maskPlace(at)
	}
	result := Result{End: end, Outputs: int(s.outputs.Load()), RejectedSecrets: s.host.Rejected(), SetAside: setAside}
	result.MissedOutput = s.options.Invoke && end.Reason == runtime.Done && result.Outputs == 0 &&
		slices.ContainsFunc(s.board.Nodes, func(node schema.Node) bool { return node.Type == "output" })
	return result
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

// Summary says how the run ended, in a sentence. fileName shortens a file's location.
func (r Result) Summary(fileName func(location string) string) string {
	node := ""
	if len(r.Trace) > 0 {
		node = Describe(r.Trace[0], fileName)
	}
	switch r.Reason {
	case runtime.Failed:
		if node == "" {
			return "The run failed: " + r.Message
		}
		return fmt.Sprintf("The run failed at %s: %s", node, r.Message)
	case runtime.Waiting:
		return "The run is waiting for input" + prefixed(" at ", node) + "."
	case runtime.StepLimit:
		return "The run reached its step limit."
	case runtime.TimedOut:
		return "The run timed out" + prefixed(" at ", node) + "."
	case runtime.Cancelled:
		return "The run was cancelled."
	}
	switch {
	case r.Outputs == 1:
		return "Done, with 1 output."
	case r.Outputs > 1:
		return fmt.Sprintf("Done, with %d outputs.", r.Outputs)
	case len(r.Stalled) == 0:
		return "The run ended with no output: no output node was reached."
	}
	return "The run ended with no output: " + r.stalls(fileName) + "."
}

func (r Result) stalls(fileName func(string) string) string {
	var phrases []string
	for _, stall := range r.Stalled[:min(len(r.Stalled), mostStalls)] {
		ports := "port"
		if len(stall.WaitingFor) > 1 {
			ports = "ports"
		}
		phrases = append(phrases, fmt.Sprintf("%s waited for %s %s", Describe(stall.Place, fileName), ports, words.QuotedList(stall.WaitingFor)))
	}
	if more := len(r.Stalled) - mostStalls; more > 0 {
		phrases = append(phrases, fmt.Sprintf("%d more nodes waited", more))
	}
	return strings.Join(phrases, "; ")
}

// Describe names a node with its file and line.
func Describe(at runtime.Place, fileName func(location string) string) string {
	return fmt.Sprintf("node %q (%s:%d)", at.ID(), fileName(at.Graph.Doc.Location), at.Line())
}

func prefixed(prefix, text string) string {
	if text == "" {
		return ""
	}
	return prefix + text
}
