package server

import (
	"context"

	"go.lsp.dev/protocol"
)

// inlayHints answers with the hints of all features.
func inlayHints() Feature {
	return Feature{
		Routes: Routes{protocol.MethodTextDocumentInlayHint: OnBoard(gatherHints)},
		Advertise: func(_ Client, offered *protocol.ServerCapabilities) {
			offered.InlayHintProvider = protocol.Boolean(true)
		},
	}
}

func gatherHints(ctx context.Context, v *View, params *protocol.InlayHintParams) ([]protocol.InlayHint, error) {
	visible := v.Span(v.Doc, params.Range)
	var gathered []protocol.InlayHint
	taken := map[protocol.Position]bool{}
	for _, f := range v.Server.features {
		if f.Hints == nil {
			continue
		}
		hints, err := f.Hints(ctx, v, visible)
		if err != nil {
			return nil, err
		}
		for _, hint := range hints {
			if visible.Touches(v.Offset(v.Doc, hint.Position)) {
				// Editors draw the hints of one position as one, with next to no padding between them.
				if label, ok := hint.Label.(protocol.String); ok && taken[hint.Position] {
					hint.Label, hint.PaddingLeft = " · "+label, nil
				}
				taken[hint.Position] = true
				gathered = append(gathered, hint)
			}
		}
	}
	return gathered, nil
}
