package serve

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"bgltools/runtime/prompt"
	"bgltools/runtime/session"
	"bgltools/runtime/takes"
	"bgltools/schema/printable"
	"bgltools/schema/value"
)

// ask puts a question to the server's callers, until one gives an answer that a stranger may give.
func (c *child) ask(ctx context.Context, form session.Form) (*value.Object, error) {
	offered := form.Offer()
	asked, fields := &question{Number: c.questions, IsRetired: c.isRetired.Load()}, offeredFields(form, offered)
	switch {
	case c.questions < c.job.From:
		return nil, errors.New("the run's journal lacks an earlier answer, so it cannot go on")
	case c.job.Start.Mode == running:
		asked.Data = eventData(form.Place, "input", "inputArguments", c.inputArguments)
	case c.wants.NoQuestions:
		return nil, errors.New("it has a question for the user, and this client cannot ask one: it does not offer elicitation")
	case slices.ContainsFunc(fields, func(field prompt.Field) bool { return field.Password && field.Required }):
		return nil, errors.New("it asks for a password, which MCP does not allow in a form")
	default:
		fields = slices.DeleteFunc(fields, func(field prompt.Field) bool { return field.Password })
		asked.Data = value.JSON(value.ObjectOf("message", elicitationMessage(form), "schema", elicitationSchema(fields, offered)))
	}
	for {
		var given answer
		if err := c.request(ctx, methodQuestion, asked, &given); err != nil {
			return nil, err
		}
		isDeclined := given.Values == "null"
		values, problem := decodeValues(given.Values)
		if problem == nil && !isDeclined && c.job.Start.Mode == calling {
			values, problem = parseTyped(fields, values)
		}
		if problem == nil && !isDeclined {
			problem = c.accept(ctx, offered, values)
		}
		if problem != nil {
			asked.Problem = printable.Cut(c.session.MaskText(problem.Error()), longestProblem)
			continue
		}
		c.wants, c.mustClaim = given.Wants, true
		c.update(func(next *report) { next.Accepted = true })
		if isDeclined {
			return nil, errors.New("the user declined to answer")
		}
		return values, nil
	}
}

// offeredFields returns the form's fields for the ports that a stranger may give, and a plain one for each that only a wire names.
func offeredFields(form session.Form, offered *value.Object) (fields []prompt.Field) {
	for _, field := range prompt.Fields(offered) {
		if i := slices.IndexFunc(form.Fields, func(masked prompt.Field) bool { return masked.Name == field.Name }); i >= 0 {
			field = form.Fields[i]
		}
		if field.Name != "" {
			fields = append(fields, field)
		}
	}
	return fields
}

// elicitationMessage shows the wired values, so that whoever approves sees what. As JSON, a value cannot pass for another line.
func elicitationMessage(form session.Form) string {
	const longestValue = 10_000
	lines := []string{form.Title}
	if form.Description != "" {
		lines = append(lines, form.Description)
	}
	for name, v := range form.Wired.All() {
		lines = append(lines, printable.Line(name+": "+printable.Cut(value.JSON(v), longestValue)))
	}
	return strings.Join(lines, "\n")
}

// elicitationSchema keeps to MCP's flat types. Any other value is typed as text, as in a terminal.
func elicitationSchema(fields []prompt.Field, offered *value.Object) *value.Object {
	properties, required := value.NewObject(len(fields)), []value.Value{}
	for _, field := range fields {
		property := value.ObjectOf("type", "string", "title", field.Title)
		description := field.Description
		switch field.Kind {
		case prompt.Boolean:
			property.Set("type", "boolean")
		case prompt.Number:
			property.Set("type", "number")
		case prompt.JSON:
			description = strings.TrimSpace(description + " (as JSON)")
		case prompt.Choice:
			var choices []value.Value
			for _, choice := range field.Choices {
				choices = append(choices, unescaped(choice))
			}
			property.Set("enum", choices)
		}
		if description != "" {
			property.Set("description", description)
		}
		if field.Prefill != "" && offered.Object("properties").Object(field.Name).Has("default") {
			typed := value.ObjectOf("type", property.Get("type"))
			if v, err := takes.DefaultValue(typed, unescaped(field.Prefill)); err == nil && value.TypeName(v) == typed.Text("type") {
				property.Set("default", v)
			}
		}
		properties.Set(field.Name, property)
		if field.Required {
			required = append(required, field.Name)
		}
	}
	return value.ObjectOf("type", "object", "properties", properties, "required", required)
}

// unescaped undoes the "@@" with which a form keeps a text from naming a file.
func unescaped(typed string) string { return strings.TrimPrefix(typed, "@") }

// parseTyped reads the texts of an elicitation as a form would, but never as the name of a file.
func parseTyped(fields []prompt.Field, typed *value.Object) (*value.Object, error) {
	values := typed.Clone()
	for _, field := range fields {
		text, isText := typed.Get(field.Name).(string)
		if !isText {
			continue
		}
		if text == "" && !field.Required {
			values = values.Without(field.Name)
			continue
		}
		v, err := field.Parse(text)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", field.Title, err)
		}
		values.Set(field.Name, v)
	}
	return values, nil
}
