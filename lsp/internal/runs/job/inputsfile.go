package job

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"bgltools/lsp/internal/private"

	"bgltools/runtime/host/disk"
	"bgltools/runtime/prompt"
	"bgltools/runtime/session"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
	"bgltools/schema/words"
)

const savePolling = 50 * time.Millisecond

// askByFile has the user fill in a JSON file of values by port. The file stays, and so holds the last answers.
func (c *child) askByFile(ctx context.Context, form session.Form) (*value.Object, error) {
	file := &InputsFile{Path: c.inputsPath(form), Title: form.Title, Fields: fieldsOf(form), Wired: wiredOf(form)}
	if err := prefill(file.Path, form.Fields); err != nil {
		return nil, fmt.Errorf("the inputs file cannot be written: %w", err)
	}
	c.mu.Lock()
	c.inputsFiles[file.Path] = form
	c.mu.Unlock()
	defer removeSecrets(file.Path, form)
	for {
		// A save within the same tick of the clock would leave the file's time as it is.
		time.Sleep(savePolling)
		shown, _ := os.Stat(file.Path)
		if err := c.call(ctx, methodInputsFile, file, nil); err != nil {
			return nil, err
		}
		if err := awaitSave(ctx, file.Path, shown); err != nil {
			return nil, err
		}
		answer, problem := c.readAnswer(file.Path, form)
		if problem == nil {
			return answer, nil
		}
		file.Problem = problem.Error()
	}
}

// removeSecrets keeps secrets out of the last answers.
func removeSecrets(path string, form session.Form) {
	saved, err := readObject(path)
	if err == nil {
		if kept := form.WithoutSecrets(saved); !value.Equal(kept, saved) {
			err = writeInputs(path, kept)
		}
	}
	if err != nil { // What is not JSON may hold a password too.
		_ = os.Remove(path)
	}
}

func writeInputs(path string, answers *value.Object) error {
	return private.Write(path, []byte(value.IndentedJSON(answers)+"\n"))
}

// inputsPath gives each question its own file. One input may ask several, when boards below it ask through it.
func (c *child) inputsPath(form session.Form) string {
	identity := slices.Concat([]string{c.request.Graph}, form.Path)
	if len(form.Path) > 1 {
		identity = append(identity, form.Fields[0].Name)
	}
	sum := crc32.ChecksumIEEE([]byte(strings.Join(identity, "\x00")))
	return filepath.Join(c.request.InputsFolder, fmt.Sprintf("%08x", sum), "inputs.json")
}

// prefill leaves alone a file that fits the form, so that an editor that has it open sees no change on disk.
func prefill(path string, fields []prompt.Field) error {
	last, _ := readObject(path)
	changed := changedSuggestions(path, fields)
	wanted := value.NewObject(len(fields))
	for _, field := range fields {
		if v, answered := last.Lookup(field.Name); answered && !field.Password && !changed[field.Name] && isOffered(field, last) {
			wanted.Set(field.Name, v)
		} else if !takesAnyPort(fields) {
			wanted.Set(field.Name, suggestion(field))
		}
	}
	if last != nil && (takesAnyPort(fields) || value.Equal(last, wanted)) {
		return nil
	}
	return writeInputs(path, wanted)
}

// changedSuggestions tells which fields have another default or example than when the inputs file was last shown. A file beside it keeps those.
func changedSuggestions(inputs string, fields []prompt.Field) map[string]bool {
	path := filepath.Join(filepath.Dir(inputs), ".suggested.json")
	before, _ := readObject(path)
	now, changed := value.NewObject(len(fields)), map[string]bool{}
	for _, field := range fields {
		now.Set(field.Name, field.Prefill)
		changed[field.Name] = before.Has(field.Name) && before.Text(field.Name) != field.Prefill
	}
	_ = writeInputs(path, now) // If the folder cannot be written, the inputs file reports that.
	return changed
}

// isOffered is false for an answer that is no longer among the field's choices.
func isOffered(field prompt.Field, answer *value.Object) bool {
	text, _ := field.TextIn(answer)
	return field.Kind != prompt.Choice || text == "" || slices.Contains(field.Choices, text)
}

func takesAnyPort(fields []prompt.Field) bool {
	return len(fields) == 1 && fields[0].Name == "" && fields[0].Kind == prompt.JSON
}

func suggestion(field prompt.Field) value.Value {
	isText := field.Kind == prompt.Text || field.Kind == prompt.Multiline || field.Kind == prompt.LLM
	v, err := field.Parse(field.Prefill)
	if field.Kind == prompt.LLM {
		v, err = jsontree.Decode(field.Prefill)
	}
	switch {
	case field.Prefill == "" && !isText:
		return nil
	case err != nil:
		return field.Prefill
	}
	return v
}

// awaitSave returns once the file differs from how it was, and has stopped changing.
func awaitSave(ctx context.Context, path string, before os.FileInfo) error {
	same := func(a, b os.FileInfo) bool {
		return a != nil && a.ModTime().Equal(b.ModTime()) && a.Size() == b.Size()
	}
	for previous := before; ; {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(savePolling):
		}
		now, err := os.Stat(path)
		if err == nil && !same(before, now) && same(previous, now) {
			return nil
		}
		previous = now
	}
}

func (c *child) readAnswer(path string, form session.Form) (*value.Object, error) {
	saved, err := readObject(path)
	if err != nil || takesAnyPort(form.Fields) {
		return saved, err
	}
	texts := map[string]string{}
	var names []string
	for _, field := range form.Fields {
		names = append(names, field.Name)
		if text := saved.Text(field.Name); strings.HasPrefix(text, "@") {
			texts[field.Name] = text
		} else {
			texts[field.Name], _ = field.TextIn(saved)
		}
	}
	answer, problems := prompt.Answer(form.Fields, texts, c.readBesideBoard)
	if len(problems) > 0 {
		return nil, errors.New(firstProblem(form, problems))
	}
	// An input gives whatever it is supplied, declared or not, so only what looks like a slip is refused.
	for name, v := range saved.Without(names...).All() {
		if hint := words.Hint(name, names); hint != "" {
			return nil, fmt.Errorf("this input has no port %q%s", name, hint)
		}
		answer.Set(name, v)
	}
	return answer, nil
}

func readObject(path string) (*value.Object, error) {
	text, err := disk.ReadText(path)
	if err != nil {
		return nil, err
	}
	v, err := jsontree.Decode(text)
	if err != nil {
		return nil, fmt.Errorf("it is not JSON: %w", err)
	}
	object, ok := v.(*value.Object)
	if !ok {
		return nil, errors.New("it must be a JSON object of values by port name")
	}
	return object, prompt.CheckNumbers(text)
}
