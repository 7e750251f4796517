package features

import (
	"context"
	"errors"

	"go.lsp.dev/protocol"

	"bgltools/analysis/ide/draw"
	"bgltools/analysis/sema"
	"bgltools/lsp/internal/custom"
	"bgltools/lsp/internal/server"
	"bgltools/lsp/internal/workspace"
	"bgltools/schema"
)

// graphEditing makes the operations of a graph editor, and of the code actions that share them.
func graphEditing() server.Feature {
	return server.Feature{
		Commands: server.Routes{custom.CommandEditGraph: server.OnCommand(editGraph)},
		Routes: server.Routes{
			custom.MethodNodeTypes: server.OnWorkspace(listNodeTypes),
			custom.MethodCopyNodes: server.OnWorkspace(copyNodes),
		},
	}
}

// versionOf returns 0 for a file that is not open.
func versionOf(v *server.View, path string) int32 {
	if open := v.Document(path); open != nil {
		return open.Version
	}
	return 0
}

// takeGraph sets the view's Doc, and returns the graph that a request names.
func takeGraph(ctx context.Context, v *server.View, params custom.GraphParams) (*sema.Graph, error) {
	if v.Doc = v.Board(v.Path(params.URI)); v.Doc == nil || v.Doc.FindGraph(params.Graph) == nil {
		return nil, server.Refusal(errors.New("the file has no such graph"))
	}
	resolver := v.Resolver()
	resolver.Done = ctx.Done()
	return resolver.Graph(v.Doc.FindGraph(params.Graph)), nil
}

func editGraph(ctx context.Context, v *server.View, params *custom.GraphEdit) (*custom.GraphEdited, error) {
	if versionOf(v, v.Path(params.URI)) != params.Version {
		return nil, server.Refusal(errors.New("the board has changed meanwhile, so nothing was edited: try again"))
	}
	g, err := takeGraph(ctx, v, params.GraphParams)
	if err != nil {
		return nil, err
	}
	var change *protocol.WorkspaceEdit
	var result draw.Result
	switch op := params.Operation; op.Kind {
	case draw.Rename:
		change, err = renameInGraph(ctx, v, g.Graph, op)
	case draw.Fix:
		change, err = fixInGraph(ctx, v, params.Finding, op.Name)
	default:
		if result, err = draw.Apply(g.Resolver(), v.Doc, params.Graph, op); len(result.Edits) > 0 {
			change = v.EditOfBoard(result.Edits)
		}
	}
	if err == nil && change != nil {
		err = v.Server.ApplyEdit(ctx, change)
	}
	if err != nil {
		return nil, server.Refusal(err)
	}
	return &custom.GraphEdited{Added: result.Added}, nil
}

// renameInGraph renames a node, or a port that it declares, as if the cursor were on that.
func renameInGraph(ctx context.Context, v *server.View, g *schema.Graph, op draw.Operation) (*protocol.WorkspaceEdit, error) {
	if err := draw.ReadOnly(g); err != nil {
		return nil, err
	}
	if len(op.Nodes) != 1 || g.NodeIndex(op.Nodes[0]) < 0 {
		return nil, errors.New("the graph has no such node")
	}
	node := &g.Nodes[g.NodeIndex(op.Nodes[0])]
	span := schema.NameSpan(node.Source)
	if len(op.Port) == 2 {
		port := node.Config.Get(op.Port[0]).Get("properties").Get(op.Port[1])
		if port == nil {
			return nil, errors.New("the node declares no such port")
		}
		span = port.KeySpan()
	}
	params := &protocol.RenameParams{NewName: op.Name}
	params.Position = v.Position(v.Doc, span.Start+len(`"`))
	return renameSymbol(ctx, v, params)
}

func fixInGraph(ctx context.Context, v *server.View, at *protocol.Range, title string) (*protocol.WorkspaceEdit, error) {
	result, err := v.Check(ctx, v.Doc.Location)
	if err != nil {
		return nil, err
	}
	for _, finding := range result.Findings {
		for _, fix := range finding.Fixes {
			if fix.Title == title && at != nil && v.Range(v.Doc, finding.Span) == *at {
				return v.EditOfBoard(fix.Edits), nil
			}
		}
	}
	return nil, errors.New("that finding is gone")
}

func listNodeTypes(ctx context.Context, v *server.View, params *custom.NodeTypesParams) ([]draw.NodeType, error) {
	g, err := takeGraph(ctx, v, params.GraphParams)
	if err != nil {
		return nil, err
	}
	return draw.Catalog(g, v.Boards(ctx, workspace.Checked), params.Wire), ctx.Err()
}

func copyNodes(ctx context.Context, v *server.View, params *custom.CopyParams) (string, error) {
	g, err := takeGraph(ctx, v, params.GraphParams)
	if err != nil {
		return "", err
	}
	text, err := draw.Copy(g, params.Nodes)
	if err != nil {
		return "", server.Refusal(err)
	}
	return text, nil
}
