package report

import (
	"path/filepath"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"bgltools/runtime/host/apikey"
	"bgltools/schema/printable"
)

// Diff returns a patch in git's form that turns before into after.
//
// A patch shows no secret, and nothing that acts on a terminal or a log. It has less context
// where that avoids such text. If that is not enough the text is hidden, and exact is false.
func Diff(name, before, after string) (patch string, exact bool) {
	path := strings.TrimPrefix(filepath.ToSlash(filepath.Clean(name)), "/")
	edits := udiff.Lines(before, after)
	// git apply wants at least one line of context.
	for context := udiff.DefaultContextLines; context > 0 && !exact; context-- {
		raw, err := udiff.ToUnified(patchName("a/"+path), patchName("b/"+path), before, edits, context)
		if err != nil {
			panic(err) // The edits were made from before.
		}
		patch = inertPatch(raw)
		exact = patch == raw
	}
	return patch, exact
}

// patchName spells a path as git does: a tab ends one with spaces, and one with other odd characters is quoted.
func patchName(path string) string {
	if quoted := strconv.Quote(path); quoted[1:len(quoted)-1] != path {
		return quoted
	}
	if strings.Contains(path, " ") {
		return path + "\t"
	}
	return path
}

func inertPatch(patch string) string {
	var out strings.Builder
	for line := range strings.Lines(patch) {
		content := strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
		out.WriteString(printable.Text(apikey.Hide(content)) + line[len(content):])
	}
	return out.String()
}
