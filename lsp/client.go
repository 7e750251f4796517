package lsp

import (
	"cmp"
	"slices"

	"go.lsp.dev/protocol"

	"bgltools/schema/jsontree"
)

// client is what the editor said that it can do. Its Workspace, TextDocument, Window and General are never nil.
type client struct {
	*protocol.ClientCapabilities
	// hasPlugin is set for a client that speaks the custom messages.
	hasPlugin bool
	untrusted bool
}

func readClient(declared *protocol.ClientCapabilities) client {
	declared.Workspace = cmp.Or(declared.Workspace, &protocol.WorkspaceClientCapabilities{})
	declared.TextDocument = cmp.Or(declared.TextDocument, &protocol.TextDocumentClientCapabilities{})
	declared.Window = cmp.Or(declared.Window, &protocol.WindowClientCapabilities{})
	declared.General = cmp.Or(declared.General, &protocol.GeneralClientCapabilities{})
	experimental, _ := jsontree.Parse(string(declared.Experimental))
	plugin := experimental.Get("bgl")
	return client{ClientCapabilities: declared, hasPlugin: plugin.Truthy(), untrusted: plugin.Get("trusted").Value() == false}
}

// isSet reads an optional capability.
func isSet(flag *bool) bool { return flag != nil && *flag }

func (c client) pulls() bool { return c.TextDocument.Diagnostic != nil }

func (c client) encoding() protocol.PositionEncodingKind {
	if slices.Contains(c.General.PositionEncodings, protocol.PositionEncodingKindUTF8) {
		return protocol.PositionEncodingKindUTF8
	}
	return protocol.PositionEncodingKindUTF16
}

func (c client) unit() jsontree.Unit {
	if c.encoding() == protocol.PositionEncodingKindUTF8 {
		return jsontree.Bytes
	}
	return jsontree.UTF16
}
