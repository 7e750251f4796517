package features

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"bgltools/analysis/edit"
	"bgltools/analysis/ide/markup"
	"bgltools/analysis/ide/refactor"
	"bgltools/analysis/project"
	"bgltools/analysis/project/xref"
	"bgltools/lsp/internal/server"
	"bgltools/lsp/internal/workspace"
	"bgltools/runtime/loader"
	"bgltools/schema"
	"bgltools/schema/jsontree"
)

// createConfigCommand serves a client that cannot create a file in an edit.
const createConfigCommand = "bgl.createConfig"

type createConfigParams struct {
	Board uri.URI `json:"board"`
	// Kit is the manifest's path, as the config is to list it.
	Kit string `json:"kit"`
}

// kitFixes offers to load a kit of the workspace that has a node's missing type.
func kitFixes() server.Feature {
	return server.Feature{
		Actions: offerKits, ActionKind: protocol.CodeActionKindQuickFix,
		Commands: server.Routes{createConfigCommand: server.OnCommand(createConfig)},
	}
}

func offerKits(ctx context.Context, v *server.View, selection jsontree.Span) ([]protocol.CodeAction, error) {
	types := refactor.UnprovidedTypes(v.Resolver(), v.Doc, selectedLines(v.Doc, selection))
	if len(types) == 0 {
		return nil, nil
	}
	result, err := v.Check(ctx, v.Doc.Location)
	if err != nil {
		return nil, err
	}
	config := xref.New(v.Snapshot).Config(v.Doc.Location)
	var actions []protocol.CodeAction
	for manifest := range v.Boards(ctx, workspace.All) { // Kits are often excluded from checks.
		components := loader.ComponentsOf(manifest)
		provided := slices.DeleteFunc(slices.Clone(types), func(written *jsontree.Node) bool { return components[written.Text()] == nil })
		if len(provided) == 0 {
			continue
		}
		action, isPossible := addKit(v, config, manifest)
		for i := range result.Findings {
			if finding := &result.Findings[i]; slices.ContainsFunc(provided, func(written *jsontree.Node) bool { return written.Span() == finding.Span }) {
				action.Diagnostics = append(action.Diagnostics, v.Diagnostic(v.Doc, finding))
			}
		}
		if isPossible {
			actions = append(actions, action)
		}
	}
	if len(actions) == 1 {
		actions[0].IsPreferred = new(true)
	}
	return actions, ctx.Err()
}

func addKit(v *server.View, config *loader.Config, manifest *schema.Document) (protocol.CodeAction, bool) {
	if config.Doc != nil {
		change, isPossible := project.AddKit(config.Doc, manifest.Location)
		return protocol.CodeAction{
			Title: fmt.Sprintf("Add the kit %s to %s", markup.Label(project.ListedPath(config.Doc.Location, manifest.Location)), loader.ConfigName),
			Edit:  v.WorkspaceEdit(map[*schema.Document][]edit.Edit{config.Doc: {change}}),
		}, isPossible && !slices.Contains(config.Kits, manifest.Location)
	}
	path := v.ConfigPath(v.Doc.Location)
	kit := project.ListedPath(path, manifest.Location)
	action := protocol.CodeAction{Title: fmt.Sprintf("Create %s with the kit %s", loader.ConfigName, markup.Label(kit))}
	if !v.Server.Client.CreatesFiles {
		action.Command = server.Command(action.Title, createConfigCommand, createConfigParams{v.URI(v.Doc.Location), kit})
		return action, true
	}
	filling := &protocol.TextDocumentEdit{}
	filling.TextDocument.URI = v.URI(path)
	filling.Edits = append(filling.Edits, &protocol.TextEdit{NewText: refactor.ConfigWithKit(kit)})
	action.Edit = &protocol.WorkspaceEdit{DocumentChanges: []protocol.DocumentChange{&protocol.CreateFile{Kind: "create", URI: v.URI(path)}, filling}}
	return action, true
}

func createConfig(_ context.Context, v *server.View, params *createConfigParams) (any, error) {
	file, err := os.OpenFile(v.ConfigPath(v.Path(params.Board)), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err == nil {
		_, err = file.WriteString(refactor.ConfigWithKit(params.Kit))
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		return nil, server.Refusal(fmt.Errorf("the config cannot be created: %w", err))
	}
	v.Server.Changed(nil)
	return nil, nil
}
