package server

import (
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"bgltools/schema/jsontree"
	"bgltools/schema/value"
)

// Client is what the editor said that it can do.
type Client struct {
	// HasPlugin is set for a client that speaks the custom messages.
	HasPlugin bool
	Untrusted bool
	// Debugs is set for a plug-in whose editor has a debugger.
	Debugs bool
	// Remembers is set for a plug-in that stores answers and secrets.
	Remembers bool

	encoding protocol.PositionEncodingKind
	Unit     jsontree.Unit

	Pulls, WatchesFiles, ShowsProgress                    bool
	RefreshesDiagnostics, RefreshesLenses, RefreshesHints bool

	TakesSnippets, TakesDeprecatedTag, TakesMarkdownInCompletion, TakesMarkdownInHover bool
	TakesLinks, TakesSymbolTree, takesVersionedEdits, PreparesRename                   bool

	takesActionLiterals, AppliesEdits, CreatesFiles, TakesLabelDetails bool
}

// readClient looks only at the capabilities that the server uses. Editors write others
// in older or looser shapes, and decoding them all would refuse such an editor outright.
func readClient(capabilities []byte) Client {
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
	c := Client{
		HasPlugin: has("experimental.bgl"),
		Debugs:    has("experimental.bgl.debug"),
		Remembers: has("experimental.bgl.remembers"),
		Untrusted: at("experimental.bgl.trusted").Value() == false,

		encoding: protocol.PositionEncodingKindUTF16,
		Unit:     jsontree.UTF16,

		// Most editors that can pull never ask about closed boards, and some cannot be told to pull again. So they get pushes.
		Pulls:                has("textDocument.diagnostic") && !has("textDocument.publishDiagnostics"),
		WatchesFiles:         has("workspace.didChangeWatchedFiles.dynamicRegistration"),
		ShowsProgress:        has("window.workDoneProgress"),
		RefreshesDiagnostics: has("workspace.diagnostics.refreshSupport"),
		RefreshesLenses:      has("workspace.codeLens.refreshSupport"),
		RefreshesHints:       has("workspace.inlayHint.refreshSupport"),

		TakesSnippets:             has("textDocument.completion.completionItem.snippetSupport"),
		TakesDeprecatedTag:        lists("textDocument.completion.completionItem.tagSupport.valueSet", float64(protocol.CompletionItemTagDeprecated)),
		TakesMarkdownInCompletion: lists("textDocument.completion.completionItem.documentationFormat", "markdown"),
		TakesMarkdownInHover:      lists("textDocument.hover.contentFormat", "markdown"),
		TakesLinks:                has("textDocument.definition.linkSupport"),
		TakesSymbolTree:           has("textDocument.documentSymbol.hierarchicalDocumentSymbolSupport"),
		takesVersionedEdits:       has("workspace.workspaceEdit.documentChanges"),
		CreatesFiles:              has("workspace.workspaceEdit.documentChanges") && lists("workspace.workspaceEdit.resourceOperations", "create"),
		TakesLabelDetails:         has("textDocument.completion.completionItem.labelDetailsSupport"),
		AppliesEdits:              has("workspace.applyEdit"),
		takesActionLiterals:       has("textDocument.codeAction.codeActionLiteralSupport"),
		PreparesRename:            has("textDocument.rename.prepareSupport"),
	}
	if lists("general.positionEncodings", "utf-8") {
		c.encoding, c.Unit = protocol.PositionEncodingKindUTF8, jsontree.Bytes
	}
	return c
}
