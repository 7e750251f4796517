package journal

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"bgltools/runtime"
	"bgltools/runtime/component"
	"bgltools/runtime/host/mask"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

// asker puts a question with this schema to the user.
type asker = func(schema *value.Object) (*value.Object, error)

// Answer implements runtime.Journal.
func (p *part) Answer(ctx context.Context, call component.Call, at runtime.Place, schema *value.Object, ask asker) (*value.Object, error) {
	j := p.journal
	key := p.nextKey(digest("question", p.vault().masked(value.JSON([]value.Value{schema.Clone(), at.Wired.Clone()}))))
	past := p.take(key)
	isAnswered := past != nil && !past.Again
	j.reach(key, isAnswered)
	if !isAnswered {
		if err := p.noteQuestion(key); err != nil {
			return nil, err
		}
		answer, err := ask(schema)
		if err != nil {
			return nil, err
		}
		r := p.answerRecord(key, answer, schema)
		p.suspect(r)
		return answer, j.write(r)
	}
	answer, err := p.recallAnswer(ctx, call, past, schema, ask)
	if err != nil {
		return nil, err
	}
	p.suspect(past)
	j.run.OnAnswer(at, answer, schema)
	if j.pass(key) {
		err = p.noteQuestion(key)
	}
	return answer, err
}

// noteQuestion makes a question the journal's last, and writes all that led up to it.
func (p *part) noteQuestion(key string) error {
	if p.number > 0 || p.journal.options.ShowPast {
		return p.journal.write()
	}
	return p.journal.write(&record{key: lastQuestionKey, body: []byte(key)})
}

// Inputs returns the values of a run in invoke mode: those that it had before, and over them any that are given now.
// ask returns the given ones, or else asks the user.
func (j *Journal) Inputs(ctx context.Context, secrets SecretSource, areGiven bool, ask asker) (*value.Object, error) {
	p, schema := j.top, j.run.Inputs
	past := p.take(inputsKey)
	if past != nil && !areGiven {
		return p.recallAnswer(ctx, secrets, past, schema, ask)
	}
	inputs, err := ask(schema)
	if err != nil {
		return nil, err
	}
	if past != nil {
		before, err := p.recallAnswer(ctx, secrets, past, schema, func(*value.Object) (*value.Object, error) { return inputs, nil })
		if err != nil {
			return nil, err
		}
		inputs = before.Overlay(inputs)
	}
	return inputs, j.write(p.answerRecord(inputsKey, inputs, schema))
}

func (p *part) answerRecord(key string, answer, schema *value.Object) *record {
	rest, passwords := p.withoutPasswords(answer, schema)
	return &record{line: p.number, key: key, Passwords: passwords, body: p.vault().seal(value.JSON(rest))}
}

// recallAnswer returns a stored answer, and asks for its passwords again.
func (p *part) recallAnswer(ctx context.Context, secrets SecretSource, past *record, schema *value.Object, ask asker) (*value.Object, error) {
	given := value.NewObject(0)
	if len(past.Passwords) > 0 {
		properties := value.NewObject(0)
		var required []value.Value
		for _, port := range past.Passwords {
			properties.Set(port, cmp.Or(schema.Object("properties").Object(port), schema.Object("additionalProperties")).Clone())
			required = append(required, port)
		}
		var err error
		if given, err = ask(schema.Overlay(value.ObjectOf("properties", properties, "required", required))); err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(past.Passwords, func(port string) bool { return !given.Has(port) }); i >= 0 {
			return nil, fmt.Errorf("a journal keeps no password, so %q must be given again", past.Passwords[i])
		}
		p.withoutPasswords(given, schema)
	}
	text, err := p.unseal(ctx, secrets, past.body)
	if err != nil {
		return nil, err
	}
	stored, _ := jsontree.Decode(string(text))
	answer, isObject := stored.(*value.Object)
	if !isObject {
		return nil, &component.Fatal{Err: ErrDamaged}
	}
	for _, port := range past.Passwords {
		answer.Set(port, given.Get(port))
	}
	return answer, nil
}

// withoutPasswords returns an answer with null for each port that holds a password, and those ports. It hides the passwords from now on.
func (l *line) withoutPasswords(answer, schema *value.Object) (rest *value.Object, ports []string) {
	rest = answer.Clone()
	for port, v := range answer.All() {
		passwords := mask.Passwords(value.ObjectOf(port, v), schema)
		passwords = slices.DeleteFunc(passwords, func(password string) bool { return password == "" })
		if len(passwords) > 0 {
			l.hidePasswords(passwords)
			rest.Set(port, nil)
			ports = append(ports, port)
		}
	}
	return rest, ports
}
