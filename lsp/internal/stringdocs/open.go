package stringdocs

import (
	"context"
	"errors"
	"fmt"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"bgltools/analysis/ide/embedded"
	"bgltools/lsp/internal/custom"
	"bgltools/lsp/internal/server"
	"bgltools/lsp/internal/workspace"
	"bgltools/schema/jsontree"
)

// open is the command that opens a string.
func (d *documents) open(ctx context.Context, v *server.View, params *custom.StringParams) (*custom.StringDocument, error) {
	if v.Doc = v.Board(v.Path(params.URI)); v.Doc == nil {
		return nil, server.Refusal(errors.New("this file is not a board"))
	}
	if !v.Server.Client.AppliesEdits {
		return nil, server.Refusal(errors.New("this editor does not let the server edit a board, so the text could not be saved"))
	}
	offset := 0
	if source := v.Doc.Root.Find(params.Pointer); params.Position != nil {
		offset = v.Offset(v.Doc, *params.Position)
	} else if source.Is(jsontree.String) && !source.Broken {
		offset = embedded.Map(v.Doc.Text, source).Line(params.Line).Start
	}
	s, found := embedded.At(v.Resolver(), v.Doc, offset)
	if !found {
		return nil, server.Refusal(errors.New("there is no script, expression or text here, or its string has a syntax error"))
	}
	l, err := d.linkTo(ctx, v, s)
	if err != nil {
		return nil, server.Refusal(fmt.Errorf("the string cannot be opened: %w", err))
	}
	mapping := embedded.Map(v.Doc.Text, s.Source)
	opened := &custom.StringDocument{
		URI: v.URI(l.path), Board: v.URI(v.Doc.Location), Position: v.PositionIn(jsontree.NewLines(mapping.Text), mapping.InText(offset)),
	}
	if v.Server.Client.HasPlugin {
		v.Server.Peer.Notify(custom.MethodShowString, opened)
	} else if !v.Server.ShowDocument(ctx, &protocol.ShowDocumentParams{
		URI: opened.URI, TakeFocus: new(true), Selection: &protocol.Range{Start: opened.Position, End: opened.Position},
	}) {
		v.Server.Show(protocol.MessageTypeInfo, "Edit and save "+l.path)
	}
	return opened, nil
}

// linkTo returns the string's link, which it makes if there is none.
func (d *documents) linkTo(ctx context.Context, v *server.View, s embedded.String) (*link, error) {
	d.work.Lock()
	defer d.work.Unlock()
	d.takeUp(func(path string, origin *workspace.Origin) bool {
		return origin.Board == v.Doc.Location && holdsUnsentText(path, origin)
	})
	for _, l := range d.all() {
		if l.origin.Board == v.Doc.Location && l.origin.Anchor.Find(v.Doc) == s.Source && exists(l.path) {
			d.reconcile(ctx, l)
			return l, nil
		}
	}
	prune(func(path string) bool { return d.link(path) != nil })
	origin := &workspace.Origin{Board: v.Doc.Location, Anchor: embedded.AnchorOf(v.Doc, s.Source)}
	path := d.freePath(v, origin, s)
	if err := create(path, origin); err != nil {
		return nil, err
	}
	l := d.add(path, origin)
	d.reconcile(ctx, l)
	return l, nil
}

// freePath passes over the documents of strings that have moved away from this one's place.
func (d *documents) freePath(v *server.View, origin *workspace.Origin, s embedded.String) string {
	for attempt := 0; ; attempt++ {
		path := v.Path(uri.File(pathFor(origin, s, attempt)))
		earlier := readOrigin(path)
		isTaken := d.link(path) != nil && exists(path) || earlier != nil && (earlier.Board != origin.Board || holdsUnsentText(path, earlier))
		if !isTaken {
			return path
		}
	}
}
