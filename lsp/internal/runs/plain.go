package runs

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"bgltools/lsp/internal/private"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"bgltools/lsp/internal/custom"
	"bgltools/lsp/internal/runs/job"
	"bgltools/lsp/internal/runs/transcript"
	"bgltools/lsp/internal/server"
	"bgltools/runtime"
	"bgltools/runtime/prompt"
	"bgltools/schema/printable"
)

const (
	// messagesInARow is how many outputs between two inputs get a message, besides the last.
	messagesInARow = 5
	longestMessage = 500
	// rewriteInterval is the least time between two versions of the result document, while the run needs nothing.
	rewriteInterval = time.Second
	allow           = "Allow"
)

// plainFrontEnd follows a run in plain LSP: with messages, an inputs file and a result document.
type plainFrontEnd struct {
	*run
	progress *server.Progress

	mu         sync.Mutex
	transcript *transcript.Transcript
	rewrite    *time.Timer // set while the result document lags behind
	opened     bool
	failed     bool
	// isReplaying is set until a run that goes on asks something. Its earlier outputs have had their messages.
	isReplaying bool
	messages    int
	unshown     *custom.Event // the last output, if it has had no message
	outputs     int
}

func (a *plainFrontEnd) begin(ctx context.Context, request *job.Request, token protocol.ProgressToken) {
	if request.Inputs == nil && request.Repeat == nil {
		// One save would answer both runs, and the user has moved on from the earlier one.
		a.server.runs.stop(func(other *run) bool { return other.path == a.path && other.awaitsFile.Load() })()
	}

	name, _, _ := strings.Cut(filepath.Base(a.path), ".")
	request.InputsFolder = filepath.Join(private.Cache(), "bglls", fmt.Sprintf("%.40s-%.6x", name, sha256.Sum256([]byte(a.path))))
	a.transcript = transcript.New(filepath.Join(request.InputsFolder, "results"), a.title())
	a.isReplaying = a.earlier != 0
	a.progress = a.server.BeginProgress(ctx, token, server.Inert(a.title()), a.stop)
	a.server.refreshLenses()
}

func (a *plainFrontEnd) end(outcome *job.Outcome) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.progress.End()
	end := outcome.End
	a.transcript.End(end.Summary + job.Explanation(end).Indented(""))
	for _, step := range end.Steps {
		if end.Reason != string(runtime.Failed) && a.outputs == 0 && len(end.Summary) < longestMessage {
			end.Summary += " " + step.Text
		}
	}
	end.Summary = strings.ReplaceAll(end.Summary, "\n", " ")
	if end.GoOn != nil && end.Resend == nil && end.Reason != string(runtime.Waiting) {
		end.Summary += ` (The code action "Go on" continues it.)`
	}
	a.catchUp(a.outputs > 0 || end.Reason != string(runtime.Cancelled))
	switch {
	case end.Reason == string(runtime.Failed):
		a.server.Show(protocol.MessageTypeError, end.Summary)
	case end.Reason == string(runtime.Done) && a.outputs == 0:
		a.server.Show(protocol.MessageTypeWarning, end.Summary)
	case end.Reason != string(runtime.Done) || a.outputs > messagesInARow || a.earlier != 0:
		a.server.Show(protocol.MessageTypeInfo, end.Summary)
	}
}

func (a *plainFrontEnd) Events(batch *custom.RunEvents) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.transcript.Add(batch)
	for i, event := range batch.Events {
		switch event.Kind {
		case custom.EventInput:
			a.messages = 0
			a.awaitsFile.Store(false)
			a.progress.Say("running")
		case custom.EventOutput:
			a.outputs++
			a.unshown = &batch.Events[i]
			if a.messages < messagesInARow && !a.isReplaying {
				a.showOutput()
			}
		}
	}
	if a.rewrite == nil {
		a.rewrite = time.AfterFunc(rewriteInterval, func() {
			a.mu.Lock()
			defer a.mu.Unlock()
			if a.rewrite != nil && a.writeResult() && !a.opened && a.outputs > 0 {
				a.showResult()
			}
		})
	}
}

func (a *plainFrontEnd) showOutput() {
	a.server.Show(protocol.MessageTypeInfo, printable.CutBytes(a.unshown.Node+" → "+inBrief(a.unshown.Parts), longestMessage))
	a.unshown = nil
	a.messages++
}

// inBrief leaves out a conversation's earlier turns, which would crowd out the reply.
func inBrief(parts []prompt.Part) string {
	var pieces []string
	port, portStart, title := "", 0, ""
	for _, part := range parts {
		if part.Port != port {
			port, portStart = part.Port, len(pieces)
		} else if part.Title != title {
			pieces = pieces[:portStart]
		}
		title = part.Title
		if part.Kind == prompt.ImagePart {
			part.Text = "(an image)"
		}
		pieces = append(pieces, title+": "+strings.Join(strings.Fields(printable.CutBytes(part.Text, 4*longestMessage)), " "))
	}
	return cmp.Or(strings.Join(pieces, "; "), "no values")
}

// catchUp gives the user all that the run has to show, before it waits or ends.
func (a *plainFrontEnd) catchUp(reveal bool) {
	if a.unshown != nil {
		a.showOutput()
	}
	if a.writeResult() && reveal {
		a.showResult()
	}
}

func (a *plainFrontEnd) writeResult() bool {
	if a.rewrite != nil {
		a.rewrite.Stop()
		a.rewrite = nil
	}
	err := a.transcript.Write()
	if err != nil && !a.failed {
		a.failed = true
		a.server.Show(protocol.MessageTypeWarning, "The result document cannot be written: "+err.Error())
	}
	return err == nil
}

func (a *plainFrontEnd) showResult() {
	if !a.showFile(a.server.Peer.Context(), a.transcript.Path, false) && !a.opened {
		a.server.Show(protocol.MessageTypeInfo, "The outputs are in "+a.transcript.Path)
	}
	a.opened = true
}

func (a *plainFrontEnd) showFile(ctx context.Context, path string, focus bool) bool {
	return a.server.ShowDocument(ctx, &protocol.ShowDocumentParams{URI: uri.File(path), TakeFocus: &focus})
}

func (a *plainFrontEnd) ShowInputsFile(ctx context.Context, file *job.InputsFile) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if file.Problem != "" {
		a.server.Show(protocol.MessageTypeWarning, fmt.Sprintf("Mend %s and save it again: %s", filepath.Base(file.Path), file.Problem))
		return
	}
	a.awaitsFile.Store(true)
	a.isReplaying = false
	about := file.Title
	if len(file.Wired) > 0 {
		a.transcript.AddQuestion(file.Title, file.Wired)
		about += " (" + printable.CutBytes(inBrief(file.Wired), longestMessage) + ")"
	}
	a.progress.Say("waiting for the inputs file to be saved")
	a.catchUp(a.outputs > 0 || len(file.Wired) > 0)
	name := file.Path
	if a.showFile(ctx, file.Path, true) {
		name = filepath.Base(name)
	}
	message := fmt.Sprintf("%s: fill in %s and save it to go on. %s", about, name, printable.CutBytes(describeFields(file.Fields), longestMessage))
	a.server.Show(protocol.MessageTypeInfo, strings.TrimSpace(message))
}

// describeFields says what JSON has no place for.
func describeFields(fields []custom.Field) string {
	var notes []string
	for _, field := range fields {
		note := field.Description
		if len(field.Choices) > 0 {
			note = strings.TrimSpace(note + " One of " + strings.Join(field.Choices, ", ") + ".")
		}
		if field.Password {
			note = strings.TrimSpace(note + " It is taken out of the file once it is read.")
		}
		if note != "" {
			notes = append(notes, strings.TrimPrefix(field.Name+": "+note, ": "))
		}
	}
	return strings.Join(notes, " ")
}

// Remember has nothing to do, since the inputs files hold the last answers.
func (*plainFrontEnd) Remember([]custom.LastAnswer) {}

func (*plainFrontEnd) Input(context.Context, *custom.InputRequest) (*custom.InputAnswer, error) {
	return nil, nil
}

func (a *plainFrontEnd) Secret(ctx context.Context, question *custom.SecretRequest) (string, error) {
	return a.grantSecret(ctx, question, func(ctx context.Context, question *custom.SecretRequest) (custom.SecretAnswer, error) {
		if !question.InEnvironment {
			return custom.SecretAnswer{}, fmt.Errorf("it is not in the server's environment: set the variable %s, and start the editor again", question.Name)
		}
		allowed, err := a.confirm(ctx, question.Message+" Let boards read that environment variable, until the server ends?", "--secret "+question.Name)
		return custom.SecretAnswer{FromEnvironment: allowed, Remember: true}, err
	})
}

func (a *plainFrontEnd) Host(ctx context.Context, question *custom.HostRequest) (bool, error) {
	return a.grantHost(ctx, question, func(ctx context.Context, question *custom.HostRequest) (custom.HostAnswer, error) {
		flag := "--allow-host "
		if question.Trust {
			flag = "--trust-host "
		}
		allowed, err := a.confirm(ctx, question.Message+" Allow it until the server ends?", flag+question.Host)
		return custom.HostAnswer{Allow: allowed, Remember: true}, err
	})
}

// confirm asks for a grant. An editor that cannot show the question, as Helix, is told the server's flag that gives it.
func (a *plainFrontEnd) confirm(ctx context.Context, question, flag string) (bool, error) {
	allowed, err := a.server.Confirm(ctx, question, allow, "Refuse")
	if err != nil && ctx.Err() == nil {
		return false, fmt.Errorf("this editor cannot ask you: start bglls with %s", flag)
	}
	return allowed, err
}
