package lsp

import (
	"context"

	"go.lsp.dev/protocol"
)

// inlayHints answers with the hints of all features.
func inlayHints() feature {
	return feature{
		routes: routes{protocol.MethodTextDocumentInlayHint: onBoard(gatherHints)},
		advertise: func(_ client, server *protocol.ServerCapabilities) {
			server.InlayHintProvider = protocol.Boolean(true)
		},
	}
}

func gatherHints(ctx context.Context, v *view, params *protocol.InlayHintParams) ([]protocol.InlayHint, error) {
	visible := v.Span(v.doc, params.Range)
	var gathered []protocol.InlayHint
	taken := map[protocol.Position]bool{}
	for _, f := range v.server.features {
		if f.hints == nil {
			continue
		}
		hints, err := f.hints(ctx, v, visible)
		if err != nil {
			return nil, err
		}
		for _, hint := range hints {
			if visible.Touches(v.Offset(v.doc, hint.Position)) {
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
