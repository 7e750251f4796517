package lsp

import (
	"context"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"bgltools/analysis/ide/navigate"
	"bgltools/analysis/project/xref"
	"bgltools/runtime/loader"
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

// symbolAt returns the symbol at a position, and a workspace of the request's board alone.
func (v *view) symbolAt(at protocol.Position) (*xref.Workspace, navigate.Symbol) {
	w := xref.New(v.Snapshot, v.doc)
	return w, navigate.At(w, v.doc, v.Offset(v.doc, at))
}

// addBoards widens a workspace to all boards, which takes reading them.
func (v *view) addBoards(ctx context.Context, w *xref.Workspace) error {
	boards, err := v.Boards(ctx)
	w.Add(boards...)
	return err
}

func findDefinition(_ context.Context, v *view, params *protocol.DefinitionParams) (any, error) {
	w, symbol := v.symbolAt(params.Position)
	declared := symbol.Declarations(w)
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
	w, symbol := v.symbolAt(params.Position)
	if !symbol.IsLocal() {
		if err := v.addBoards(ctx, w); err != nil {
			return nil, err
		}
	}
	found := symbol.Occurrences(w)
	if !params.Context.IncludeDeclaration && symbol.Kind != navigate.Label {
		declared := symbol.Declarations(w)
		found = slices.DeleteFunc(found, func(at xref.Place) bool { return slices.Contains(declared, at) })
	}
	return v.locations(found), nil
}

func findHighlights(_ context.Context, v *view, params *protocol.DocumentHighlightParams) ([]protocol.DocumentHighlight, error) {
	w, symbol := v.symbolAt(params.Position)
	isDeclared := map[xref.Place]bool{}
	for _, at := range symbol.Declarations(w) {
		isDeclared[at] = true
	}
	highlights := []protocol.DocumentHighlight{}
	for _, at := range symbol.Occurrences(w) {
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
