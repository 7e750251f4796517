package dap

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/google/go-dap"

	"bgltools/lsp/internal/custom"
	"bgltools/lsp/internal/runs/history"
	"bgltools/lsp/internal/runs/job"
	"bgltools/schema/printable"
)

// console is the job.User of a client that has no form: it asks for inputs in the debug console.
// It grants nothing, since a secret that is typed there would stay on the screen.
type console struct {
	adapter *Adapter
	// These are under the adapter's lock. typed is set while a question is open.
	typed     chan string
	explained bool
}

// acceptance is typed for the value in brackets, since editors send no empty line.
const acceptance = "."

// longestWired is the most bytes that are printed of a value that was wired into an input.
const longestWired = 1 << 20

func (c *console) Input(ctx context.Context, form *custom.InputRequest) (*custom.InputAnswer, error) {
	texts, heading := map[string]string{}, "input "+printable.Line(form.Title)+"\n"
	for _, part := range form.Wired {
		text := printable.Text(printable.CutBytes(cmp.Or(part.MimeType, part.Text), longestWired))
		heading += "  " + printable.Line(part.Title) + ": " + strings.ReplaceAll(text, "\n", "\n    ") + "\n"
	}
	for _, field := range form.Fields {
		if field.Password {
			return nil, fmt.Errorf(`%q is a password, which the debug console would show: give the answers as "inputs" in the launch configuration`, field.Name)
		}
		texts[field.Name] = field.Text
		if form.Problem != "" && field.Problem == "" {
			continue
		}
		select {
		case text := <-c.ask(heading + question(field)):
			if text != acceptance && text != "" {
				texts[field.Name] = text
			}
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		heading = ""
	}
	return &custom.InputAnswer{Texts: texts}, nil
}

func question(field custom.Field) string {
	var lines []string
	for _, note := range []string{field.Problem, field.Description, strings.Join(field.Choices, " | ")} {
		if note != "" {
			lines = append(lines, "  "+printable.Line(note))
		}
	}
	label := "  " + printable.Line(field.Title)
	if field.Text != "" {
		label += " [" + printable.Line(printable.Cut(field.Text, 60)) + "]"
	}
	return strings.Join(append(lines, label+":"), "\n")
}

func (c *console) ask(question string) <-chan string {
	c.adapter.mu.Lock()
	defer c.adapter.mu.Unlock()
	if !c.explained {
		c.explained = true
		c.adapter.print("console", `Type each answer in this console. "`+acceptance+`" takes the value in brackets, or gives none, and @FILE reads a file.`)
	}
	c.adapter.print("console", question)
	c.typed = make(chan string, 1)
	return c.typed
}

// takes reports whether a request is the answer to an open question. c may be nil.
func (c *console) takes(r request) bool {
	var line dap.EvaluateArguments
	if c == nil || c.typed == nil || r.Command != "evaluate" || json.Unmarshal(r.Arguments, &line) != nil || line.Context != "repl" && line.Context != "" {
		return false
	}
	c.adapter.respond(r.Request, dap.EvaluateResponseBody{}, nil)
	c.typed <- line.Expression
	c.typed = nil
	return true
}

// The debuggee prints the run's events itself, no file is open, and the run is set up to ask for nothing else.

func (*console) Events(*custom.RunEvents)                                      {}
func (*console) Remember([]custom.LastAnswer)                                  {}
func (*console) Values(*history.Batch)                                         {}
func (*console) Text(string) string                                            { return "" }
func (*console) ShowInputsFile(context.Context, *job.InputsFile)               {}
func (*console) Secret(context.Context, *custom.SecretRequest) (string, error) { return "", nil }
func (*console) Host(context.Context, *custom.HostRequest) (bool, error)       { return false, nil }
