package job

import (
	"cmp"
	"context"
	"path/filepath"

	"bgltools/lsp/internal/custom"
	"bgltools/runtime/host/disk"
	"bgltools/runtime/prompt"
	"bgltools/runtime/session"
	"bgltools/schema/lists"
	"bgltools/schema/value"
)

// call asks the server, after what the run has done so far has gone out.
func (c *child) call(ctx context.Context, method string, params, result any) error {
	c.flush()
	return c.server.Ask(ctx, method, params, result)
}

func (c *child) ask(ctx context.Context, form session.Form) (*value.Object, error) {
	c.reportReuse()
	if c.request.InputsFolder != "" {
		return c.askByFile(ctx, form)
	}
	c.mu.Lock()
	request := &custom.InputRequest{At: c.at(form.Place), Title: form.Title, Description: form.Description, Fields: fieldsOf(form), Wired: wiredOf(form)}
	c.mu.Unlock()
	c.answers.prefill(form, request)
	for {
		var typed *custom.InputAnswer
		if err := c.call(ctx, custom.MethodInput, request, &typed); err != nil {
			return nil, err
		}
		if typed == nil {
			return nil, context.Canceled
		}
		answer, problems := prompt.Answer(form.Fields, typed.Texts, c.readBesideBoard)
		if len(problems) == 0 {
			c.answers.note(form, request, typed.Texts, answer)
			return answer, nil
		}
		c.refuse(request, typed.Texts, problems)
	}
}

// refuse makes a request show its problems, with what was typed. A password or a secret must be typed again.
func (c *child) refuse(request *custom.InputRequest, typed map[string]string, problems map[string]error) {
	request.Problem = ""
	for i := range request.Fields {
		field := &request.Fields[i]
		field.Text, field.Problem = typed[field.Name], ""
		if problem := problems[field.Name]; problem != nil {
			field.Problem = c.answers.session.MaskText(problem.Error())
		}
		if field.Password {
			field.Text = ""
		}
		if c.answers.holdsSecret(field.Text) {
			field.Text, field.Problem = "", cmp.Or(field.Problem, "type it again, since it holds a secret")
		}
		if request.Problem == "" && field.Problem != "" {
			request.Problem = field.Title + ": " + field.Problem
		}
	}
}

func wiredOf(form session.Form) []prompt.Part {
	parts := form.WiredParts()
	if sizeOf(&custom.Event{Parts: parts}) > maxEventSize {
		return notShown(tooLarge)
	}
	return parts
}

func fieldsOf(form session.Form) []custom.Field {
	return lists.Map(form.Fields, func(f prompt.Field) custom.Field {
		return custom.Field{
			Name: f.Name, Title: f.Title, Description: f.Description, Kind: string(f.Kind), Choices: f.Choices, Required: f.Required, Password: f.Password, Text: f.Prefill,
		}
	})
}

func firstProblem(form session.Form, problems map[string]error) string {
	for _, field := range form.Fields {
		if problem := problems[field.Name]; problem != nil {
			return field.Title + ": " + problem.Error()
		}
	}
	return ""
}

func (c *child) readBesideBoard(path string) ([]byte, error) {
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(c.request.Path), path)
	}
	return disk.Read(path)
}

func (c *child) askSecret(ctx context.Context, name string) (secret string, granted bool, err error) {
	err = c.call(ctx, custom.MethodSecret, &custom.SecretRequest{At: c.currentNode(), Name: name}, &secret)
	return secret, secret != "", err
}

// askHost returns the question about reaching a host, or about trusting its boards.
func (c *child) askHost(trust bool) func(context.Context, string) (bool, error) {
	return func(ctx context.Context, host string) (granted bool, err error) {
		err = c.call(ctx, custom.MethodHost, &custom.HostRequest{At: c.currentNode(), Host: host, Trust: trust}, &granted)
		return granted, err
	}
}

func (c *child) currentNode() custom.At {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.current
}

const askedAgain = "the next run will ask you again"

var advice = session.Advice{Secret: askedAgain, Reach: askedAgain, Trust: askedAgain}
