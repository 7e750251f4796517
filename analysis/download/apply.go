package download

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"bgltools/analysis/edit"
	"bgltools/analysis/project"
	"bgltools/runtime/host/disk"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

// Apply saves the files of these plans, and adds their entries to the configs. After a failure, every file is as it was.
func Apply(plans ...*Plan) (err error) {
	var t transaction
	defer func() {
		if err != nil {
			err = errors.Join(err, t.undo())
		}
	}()
	for _, plan := range plans {
		for _, file := range plan.Files {
			if err := t.write(file.Path, func([]byte) ([]byte, error) { return file.content, nil }); err != nil {
				return err
			}
		}
		if len(plan.kits)+len(plan.replacements) > 0 {
			if err := t.write(plan.configPath, plan.editConfig); err != nil {
				return err
			}
		}
	}
	return nil
}

// editConfig adds the plan's entries to the config's content, which is nil if there is no config yet, and changes nothing else.
func (p *Plan) editConfig(content []byte) ([]byte, error) {
	text := strings.TrimPrefix(string(content), "\uFEFF")
	if content == nil {
		text = "{}"
	} else if p.config.Doc == nil || text != p.config.Doc.Text {
		return nil, fmt.Errorf("%s has changes that are not saved, or is not in UTF-8", p.configPath)
	}
	for _, kit := range p.kits {
		change, _ := project.AddKit(schema.Parse(p.configPath, text), kit) // The config has no mistakes.
		text = edit.Apply(text, []edit.Edit{change})
	}
	for _, r := range p.replacements {
		root, _ := jsontree.Parse(text)
		folder := project.ListedPath(p.configPath, r.folder) + "/"
		change := edit.Set(text, root, "replace", value.ObjectOf(r.prefix, folder))
		if replace := root.Get("replace"); replace != nil {
			change = edit.Set(text, replace, r.prefix, folder)
		}
		text = edit.Apply(text, []edit.Edit{change})
	}
	if content == nil {
		root, _ := jsontree.Parse(text)
		text = value.IndentedJSON(root.Value()) + "\n"
	}
	return disk.Encode(text, content), nil
}

// transaction is a series of writes that can be undone.
type transaction struct{ steps []func() error }

// write gives a file the content that change makes of its old one, which is nil for a new file.
func (t *transaction) write(path string, change func(old []byte) ([]byte, error)) error {
	old, err := disk.Read(path)
	isNew := errors.Is(err, fs.ErrNotExist)
	if err != nil && !isNew {
		return err
	}
	content, err := change(old)
	if err != nil {
		return err
	}
	if err := t.makeFolder(filepath.Dir(path)); err != nil {
		return err
	}
	if err := disk.Replace(path, content); err != nil {
		return err
	}
	t.steps = append(t.steps, func() error {
		if isNew {
			return os.Remove(path)
		}
		return disk.Replace(path, old)
	})
	return nil
}

func (t *transaction) makeFolder(folder string) error {
	if _, err := os.Stat(folder); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := t.makeFolder(filepath.Dir(folder)); err != nil {
		return err
	}
	if err := os.Mkdir(folder, 0o777); err != nil {
		return err
	}
	t.steps = append(t.steps, func() error { return os.Remove(folder) })
	return nil
}

func (t *transaction) undo() (err error) {
	for _, step := range slices.Backward(t.steps) {
		err = errors.Join(err, step())
	}
	return err
}
