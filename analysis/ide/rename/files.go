package rename

import (
	"path/filepath"
	"strings"

	"bgltools/analysis/project"
	"bgltools/analysis/project/xref"
	"bgltools/runtime/loader"
	"bgltools/schema"
	"bgltools/schema/jsontree"
)

// Moves holds the new paths of files and folders, by their old ones.
type Moves map[string]string

// split returns the new path of the moved file or folder that holds path, and the rest of path. For any other it returns path whole.
func (m Moves) split(path string) (moved, rest string) {
	for above := path; above != filepath.Dir(above); above = filepath.Dir(above) {
		if to, isMoved := m[above]; isMoved {
			return to, path[len(above):]
		}
	}
	return path, ""
}

func (m Moves) after(path string) string {
	moved, rest := m.split(path)
	return moved + rest
}

// Files returns the changes, to be made before the moves, that keep each path in a board, a test file or a config naming the same file.
func Files(w *xref.Workspace, moves Moves) Changes {
	m := mover{w, moves, Changes{}}
	configs := map[*schema.Document]*loader.Config{}
	noteConfig := func(path string) {
		if config := w.Config(path); config.Doc != nil {
			configs[config.Doc] = config
		}
	}
	for path := range moves {
		noteConfig(path)
		for _, doc := range filesIn(w.Files, path) {
			w.AddUsers(doc)
			if doc.IsBoard() {
				w.Add(doc)
			}
		}
	}
	for _, candidate := range w.Candidates {
		noteConfig(candidate.Path)
	}
	for _, doc := range w.Boards {
		noteConfig(doc.Location)
		m.inBoard(doc)
	}
	for _, doc := range w.Tests {
		m.inTests(doc)
	}
	for _, config := range configs {
		m.inConfig(config)
	}
	return m.changes
}

// filesIn returns the file at a path, or the JSON files in the folder there, excluded ones included. It leaves out a recording, which no board names.
func filesIn(files loader.Files, path string) (docs []*schema.Document) {
	if filepath.Ext(path) == ".har" {
		return nil
	}
	paths := []string{path}
	for candidate, unlisted := range (project.Finder{Files: files, Everywhere: true}).Candidates(path) {
		if unlisted == nil {
			paths = append(paths, candidate)
		}
	}
	for _, path := range paths {
		if doc, err := files.Open(path); err == nil {
			docs = append(docs, doc)
		}
	}
	return docs
}

type mover struct {
	*xref.Workspace
	moves   Moves
	changes Changes
}

func (m mover) inBoard(doc *schema.Document) {
	m.inString(doc, doc.Root.Get("$schema"))
	for _, g := range doc.Graphs {
		for _, r := range m.References(g) {
			if _, namesFile := r.File(); namesFile {
				m.inReference(r.Place, r.Text)
			}
		}
		for _, kit := range g.Source.Get("kits").Items() {
			m.inString(doc, kit.Get("url"))
		}
	}
}

func (m mover) inString(doc *schema.Document, reference *jsontree.Node) {
	if reference.Str() != "" && reference.Text()[0] != '#' {
		m.inReference(xref.Value(doc, reference), reference.Text())
	}
}

func (m mover) inReference(at xref.Place, written string) {
	target, err := loader.Locate(at.Doc.Location, written)
	if err != nil || loader.IsRemote(target) {
		return
	}
	rewritten := Reference(written, m.moves.after(at.Doc.Location), m.moves.after(target))
	if rewritten != written && m.Exists(target) {
		m.changes.rewrite(at, rewritten)
	}
}

// Reference returns what names the file target from the file base, in the form of written: relative, absolute or a URL, and with its fragment.
func Reference(written, base, target string) string {
	if same, _ := loader.Locate(base, written); same == target {
		return written
	}
	file := written[:strings.IndexAny(written+"#", "?#")]
	path := loader.URL(target)
	if !loader.IsURLLike(file) {
		escapes := []string{"%", "%25", "#", "%23", "?", "%3F", `\`, "%5C"}
		if strings.Contains(file, "%20") {
			escapes = append(escapes, " ", "%20")
		}
		if path = strings.NewReplacer(escapes...).Replace(pathLike(file, filepath.Dir(base), target)); loader.IsURLLike(path) {
			path = "./" + path
		}
	}
	return path + written[len(file):]
}

// pathLike returns the path of target as model is written: absolute, or from folder with or without "./".
func pathLike(model, folder, target string) string {
	relative, err := filepath.Rel(folder, target)
	if err != nil || filepath.IsAbs(model) || strings.HasPrefix(model, "/") {
		return filepath.ToSlash(target)
	}
	if strings.HasPrefix(model, "./") && filepath.IsLocal(relative) {
		return "./" + filepath.ToSlash(relative)
	}
	return filepath.ToSlash(relative)
}

func (m mover) inConfig(config *loader.Config) {
	doc := config.Doc
	folder, newFolder := filepath.Dir(doc.Location), filepath.Dir(m.moves.after(doc.Location))
	for i, path := range config.Kits {
		item := config.KitSources[i]
		if written := pathLike(item.Text(), newFolder, m.moves.after(path)); written != pathLike(item.Text(), folder, path) {
			m.changes.rewrite(xref.Value(doc, item), written)
		}
	}
	if folder != newFolder {
		return // Its patterns are about what is in its folder, wherever that is.
	}
	for pattern := range doc.Root.Get("exclude").EachItem() {
		m.inPattern(doc, pattern)
	}
	for _, item := range doc.Root.Get("ignore").Items() {
		m.inPattern(doc, item.Get("files"))
	}
}

// inPattern updates a file pattern that begins with the path of what is moved.
func (m mover) inPattern(config *schema.Document, pattern *jsontree.Node) {
	folder := filepath.Dir(config.Location)
	path := filepath.Join(folder, filepath.FromSlash(pattern.Str()))
	if moved, rest := m.moves.split(path); pattern.Str() != "" && moved+rest != path {
		literal := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`).Replace(pathLike(pattern.Text(), folder, moved))
		m.changes.rewrite(xref.Value(config, pattern), literal+filepath.ToSlash(rest))
	}
}
