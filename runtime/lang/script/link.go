package script

import (
	"fmt"
	"strings"

	"modernc.org/quickjs"

	"bgltools/schema/value"
)

// How the engine's files are named, as its stack traces show them.
const (
	scriptFile = "<eval>"
	moduleFile = "<module>"
)

// allCapabilities is the older spelling: one module with a named export for each capability.
const allCapabilities = "breadboard:capabilities"

// capabilitySource never rejects: an argument that JSON cannot hold is refused by the host like any other non-object.
const capabilitySource = `export default async (argument = {}) => {
  let json;
  try { json = JSON.stringify(argument) } catch {}
  return JSON.parse(` + hostFunction + `("capability", %s, json));
};`

// linker gives the engine the modules that one call imports.
type linker struct {
	Module
	files map[string]string
	// failure is why the latest import was refused. The engine cuts a long message short.
	failure error
}

// link lets the sandbox import the module, under any specifier, and the module its own imports.
func (s *sandbox) link(m Module) {
	l := &linker{Module: m, files: map[string]string{}}
	s.modules = l
	load := func(_ *quickjs.VM, file string) (string, error) { return l.files[file], nil }
	resolve := func(_ *quickjs.VM, importer, specifier string) (string, error) {
		file, code, err := s.resolve(importer, specifier)
		if err != nil {
			l.failure = err
			return "", err
		}
		l.files[file] = code
		return file, nil
	}
	s.vm.SetModuleLoader(load, resolve)
}

func (s *sandbox) resolve(importerFile, specifier string) (file, code string, err error) {
	l := s.modules
	if specifier == allCapabilities {
		for _, name := range [...]string{"fetch", "secrets", "invoke", "output", "describe", "input", "query", "read", "write", "blob"} {
			code += fmt.Sprintf("export { default as %s } from '@%[1]s';", name)
		}
		return specifier, code, nil
	}
	if name, ok := strings.CutPrefix(specifier, "@"); ok && !strings.Contains(name, "/") {
		return specifier, fmt.Sprintf(capabilitySource, value.JSON(name)), nil
	}
	if importerFile == scriptFile {
		return moduleFile + l.Name, l.Code, nil
	}
	importer, inModule := strings.CutPrefix(importerFile, moduleFile)
	if !inModule { // The import is in code that was given to eval.
		importer = l.Name
	}
	var imported Source
	var refusal error
	if err := s.onCaller(func() { imported, refusal = l.Import(s.ctx, importer, specifier) }); err != nil {
		return "", "", err
	}
	switch {
	case refusal != nil:
		return "", "", fmt.Errorf("the module %q cannot import %q: %w", importer, specifier, refusal)
	case imported.Name == l.Name:
		return "", "", fmt.Errorf("the module %q cannot import %q, which is the module being run; move what they share to a third", importer, specifier)
	}
	return moduleFile + imported.Name, imported.Code, nil
}

// caused reports whether thrown stands for a refused import.
func (l *linker) caused(thrown *quickjs.Error) bool {
	return l.failure != nil && strings.HasPrefix(thrown.Message, "module normalization failed")
}
