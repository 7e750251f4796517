package server

import (
	"context"

	"go.lsp.dev/protocol"
)

// codeLenses answers with the lenses of all features.
func codeLenses() Feature {
	return Feature{
		Routes: Routes{protocol.MethodTextDocumentCodeLens: OnBoardStringOrTests(gatherLenses)},
		Advertise: func(_ Client, offered *protocol.ServerCapabilities) {
			offered.CodeLensProvider = &protocol.CodeLensOptions{}
		},
	}
}

func gatherLenses(_ context.Context, v *View, _ *protocol.CodeLensParams) (lenses []protocol.CodeLens, _ error) {
	for _, f := range v.Server.features {
		give := f.Lenses
		if v.InTests() {
			give = f.TestLenses
		}
		if give != nil && v.Window == nil {
			lenses = append(lenses, give(v)...)
		}
	}
	return lenses, nil
}
