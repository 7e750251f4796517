package features

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"bgltools/analysis/ide/complete"
	"bgltools/analysis/ide/embedded"
	"bgltools/lsp/internal/server"
	"bgltools/schema/jsontree"
)

// completion offers what can be typed at the cursor.
func completion() server.Feature {
	return server.Feature{
		Routes: server.Routes{protocol.MethodTextDocumentCompletion: server.OnWorkspace(completeAt)},
		Advertise: func(_ server.Client, offered *protocol.ServerCapabilities) {
			offered.CompletionProvider = &protocol.CompletionOptions{TriggerCharacters: complete.Triggers()}
		},
	}
}

func completeAt(_ context.Context, v *server.View, params *protocol.CompletionParams) (*protocol.CompletionList, error) {
	if !v.TakeBoardOrConfig(params.TextDocument) {
		return nil, nil
	}
	trigger := ""
	if params.Context.TriggerCharacter != nil {
		trigger = *params.Context.TriggerCharacter
	}
	found := complete.At(v.Resolver(), v.Snapshot, v.Doc, v.Offset(v.Doc, params.Position), trigger)
	found.Items = slices.DeleteFunc(found.Items, func(item complete.Item) bool { return !v.Shows(item.Edit.Span) })
	list := &protocol.CompletionList{IsIncomplete: found.Incomplete, Items: make([]protocol.CompletionItem, len(found.Items))}
	for i := range found.Items {
		list.Items[i] = completionItem(v, &found.Items[i])
		list.Items[i].SortText = protocol.NewOptional(fmt.Sprintf("%04d", i))
		if also := found.Items[i].Also; also != nil {
			list.Items[i].AdditionalTextEdits = v.TextEdits(v.Doc, also)
		}
	}
	return list, nil
}

func completionItem(v *server.View, item *complete.Item) protocol.CompletionItem {
	replacement := &protocol.TextEdit{Range: v.Range(v.Doc, item.Edit.Span)}
	// An item's text is written for the board, so a string's document gets it unescaped.
	typed := func(text string) string { return text }
	if v.Window != nil {
		typed = embedded.Unescape
	}
	converted := protocol.CompletionItem{
		Label: item.Label, Kind: completionKind(item.Kind), FilterText: protocol.NewOptional(typed(item.Filter)), TextEdit: replacement,
	}
	if v.Server.Client.TakesSnippets && needsSnippet(item) {
		converted.InsertTextFormat, replacement.NewText = protocol.InsertTextFormatSnippet, snippetOf(item, typed)
	} else {
		converted.InsertTextFormat, replacement.NewText = protocol.InsertTextFormatPlainText, strings.ReplaceAll(typed(item.Edit.Text), "\t", "  ")
	}
	if detail := strings.Trim(item.Title+" · "+item.Detail, " ·"); detail != "" {
		converted.Detail = protocol.NewOptional(detail)
	}
	// An editor shows the detail of one item at a time, but these beside each.
	if item.Title != "" && v.Server.Client.TakesLabelDetails {
		converted.LabelDetails = &protocol.CompletionItemLabelDetails{Description: &item.Title}
	}
	if !item.Doc.IsEmpty() {
		converted.Documentation = markupContent(&item.Doc, v.Server.Client.TakesMarkdownInCompletion)
	}
	if item.Deprecated && v.Server.Client.TakesDeprecatedTag {
		converted.Tags = []protocol.CompletionItemTag{protocol.CompletionItemTagDeprecated}
	} else if item.Deprecated {
		converted.Deprecated = protocol.NewOptional(true) //nolint:staticcheck // It is all that a client without tags knows.
	}
	return converted
}

// needsSnippet also holds for plain text that Neovim would cut at its first space, or filter by its quote.
func needsSnippet(item *complete.Item) bool {
	return len(item.Stops) > 0 || strings.Contains(item.Edit.Text, " ") || !strings.HasPrefix(item.Edit.Text, item.Filter)
}

func snippetOf(item *complete.Item, typed func(string) string) string {
	escape := func(text string) string {
		return strings.ReplaceAll(strings.ReplaceAll(typed(text), `\`, `\\`), `$`, `\$`)
	}
	var snippet strings.Builder
	text, done := item.Edit.Text, 0
	for _, stop := range slices.SortedFunc(slices.Values(item.Stops), func(a, b jsontree.Span) int { return a.Start - b.Start }) {
		i := slices.Index(item.Stops, stop)
		snippet.WriteString(escape(text[done:stop.Start]))
		done = stop.End
		switch {
		case stop.Start < stop.End:
			fmt.Fprintf(&snippet, "${%d:%s}", i+1, strings.ReplaceAll(escape(text[stop.Start:stop.End]), "}", `\}`))
		case len(item.Stops) == 1:
			snippet.WriteString("$0")
		default:
			fmt.Fprintf(&snippet, "$%d", i+1)
		}
	}
	return snippet.String() + escape(text[done:])
}

func completionKind(kind complete.Kind) protocol.CompletionItemKind {
	return [...]protocol.CompletionItemKind{
		complete.Key:       protocol.CompletionItemKindProperty,
		complete.Value:     protocol.CompletionItemKindValue,
		complete.Node:      protocol.CompletionItemKindVariable,
		complete.Port:      protocol.CompletionItemKindField,
		complete.Component: protocol.CompletionItemKindClass,
		complete.Subgraph:  protocol.CompletionItemKindReference,
		complete.Module:    protocol.CompletionItemKindModule,
		complete.File:      protocol.CompletionItemKindFile,
		complete.Folder:    protocol.CompletionItemKindFolder,
		complete.Member:    protocol.CompletionItemKindField,
		complete.Variable:  protocol.CompletionItemKindVariable,
		complete.Function:  protocol.CompletionItemKindFunction,
		complete.Snippet:   protocol.CompletionItemKindSnippet,
	}[kind]
}
