package runs

import (
	"context"
	"fmt"
	"slices"

	"go.lsp.dev/protocol"

	"bgltools/lsp/internal/custom"
	"bgltools/lsp/internal/server"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/lists"
)

func (m *manager) listLenses(v *server.View) []protocol.CodeLens {
	var lenses []protocol.CodeLens
	for _, graph := range v.Doc.Graphs {
		for _, t := range targetsOf(graph) {
			for _, command := range m.commandsFor(v, t) {
				lenses = append(lenses, protocol.CodeLens{Range: v.Range(v.Doc, t.anchor()), Command: command})
			}
		}
	}
	return lenses
}

// runActions offers the runs of the graph around the selection, and what can be done with the last visit of the node there.
func (m *manager) runActions(_ context.Context, v *server.View, selection jsontree.Span) ([]protocol.CodeAction, error) {
	graph := v.Doc.GraphAt(selection.Start)
	if graph == nil {
		return nil, nil
	}
	var commands []protocol.Command
	for _, t := range targetsOf(graph) {
		commands = append(commands, m.commandsFor(v, t)...)
	}
	commands = slices.Concat(commands, m.visitCommands(graph, selection.Start), m.saveCommands(v.Doc.Location))
	return lists.Map(commands, server.ActionOf), nil
}

func (m *manager) commandsFor(v *server.View, t target) []protocol.Command {
	argument := custom.Argument{URI: v.URI(t.graph.Doc.Location), Start: t.label, Graph: t.graph.Pointer(), Detach: true}
	commands := []protocol.Command{
		server.Command(commandTitle(custom.CommandRun, t.label), custom.CommandRun, argument),
		server.Command(commandTitle(custom.CommandInvoke, t.label), custom.CommandInvoke, argument),
	}
	if v.Server.Client.Debugs {
		commands = append(commands, debugCommand(commandTitle(custom.CommandDebug, t.label), argument))
	}
	isOfTarget := func(r *run) bool {
		return r.path == t.graph.Doc.Location && r.argument.Graph == argument.Graph && r.label() == t.label
	}
	if v.Server.Client.HasPlugin {
		return commands // It has a Stop and a Go on of its own.
	}
	commands = append(commands, m.kept.goOnCommands(isOfTarget)...)
	if len(m.runs.matching(isOfTarget)) > 0 {
		commands = append(commands, server.Command("Stop", custom.CommandStop, custom.Argument{URI: argument.URI}))
	}
	return commands
}

func commandTitle(command, label string) string {
	title := "Run"
	switch command {
	case custom.CommandInvoke:
		title = "Invoke"
	case custom.CommandDebug:
		title = "Debug"
	}
	if label == schema.DefaultLabel {
		return title
	}
	return fmt.Sprintf("%s %q", title, label)
}

func (m *manager) refreshLenses() {
	if m.Client.RefreshesLenses && !m.Client.HasPlugin {
		m.Send(protocol.MethodWorkspaceCodeLensRefresh, nil)
	}
}
