package stringdocs

import (
	_ "embed"
	"path/filepath"

	"bgltools/analysis/ide/embedded"
	"bgltools/lsp/internal/server"
	"bgltools/runtime/host/disk"
	"bgltools/schema/jsontree"
)

//go:embed sandbox.d.ts
var sandboxTypes string

// project leaves out the browser's and Node's globals, and lets the editor download no types.
const project = `{
  "compilerOptions": { "target": "es2023", "lib": ["es2023"], "module": "esnext", "types": [] },
  "typeAcquisition": { "enable": false }
}
`

// writeTypes puts what the editor's JavaScript support needs to know beside a script's document, and keeps it current.
func (l *link) writeTypes(v *server.View, source *jsontree.Node) {
	if filepath.Ext(l.path) != kinds[embedded.Script].extension || l.inputsType != "" && v.Document(l.path) == nil {
		return
	}
	files := map[string]string{}
	if l.inputsType == "" {
		files["jsconfig.json"], files["sandbox.d.ts"] = project, sandboxTypes
	}
	if inputs := embedded.Argument(v.Resolver(), v.Doc, source).Indented(); inputs != l.inputsType {
		l.inputsType, files["inputs.d.ts"] = inputs, "/** What the board calls this code with. */\ntype Inputs = "+inputs+";\n"
	}
	for name, text := range files {
		_ = disk.Replace(filepath.Join(filepath.Dir(l.path), name), []byte(text)) // The document can be edited without them.
	}
}
