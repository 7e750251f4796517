package server

import (
	"context"
	"maps"
	"slices"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"bgltools/runtime/worker/rpc"
)

// commands hands each command to the feature that has it.
func (s *Server) commands() Feature {
	byName := Routes{}
	for _, f := range s.features {
		maps.Copy(byName, f.Commands)
	}
	execute := func(s *Server, body []byte) (any, error) {
		params, err := rpc.Decode[protocol.ExecuteCommandParams](body)
		if err != nil {
			return nil, err
		}
		if byName[params.Command] == nil {
			return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "there is no command %q", params.Command)
		}
		return byName[params.Command](s, body)
	}
	return Feature{
		Routes: Routes{protocol.MethodWorkspaceExecuteCommand: execute},
		Advertise: func(_ Client, offered *protocol.ServerCapabilities) {
			offered.ExecuteCommandProvider.Commands = slices.Sorted(maps.Keys(byName))
			offered.ExecuteCommandProvider.WorkDoneProgress = new(true)
		},
	}
}

// OnCommand routes a command that takes one argument, and is handled beside later messages.
func OnCommand[A, R any](handle func(context.Context, *View, *A) (R, error)) Route {
	return func(s *Server, body []byte) (any, error) {
		params, err := rpc.Decode[protocol.ExecuteCommandParams](body)
		if err != nil {
			return nil, err
		}
		if len(params.Arguments) != 1 {
			return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "%s takes one argument", params.Command)
		}
		return OnWorkspace(handle)(s, params.Arguments[0])
	}
}

// Command returns a command with its one argument.
func Command(title, name string, argument any) protocol.Command {
	return protocol.Command{Title: title, Command: name, Arguments: []protocol.LSPAny{Encode(argument)}}
}

// Encode gives one of our own values where LSP takes any.
func Encode(v any) protocol.LSPAny {
	text, err := protocol.Marshal(v)
	if err != nil {
		panic(err)
	}
	return text
}
