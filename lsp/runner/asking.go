package runner

import (
	"context"
	"path/filepath"

	"bgltools/lsp/custom"
	"bgltools/runtime/host/disk"
	"bgltools/runtime/prompt"
	"bgltools/runtime/session"
	"bgltools/schema/value"
)

// call asks the server, after what the run has done so far has gone out.
func (c *child) call(ctx context.Context, method string, params, result any) error {
	c.batches.flush()
	return c.peer.Call(ctx, method, params, result)
}

func (c *child) ask(ctx context.Context, form session.Form) (*value.Object, error) {
	if c.request.InputsFolder != "" {
		return c.askByFile(ctx, form)
	}
	c.mu.Lock()
	request := &custom.InputRequest{At: c.at(form.Place), Title: form.Title, Description: form.Description, Fields: fieldsOf(form)}
	c.mu.Unlock()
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
			return answer, nil
		}
		request.Problem = firstProblem(form, problems)
		for i := range request.Fields {
			field := &request.Fields[i]
			if field.Text, field.Problem = typed.Texts[field.Name], ""; problems[field.Name] != nil {
				field.Problem = problems[field.Name].Error()
			}
		}
	}
}

func fieldsOf(form session.Form) []custom.Field {
	fields := make([]custom.Field, len(form.Fields))
	for i, f := range form.Fields {
		fields[i] = custom.Field{
			Name: f.Name, Title: f.Title, Description: f.Description, Kind: string(f.Kind), Choices: f.Choices, Required: f.Required, Text: f.Prefill,
		}
	}
	return fields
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
	err = c.askOnce("secret "+name, func(at custom.At) error {
		return c.call(ctx, custom.MethodSecret, &custom.SecretRequest{At: at, Name: name}, &secret)
	})
	return secret, err == nil, err
}

func (c *child) askHost(ctx context.Context, host string) (bool, error) {
	err := c.askOnce("host "+host, func(at custom.At) error {
		return c.call(ctx, custom.MethodHost, &custom.HostRequest{At: at, Host: host}, nil)
	})
	return err == nil, err
}

// askOnce remembers a refusal. That is an error here, because the host's own
// words for one name the flags of bglrun, and the host asks again after an error.
func (c *child) askOnce(about string, ask func(custom.At) error) error {
	c.mu.Lock()
	at, err := c.current, c.refused[about]
	c.mu.Unlock()
	if err == nil {
		err = ask(at)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.refused[about] = err
	return err
}
