// Package downloads is bglget in the editor: a quick fix that downloads what a board lacks, once the user has agreed.
package downloads

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"bgltools/analysis/download"
	"bgltools/analysis/foreign"
	"bgltools/analysis/sema"
	"bgltools/lsp/internal/server"
	"bgltools/runtime/host"
	"bgltools/runtime/loader"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/words"
)

const command = "bgl.download"

type argument struct {
	URI uri.URI `json:"uri"`
}

// Feature offers the quick fix, and has its command.
func Feature() server.Feature {
	return server.Feature{
		Actions: offer, ActionKind: protocol.CodeActionKindQuickFix,
		Commands: server.Routes{command: server.OnCommand(func(ctx context.Context, v *server.View, board *argument) (any, error) {
			if err := get(ctx, v, v.Path(board.URI)); err != nil {
				return nil, server.Refusal(err)
			}
			return nil, nil
		})},
	}
}

// offer answers on the line of a type of the agent kit that is not loaded, or of a remote board.
func offer(_ context.Context, v *server.View, selection jsontree.Span) ([]protocol.CodeAction, error) {
	lines := v.Doc.Lines()
	isSelected := func(written *jsontree.Node) bool {
		return lines.Line(written.Span().Start) <= lines.Line(selection.End) && lines.Line(selection.Start) <= lines.Line(written.Span().End)
	}
	action := func(what string) ([]protocol.CodeAction, error) {
		title := "Download " + what + "…"
		return []protocol.CodeAction{{Title: title, Command: server.Command(title, command, argument{v.URI(v.Doc.Location)})}}, nil
	}
	resolver := v.Resolver()
	for _, graph := range v.Doc.Graphs {
		for i := range graph.Nodes {
			node := &graph.Nodes[i]
			if !isSelected(node.Source) {
				continue
			}
			facts := resolver.Graph(graph)
			if facts.Node(i).Provider == sema.Unknown && slices.Contains(foreign.AgentTypes(), node.Type) && isSelected(node.Source.Get("type")) && v.LocalKit(node.Type) == "" {
				return action("the agent kit")
			}
			for _, reference := range facts.NodeReferences(i) {
				if reference.Err != nil && reference.Err.Problem == loader.Remote && isSelected(reference.Source) {
					return action("the remote boards")
				}
			}
		}
	}
	return nil, nil
}

func get(ctx context.Context, v *server.View, path string) error {
	board := v.Board(path)
	if board == nil || !filepath.IsAbs(path) {
		return errors.New("only a saved board can have its kits and boards downloaded")
	}
	request := download.Request{Files: v.Files, ConfigPath: v.ConfigPath(path), Boards: []*schema.Document{board}}
	lacking, err := download.NewPlan(ctx, request)
	if err != nil {
		return err
	}
	if lacking.IsEmpty() {
		v.Server.Show(protocol.MessageTypeInfo, strings.Join(append(lacking.Notes, "There is nothing to download."), " "))
		return nil
	}
	if agreed, err := v.Server.Confirm(ctx, question(lacking, request.ConfigPath), "Download", "Cancel"); !agreed {
		return err
	}
	network, err := host.New(host.Options{AskHost: func(ctx context.Context, name string) (bool, error) {
		return v.Server.Confirm(ctx, fmt.Sprintf("The host %s is not public. Download from it?", name), "Allow", "Refuse")
	}})
	if err != nil {
		return err
	}
	defer network.Close()
	request.Fetch = network.Fetch
	plan, err := download.NewPlan(ctx, request)
	if err == nil {
		err = download.Apply(plan)
	}
	if err != nil {
		return err
	}
	v.Server.Changed(nil)
	v.Server.Show(protocol.MessageTypeInfo, fmt.Sprintf("Downloaded %s. %s", words.Count(len(plan.Files), "file"), download.Warning))
	return nil
}

func question(lacking *download.Plan, config string) string {
	if len(lacking.Files) == 0 {
		return fmt.Sprintf("It is downloaded already. List it in %s?", config)
	}
	return fmt.Sprintf("Download %s, and what that names in turn, into %s, and list it in %s?",
		words.Series(lacking.Files, "and", func(file download.File) string { return file.URL }), filepath.Join(filepath.Dir(config), loader.DownloadFolder), loader.ConfigName)
}
