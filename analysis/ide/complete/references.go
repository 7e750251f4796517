package complete

import (
	"io/fs"
	"path/filepath"
	"strings"

	"bgltools/analysis/ide/hover"
	"bgltools/analysis/ide/markup"
	"bgltools/analysis/sema"
	"bgltools/runtime/loader"
	"bgltools/schema"
	"bgltools/schema/value"
)

// A folder is listed at each keystroke, so only this much of it is read to tell
// which files are boards. The rest are offered unread.
const (
	maxFilesRead = 200
	maxBytesRead = 2 << 20
)

func (r *request) references() []choice {
	file, _, hasFragment := strings.Cut(r.typed, "#")
	switch {
	case r.Reference.Target != blank:
		return r.modules("", r.Graph.Graph)
	case r.Reference.Use == sema.Listed && r.Parent().Key == "exports":
		return r.unlisted(r.fragments("", r.Graph.Graph))
	case r.Reference.Use == sema.Listed && r.Value.Key == "url", !hasFragment && strings.Contains(file, "/"):
		return r.entries()
	case hasFragment && file != "":
		r.walksFolders = true
		if board, _ := r.resolver.Resolve(r.Graph.Graph, file); board != nil {
			return r.fragments(file, board)
		}
		return nil
	}
	choices := append(r.fragments("", r.Graph.Graph), r.entries()...)
	if len(r.Configured) == 1 {
		for _, inline := range snippets(schema.BoardShape()) {
			inline.rank = last
			choices = append(choices, inline)
		}
	}
	return choices
}

// fragments returns the subgraphs and modules that can follow file, which is "" for those in scope.
func (r *request) fragments(file string, scope *schema.Graph) []choice {
	var choices []choice
	for _, name := range scope.SubgraphNames() {
		choices = append(choices, r.board(file+"#"+name, Subgraph, scope.FindSubgraph(name)))
	}
	return append(choices, r.modules(file+"#"+schema.ModulePrefix, scope)...)
}

func (r *request) modules(prefix string, scope *schema.Graph) []choice {
	var choices []choice
	for _, id := range scope.ModuleNames() {
		choices = append(choices, choice{name: prefix + id, kind: Module, doc: func() markup.Page { return hover.Board(r.resolver, scope.ModuleBoard(id)) }})
	}
	return choices
}

func (r *request) board(name string, kind Kind, board *schema.Graph) choice {
	return choice{name: name, detail: board.Source.Get("title").Str(), kind: kind, doc: func() markup.Page { return hover.Board(r.resolver, board) }}
}

// entries returns the boards and folders in the folder that has been typed so far.
func (r *request) entries() []choice {
	r.walksFolders = true
	typedFolder := r.typed[:strings.LastIndexByte(r.typed, '/')+1]
	folder, err := loader.Locate(r.Doc.Location, typedFolder+".")
	if err != nil || !filepath.IsAbs(folder) || strings.Contains(r.typed, "#") {
		return nil
	}
	entries, _ := r.files.List(folder) // A folder that is half typed does not exist.
	var choices []choice
	filesLeft, bytesLeft := maxFilesRead, int64(maxBytesRead)
	for _, entry := range entries {
		name, path := typedFolder+escapeName(entry.Name()), filepath.Join(folder, entry.Name())
		switch {
		case strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules":
		case r.isFolder(path, entry):
			choices = append(choices, folderChoice(name+"/"))
		case filepath.Ext(path) != ".json" || strings.HasSuffix(path, ".kit.json") || path == r.Doc.Location || entry.Name() == loader.ConfigName:
		case filesLeft == 0 || sizeOf(entry) > bytesLeft:
			choices = append(choices, choice{name: name, kind: File})
		default:
			filesLeft, bytesLeft = filesLeft-1, bytesLeft-sizeOf(entry)
			if doc, err := r.files.Open(path); err == nil && doc.IsBoard() && !doc.IsKit {
				choices = append(choices, r.board(name, File, doc.Board))
			}
		}
	}
	if onlyClimbs := strings.Trim(typedFolder, "./") == "" && !strings.HasPrefix(typedFolder, "/"); onlyClimbs {
		up := folderChoice(typedFolder + "../")
		up.rank = last
		choices = append(choices, up)
	}
	return choices
}

// folderChoice leaves the cursor inside the string, to go on with the path.
func folderChoice(name string) choice {
	return choice{name: name, kind: Folder, rank: unlikely, json: strings.TrimSuffix(value.JSON(name), `"`) + emptyStop + `"`}
}

func (r *request) isFolder(path string, entry fs.DirEntry) bool {
	if entry.Type()&fs.ModeSymlink == 0 || filepath.Ext(path) == ".json" {
		return entry.IsDir()
	}
	_, err := r.files.List(path)
	return err == nil
}

func sizeOf(entry fs.DirEntry) int64 {
	info, err := entry.Info()
	if err != nil {
		return 0
	}
	return info.Size()
}

// escapeName escapes what a reference, being a URL, would read otherwise.
func escapeName(name string) string {
	if !strings.ContainsAny(name, "%#?:") {
		return name
	}
	return strings.NewReplacer("%", "%25", "#", "%23", "?", "%3F", ":", "%3A").Replace(name)
}
