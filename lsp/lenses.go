package lsp

import (
	"context"
	"fmt"

	"go.lsp.dev/protocol"

	"bgltools/lsp/custom"
	"bgltools/schema"
	"bgltools/schema/jsontree"
)

// runActionKind keeps runs apart from the fixes and refactorings, which a client may apply unasked.
// It is not under "source", since a client that is set to apply those on saving would start a run.
const runActionKind protocol.CodeActionKind = "bgl.run"

func lenses() feature {
	return feature{
		routes: routes{
			protocol.MethodTextDocumentCodeLens: onBoard(listLenses),
			custom.MethodTargets:                onWorkspace(listTargets),
		},
		advertise: func(_ client, server *protocol.ServerCapabilities) {
			server.CodeLensProvider = &protocol.CodeLensOptions{}
		},
		actions:    runActions,
		actionKind: runActionKind,
	}
}

func listLenses(_ context.Context, v *view, _ *protocol.CodeLensParams) ([]protocol.CodeLens, error) {
	var lenses []protocol.CodeLens
	for _, graph := range v.doc.Graphs {
		for _, t := range targetsOf(graph) {
			for _, command := range v.commandsFor(t) {
				lenses = append(lenses, protocol.CodeLens{Range: v.Range(v.doc, t.anchor()), Command: command})
			}
		}
	}
	return lenses, nil
}

// runActions offers the runs of the graph around the selection.
func runActions(_ context.Context, v *view, selection jsontree.Span) ([]protocol.CodeAction, error) {
	graph := v.doc.GraphAt(selection.Start)
	if graph == nil {
		return nil, nil
	}
	var actions []protocol.CodeAction
	for _, t := range targetsOf(graph) {
		for _, command := range v.commandsFor(t) {
			actions = append(actions, protocol.CodeAction{Title: command.Title, Command: command})
		}
	}
	return actions, nil
}

func (v *view) commandsFor(t target) []protocol.Command {
	argument := custom.Argument{URI: v.URI(t.graph.Doc.Location), Start: t.label, Graph: t.graph.Pointer()}
	commands := []protocol.Command{
		commandOf(commandTitle(custom.CommandRun, t.label), custom.CommandRun, argument),
		commandOf(commandTitle(custom.CommandInvoke, t.label), custom.CommandInvoke, argument),
	}
	isOfTarget := func(r *run) bool {
		return r.path == t.graph.Doc.Location && r.argument.Graph == argument.Graph && r.label() == t.label
	}
	// A plug-in has a Stop of its own.
	if !v.server.client.hasPlugin && len(v.server.runs.matching(isOfTarget)) > 0 {
		commands = append(commands, commandOf("Stop", custom.CommandStop, custom.Argument{URI: argument.URI}))
	}
	return commands
}

func commandTitle(command, label string) string {
	title := "Run"
	if command == custom.CommandInvoke {
		title = "Invoke"
	}
	if label == schema.DefaultLabel {
		return title
	}
	return fmt.Sprintf("%s %q", title, label)
}

func (s *server) refreshLenses() {
	if s.client.refreshesLenses && !s.client.hasPlugin {
		s.prod(protocol.MethodWorkspaceCodeLensRefresh, nil)
	}
}

func commandOf(title, name string, argument custom.Argument) protocol.Command {
	return protocol.Command{Title: title, Command: name, Arguments: []protocol.LSPAny{encoded(argument)}}
}

// encoded gives one of our own values where LSP takes any.
func encoded(v any) protocol.LSPAny {
	text, err := protocol.Marshal(v)
	if err != nil {
		panic(err)
	}
	return text
}
