package features

import (
	"context"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"bgltools/analysis/ide/navigate"
	"bgltools/analysis/project/xref"
	"bgltools/lsp/internal/server"
	"bgltools/lsp/internal/workspace"
	"bgltools/runtime/loader"
	"bgltools/schema"
	"bgltools/schema/lists"
)

// navigation leads from a name to its declaration, its other uses, or its file.
func navigation() server.Feature {
	return server.Feature{
		Routes: server.Routes{
			protocol.MethodTextDocumentDefinition:        server.OnBoardStringOrTests(findDefinition),
			protocol.MethodTextDocumentReferences:        server.OnBoardOrString(findReferences),
			protocol.MethodTextDocumentDocumentHighlight: server.OnBoardOrString(findHighlights),
			protocol.MethodTextDocumentDocumentLink:      server.OnWorkspace(findLinks),
		},
		Advertise: func(_ server.Client, offered *protocol.ServerCapabilities) {
			offered.DefinitionProvider, offered.ReferencesProvider = protocol.Boolean(true), protocol.Boolean(true)
			offered.DocumentHighlightProvider, offered.DocumentLinkProvider = protocol.Boolean(true), &protocol.DocumentLinkOptions{}
		},
	}
}

// search is a view of the workspace in which to look for a name's uses. At first it holds only the request's board.
type search struct {
	*xref.Workspace
	view  *server.View
	files *workspace.Linked
}

func newSearch(ctx context.Context, v *server.View) search {
	var boards []*schema.Document
	preferred := ""
	if v.Doc != nil {
		boards, preferred = append(boards, v.Doc), v.Doc.Location
	}
	files := v.Linked(preferred)
	w := xref.New(files, boards...).With(v.Server.Components)
	w.Err = ctx.Err
	return search{w, v, files}
}

// widen adds the rest of the workspace.
func (s search) widen(ctx context.Context, reach workspace.Reach) error {
	candidates, err := s.view.Searchable(ctx, s.files, reach)
	s.Widen(candidates, func(path string) *schema.Document {
		if s.view.Board(path) == nil {
			return nil
		}
		doc, _ := s.files.Open(path)
		return doc
	})
	return err
}

func symbolAt(ctx context.Context, v *server.View, at protocol.Position) (search, navigate.Symbol) {
	s := newSearch(ctx, v)
	return s, navigate.At(s.Workspace, v.Doc, v.Offset(v.Doc, at))
}

func findDefinition(ctx context.Context, v *server.View, params *protocol.DefinitionParams) (any, error) {
	s, symbol := symbolAt(ctx, v, params.Position)
	declared := symbol.Definitions(s.Workspace)
	if !v.Server.Client.TakesLinks {
		return locations(v, declared), nil
	}
	// A link says which text was followed. An editor would otherwise mark one word of it.
	links := make([]protocol.LocationLink, len(declared))
	for i, target := range locations(v, declared) {
		links[i] = protocol.LocationLink{
			OriginSelectionRange: new(v.Range(v.Doc, symbol.At.Span)), TargetURI: target.URI, TargetRange: target.Range, TargetSelectionRange: target.Range,
		}
	}
	return links, nil
}

func findReferences(ctx context.Context, v *server.View, params *protocol.ReferenceParams) ([]protocol.Location, error) {
	s, symbol := symbolAt(ctx, v, params.Position)
	if !symbol.IsLocal() {
		if err := s.widen(ctx, workspace.Checked); err != nil {
			return nil, err
		}
	}
	found := symbol.Occurrences(s.Workspace)
	if !params.Context.IncludeDeclaration && symbol.Kind != navigate.Label {
		declared := symbol.Declarations(s.Workspace)
		found = slices.DeleteFunc(found, func(at xref.Place) bool { return slices.Contains(declared, at) })
	}
	return locations(v, found), ctx.Err()
}

func findHighlights(ctx context.Context, v *server.View, params *protocol.DocumentHighlightParams) ([]protocol.DocumentHighlight, error) {
	s, symbol := symbolAt(ctx, v, params.Position)
	isDeclared := map[xref.Place]bool{}
	for _, at := range symbol.Declarations(s.Workspace) {
		isDeclared[at] = true
	}
	highlights := []protocol.DocumentHighlight{}
	for _, at := range symbol.Occurrences(s.Workspace) {
		if at.Doc != v.Doc || at.Span.Start == at.Span.End || !v.Shows(at.Span) {
			continue
		}
		highlight := protocol.DocumentHighlight{Range: v.Range(v.Doc, at.Span), Kind: protocol.DocumentHighlightKindRead}
		if isDeclared[at] {
			highlight.Kind = protocol.DocumentHighlightKindWrite
		}
		highlights = append(highlights, highlight)
	}
	return highlights, nil
}

func findLinks(_ context.Context, v *server.View, params *protocol.DocumentLinkParams) ([]protocol.DocumentLink, error) {
	links := []protocol.DocumentLink{}
	if !v.TakeBoardOrConfig(params.TextDocument) || v.Window != nil {
		return links, nil
	}
	for _, link := range navigate.Links(xref.New(v.Snapshot).With(v.Server.Components), v.Doc) {
		target := uri.URI(link.Location)
		if !loader.IsRemote(link.Location) {
			target = v.URI(link.Location)
		}
		links = append(links, protocol.DocumentLink{Range: v.Range(v.Doc, link.Span), Target: &target})
	}
	return links, nil
}

func locations(v *server.View, places []xref.Place) []protocol.Location {
	return lists.Map(places, func(at xref.Place) protocol.Location { return v.Location(at.Doc, at.Span) })
}
