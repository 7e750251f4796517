package stringdocs

import (
	"cmp"
	_ "embed"
	"path/filepath"

	"bgltools/analysis/ide/embedded"
	"bgltools/runtime/host/disk"
)

//go:embed sandbox.d.ts
var sandboxTypes string

// project leaves out the browser's and Node's globals, and lets the editor download no types.
const project = `{
  "compilerOptions": { "target": "es2023", "lib": ["es2023"], "module": "esnext", "types": [] },
  "typeAcquisition": { "enable": false }
}
`

// writeTypes puts what the editor's JavaScript support needs to know beside a script's document.
func writeTypes(folder string, _ embedded.String) error {
	return cmp.Or(
		disk.Replace(filepath.Join(folder, "jsconfig.json"), []byte(project)),
		disk.Replace(filepath.Join(folder, "sandbox.d.ts"), []byte(sandboxTypes)),
	)
}
