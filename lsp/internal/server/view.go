package server

import (
	"go.lsp.dev/protocol"

	"bgltools/analysis/project/xref"
	"bgltools/analysis/sema"
	"bgltools/lsp/internal/workspace"
	"bgltools/schema"
)

// View is what a request is answered from: the workspace as it was when the
// request arrived, whatever has been typed since.
type View struct {
	*workspace.Snapshot
	Server *Server
	// Doc is the board or kit manifest that the request is about. OnBoard sets it.
	Doc *schema.Document
}

// View returns the workspace as it is now.
func (s *Server) View() *View { return &View{Snapshot: s.Workspace.Snapshot(), Server: s} }

// TakeBoardOrConfig sets Doc, and reports whether the file is a board, a string's document, a test file or an open config.
func (v *View) TakeBoardOrConfig(file protocol.TextDocumentIdentifier) bool {
	path := v.Path(file.URI)
	if open := v.Document(path); open != nil && open.IsConfig() {
		v.Doc, _ = v.Open(path)
		return v.Doc != nil
	}
	return v.takeBoardOrTests(path)
}

// takeBoardOrTests is takeBoard for a request that a test file takes too.
func (v *View) takeBoardOrTests(path string) bool {
	v.Doc = v.TestFile(path)
	return v.Doc != nil || v.takeBoard(path)
}

// InTests reports whether Doc is a test file.
func (v *View) InTests() bool { return schema.HasTestName(v.Doc.Location) }

// takeBoard sets Doc. For a string's document, it makes this the view through that document.
func (v *View) takeBoard(path string) bool {
	if through := v.Through(path); through != nil {
		v.Snapshot, v.Doc = through, through.Window.Board
	} else {
		v.Doc = v.Board(path)
	}
	return v.Doc != nil
}

// Resolver returns a source of facts about the request's board, under its config and kits. It reads half-typed boards and kits too.
func (v *View) Resolver() *sema.Resolver {
	w := xref.New(v.Snapshot).With(v.Server.Components)
	resolver := w.Resolver(v.Doc)
	resolver.HalfTyped, resolver.Kits = true, w.Components(v.Doc)
	resolver.UseRecordings(v.Server.recordings.Hurried(func(string, bool) {}), v.Doc)
	return resolver
}
