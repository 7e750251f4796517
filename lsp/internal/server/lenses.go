package server

import (
	"context"

	"go.lsp.dev/protocol"
)

// codeLenses answers with the lenses of all features.
func codeLenses() Feature {
	return Feature{
		Routes: Routes{protocol.MethodTextDocumentCodeLens: OnBoard(gatherLenses)},
		Advertise: func(_ Client, offered *protocol.ServerCapabilities) {
			offered.CodeLensProvider = &protocol.CodeLensOptions{}
		},
	}
}

func gatherLenses(_ context.Context, v *View, _ *protocol.CodeLensParams) (lenses []protocol.CodeLens, _ error) {
	for _, f := range v.Server.features {
		if f.Lenses != nil {
			lenses = append(lenses, f.Lenses(v)...)
		}
	}
	return lenses, nil
}
