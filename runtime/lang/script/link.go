package script

import (
	"fmt"
	"strings"

	"bgltools/schema/value"
)

// How the engine's files are named, as its stack traces show them.
const (
	scriptFile  = "<script>"
	moduleFile  = "<module>"
	builtInFile = "<built-in>"
)

// AllCapabilities is the older spelling: one module with a named export for each capability.
const AllCapabilities = "breadboard:capabilities"

// Capabilities lists the capabilities that Breadboard defines. A host need not answer them all.
func Capabilities() []string {
	return []string{"fetch", "secrets", "invoke", "output", "describe", "input", "query", "read", "write", "blob"}
}

// Capability returns the name of the capability that a specifier imports, if it imports one.
func Capability(specifier string) (name string, ok bool) {
	name, ok = strings.CutPrefix(specifier, "@")
	return name, ok && !strings.Contains(name, "/")
}

const capabilitySource = `export default (argument = {}) => globalThis.__capability(%s, argument);`

// linker gives the engine the modules that one call imports.
type linker struct {
	Module
	files map[string]string
	// failure is why the latest import was refused.
	failure error
}

// link lets the sandbox import the module, under any specifier, and the module its own imports.
func (s *sandbox) link(m Module) {
	l := &linker{Module: m, files: map[string]string{}}
	s.modules = l
	s.Source = func(file string) string { return l.files[file] }
	s.Resolve = func(importer, specifier string) (string, error) {
		file, code, err := s.resolve(importer, specifier)
		if err != nil {
			l.failure = err
			return "", err
		}
		l.files[file] = code
		return file, nil
	}
}

func (s *sandbox) resolve(importerFile, specifier string) (file, code string, err error) {
	l := s.modules
	if specifier == AllCapabilities {
		for _, name := range Capabilities() {
			code += fmt.Sprintf("export { default as %s } from '@%[1]s';", name)
		}
		return specifier, code, nil
	}
	if name, ok := Capability(specifier); ok {
		return specifier, fmt.Sprintf(capabilitySource, value.JSON(name)), nil
	}
	if importerFile == scriptFile {
		return moduleFile + l.Name, l.Code, nil
	}
	importer, inModule := strings.CutPrefix(importerFile, moduleFile)
	if !inModule { // The import is in code that was given to eval.
		importer = l.Name
	}
	imported, err := onCaller(s, func() (Source, error) { return l.Import(s.ctx, importer, specifier) })
	switch {
	case err != nil:
		return "", "", fmt.Errorf("the module %q cannot import %q: %w", importer, specifier, err)
	case imported.Name == l.Name:
		return "", "", fmt.Errorf("the module %q cannot import %q, which is the module being run; move what they share to a third", importer, specifier)
	}
	return moduleFile + imported.Name, imported.Code, nil
}

// caused reports whether an error with that message stands for a refused import.
func (l *linker) caused(message string) bool { return l.failure != nil && l.failure.Error() == message }
