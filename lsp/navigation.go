package lsp

import (
	"context"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"bgltools/analysis/ide/navigate"
	"bgltools/analysis/project/xref"
	"bgltools/lsp/workspace"
	"bgltools/runtime/loader"
	"bgltools/schema"
)

// navigation leads from a name to its declaration, its other uses, or its file.
func navigation() feature {
	return feature{
		routes: routes{
			protocol.MethodTextDocumentDefinition:        onBoard(findDefinition),
			protocol.MethodTextDocumentReferences:        onBoard(findReferences),
			protocol.MethodTextDocumentDocumentHighlight: onBoard(findHighlights),
			protocol.MethodTextDocumentDocumentLink:      onWorkspace(findLinks),
		},
		advertise: func(_ client, server *protocol.ServerCapabilities) {
			server.DefinitionProvider, server.ReferencesProvider = protocol.Boolean(true), protocol.Boolean(true)
			server.DocumentHighlightProvider, server.DocumentLinkProvider = protocol.Boolean(true), &protocol.DocumentLinkOptions{}
		},
	}
}

// search is a view of the workspace in which to look for a name's uses. At first it holds only the request's board.
type search struct {
	*xref.Workspace
	view  *view
	files *workspace.Linked
}

func (v *view) newSearch(ctx context.Context) search {
	var boards []*schema.Document
	preferred := ""
	if v.doc != nil {
		boards, preferred = append(boards, v.doc), v.doc.Location
	}
	files := v.Linked(preferred)
	w := xref.New(files, boards...)
	w.Err = ctx.Err
	return search{w, v, files}
}

// widen adds the workspace's boards, which takes reading them.
func (s search) widen(ctx context.Context, reach workspace.Reach) error {
	boards, err := s.view.Boards(ctx, s.files, reach)
	s.Add(boards...)
	return err
}

func (v *view) symbolAt(ctx context.Context, at protocol.Position) (search, navigate.Symbol) {
	s := v.newSearch(ctx)
	return s, navigate.At(s.Workspace, v.doc, v.Offset(v.doc, at))
}

func findDefinition(ctx context.Context, v *view, params *protocol.DefinitionParams) (any, error) {
	s, symbol := v.symbolAt(ctx, params.Position)
	declared := symbol.Declarations(s.Workspace)
	if !v.server.client.takesLinks {
		return v.locations(declared), nil
	}
	// A link says which text was followed. An editor would otherwise mark one word of it.
	links := make([]protocol.LocationLink, len(declared))
	for i, target := range v.locations(declared) {
		links[i] = protocol.LocationLink{
			OriginSelectionRange: new(v.Range(v.doc, symbol.At.Span)), TargetURI: target.URI, TargetRange: target.Range, TargetSelectionRange: target.Range,
		}
	}
	return links, nil
}

func findReferences(ctx context.Context, v *view, params *protocol.ReferenceParams) ([]protocol.Location, error) {
	s, symbol := v.symbolAt(ctx, params.Position)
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
	return v.locations(found), ctx.Err()
}

func findHighlights(ctx context.Context, v *view, params *protocol.DocumentHighlightParams) ([]protocol.DocumentHighlight, error) {
	s, symbol := v.symbolAt(ctx, params.Position)
	isDeclared := map[xref.Place]bool{}
	for _, at := range symbol.Declarations(s.Workspace) {
		isDeclared[at] = true
	}
	highlights := []protocol.DocumentHighlight{}
	for _, at := range symbol.Occurrences(s.Workspace) {
		if at.Doc != v.doc || at.Span.Start == at.Span.End {
			continue
		}
		highlight := protocol.DocumentHighlight{Range: v.Range(v.doc, at.Span), Kind: protocol.DocumentHighlightKindRead}
		if isDeclared[at] {
			highlight.Kind = protocol.DocumentHighlightKindWrite
		}
		highlights = append(highlights, highlight)
	}
	return highlights, nil
}

func findLinks(_ context.Context, v *view, params *protocol.DocumentLinkParams) ([]protocol.DocumentLink, error) {
	links := []protocol.DocumentLink{}
	if !v.takeBoardOrConfig(params.TextDocument) {
		return links, nil
	}
	for _, link := range navigate.Links(xref.New(v.Snapshot), v.doc) {
		target := uri.URI(link.Location)
		if !loader.IsRemote(link.Location) {
			target = v.URI(link.Location)
		}
		links = append(links, protocol.DocumentLink{Range: v.Range(v.doc, link.Span), Target: &target})
	}
	return links, nil
}

func (v *view) locations(places []xref.Place) []protocol.Location {
	locations := make([]protocol.Location, len(places))
	for i, at := range places {
		locations[i] = v.Location(at.Doc, at.Span)
	}
	return locations
}
