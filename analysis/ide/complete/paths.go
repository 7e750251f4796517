package complete

import (
	"io/fs"
	"path/filepath"
	"strings"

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

// fileFilter tells whether a JSON file is offered. Its doc is nil if it was left unread.
type fileFilter func(path string, doc *schema.Document) bool

func boardFile(path string, doc *schema.Document) bool {
	return !strings.HasSuffix(path, ".kit.json") && (doc == nil || doc.IsBoard() && !doc.IsKit)
}

func kitFile(_ string, doc *schema.Document) bool {
	return doc == nil || len(loader.ComponentsOf(doc)) > 0
}

func checkedFile(_ string, doc *schema.Document) bool { return doc == nil || doc.IsBoard() }

// entries returns the folders and the wanted files in the folder that has been typed so far.
func (r *request) entries(isWanted fileFilter) []choice {
	r.walksFolders = true
	typedFolder := r.typed[:strings.LastIndexByte(r.typed, '/')+1]
	folder, spell := r.locate(typedFolder)
	if !filepath.IsAbs(folder) {
		return nil
	}
	entries, _ := r.files.List(folder) // A folder that is half typed does not exist.
	var choices []choice
	filesLeft, bytesLeft := maxFilesRead, int64(maxBytesRead)
	for _, entry := range entries {
		name, path := typedFolder+spell(entry.Name()), filepath.Join(folder, entry.Name())
		switch {
		case strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules":
		case r.isFolder(path, entry):
			choices = append(choices, folderChoice(name+"/"))
		case filepath.Ext(path) != ".json" || !isWanted(path, nil) || path == r.Doc.Location || entry.Name() == loader.ConfigName:
		case filesLeft == 0 || sizeOf(entry) > bytesLeft:
			choices = append(choices, choice{name: name, kind: File})
		default:
			filesLeft, bytesLeft = filesLeft-1, bytesLeft-sizeOf(entry)
			if doc, err := r.files.Open(path); err == nil && isWanted(path, doc) {
				choices = append(choices, r.file(name, doc))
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

// locate returns the path of a typed folder, or "", and how a name in it is written. A config or a test file has paths, and a board URLs.
func (r *request) locate(typedFolder string) (folder string, spell func(name string) string) {
	if r.InConfigFile() || r.InTestFile() {
		if folder = filepath.FromSlash(typedFolder); !filepath.IsAbs(folder) {
			folder = filepath.Join(filepath.Dir(r.Doc.Location), folder)
		}
		return folder, func(name string) string { return name }
	}
	folder, err := loader.Locate(r.Doc.Location, typedFolder+".")
	if err != nil || strings.Contains(r.typed, "#") {
		return "", nil
	}
	return folder, escapeName
}

func (r *request) file(name string, doc *schema.Document) choice {
	if doc.Board == nil {
		return choice{name: name, title: doc.Root.Get("title").Str(), kind: File}
	}
	return r.board(name, File, doc.Board)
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
