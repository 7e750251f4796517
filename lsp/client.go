package lsp

import (
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

// client is what the editor said that it can do.
type client struct {
	// hasPlugin is set for a client that speaks the custom messages.
	hasPlugin bool
	untrusted bool

	encoding protocol.PositionEncodingKind
	unit     jsontree.Unit

	pulls, watchesFiles, showsProgress                    bool
	refreshesDiagnostics, refreshesLenses, refreshesHints bool

	takesSnippets, takesDeprecatedTag, takesMarkdownInCompletion, takesMarkdownInHover bool
	takesLinks, takesSymbolTree, takesVersionedEdits, preparesRename                   bool
	takesActionLiterals                                                                bool
}

// readClient looks only at the capabilities that the server uses. Editors write others
// in older or looser shapes, and decoding them all would refuse such an editor outright.
func readClient(capabilities []byte) client {
	root, _ := jsontree.Parse(string(capabilities))
	at := func(path string) *jsontree.Node {
		node := root
		for key := range strings.SplitSeq(path, ".") {
			node = node.Get(key)
		}
		return node
	}
	has := func(path string) bool { return at(path).Truthy() }
	lists := func(path string, wanted value.Value) bool {
		return slices.ContainsFunc(at(path).Items(), func(item jsontree.Node) bool { return value.Equal(item.Value(), wanted) })
	}
	c := client{
		hasPlugin: has("experimental.bgl"),
		untrusted: at("experimental.bgl.trusted").Value() == false,

		encoding: protocol.PositionEncodingKindUTF16,
		unit:     jsontree.UTF16,

		pulls:                has("textDocument.diagnostic"),
		watchesFiles:         has("workspace.didChangeWatchedFiles.dynamicRegistration"),
		showsProgress:        has("window.workDoneProgress"),
		refreshesDiagnostics: has("workspace.diagnostics.refreshSupport"),
		refreshesLenses:      has("workspace.codeLens.refreshSupport"),
		refreshesHints:       has("workspace.inlayHint.refreshSupport"),

		takesSnippets:             has("textDocument.completion.completionItem.snippetSupport"),
		takesDeprecatedTag:        lists("textDocument.completion.completionItem.tagSupport.valueSet", float64(protocol.CompletionItemTagDeprecated)),
		takesMarkdownInCompletion: lists("textDocument.completion.completionItem.documentationFormat", "markdown"),
		takesMarkdownInHover:      lists("textDocument.hover.contentFormat", "markdown"),
		takesLinks:                has("textDocument.definition.linkSupport"),
		takesSymbolTree:           has("textDocument.documentSymbol.hierarchicalDocumentSymbolSupport"),
		takesVersionedEdits:       has("workspace.workspaceEdit.documentChanges"),
		takesActionLiterals:       has("textDocument.codeAction.codeActionLiteralSupport"),
		preparesRename:            has("textDocument.rename.prepareSupport"),
	}
	if lists("general.positionEncodings", "utf-8") {
		c.encoding, c.unit = protocol.PositionEncodingKindUTF8, jsontree.Bytes
	}
	return c
}
