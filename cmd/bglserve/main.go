// Bglserve serves boards over HTTP, and as MCP tools.
package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"bgltools/analysis/served"
	"bgltools/cmd/internal/cli"
	"bgltools/runtime/serve"
	"bgltools/runtime/worker"
	"bgltools/schema/printable"
)

const keyVariable = "BGLSERVE_KEY"

func main() {
	debug.SetGCPercent(200)
	// A closed pipe becomes a write error. It may be that of a worker, which the server outlives.
	signal.Ignore(syscall.SIGPIPE)
	if len(os.Args) == 2 && os.Args[1] == worker.Flag {
		serve.ServeWorker(cli.LimitMemory(context.Background()), os.Stdin, os.Stdout, cli.Advise)
		return
	}
	command := newCommandLine()
	if code, done := command.flags.Read(os.Args[1:], os.Stdout, os.Stderr); done {
		os.Exit(code)
	}
	if err := run(command); err != nil {
		for line := range strings.SplitSeq(err.Error(), "\n") {
			say("bglserve: %s", line)
		}
		os.Exit(cli.ExitUsage)
	}
}

// say prints a line for the operator. Standard output may be MCP's.
func say(format string, args ...any) {
	fmt.Fprintln(os.Stderr, printable.Line(fmt.Sprintf(format, args...)))
}

func run(command *commandLine) error {
	keys := takeKeys()
	options, err := command.options()
	if err != nil {
		return err
	}
	var listener net.Listener
	if !*command.mcp {
		if listener, err = net.Listen("tcp", *command.listen); err != nil {
			return fmt.Errorf("--listen: %w", err)
		}
		defer listener.Close()
	}
	files := &served.Files{}
	boards, err := served.Find(files, command.paths(), command.checking())
	if err != nil {
		return err
	}
	summary, err := check(files, boards, command.checking())
	if err != nil {
		return err
	}
	options.Snapshot.Texts = files.Texts()
	if options.Store, err = command.openStore(); err != nil {
		return err
	}
	defer options.Store.Close()
	options.Log = slog.New(slog.NewTextHandler(os.Stderr, nil))
	server := serve.New(options)
	defer server.Close()
	if err := addBoards(server, boards, *command.mcp); err != nil {
		return err
	}
	say("%s", summary)

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // A second signal ends the process at once.
	if *command.mcp {
		return server.ServeMCP(ctx, os.Stdin, os.Stdout)
	}
	if len(keys) == 0 {
		keys = []string{rand.Text()}
		say("%s is not set, so the key until the server stops is %s", keyVariable, keys[0])
	}
	say("Listening on http://%s", listener.Addr())
	return server.ServeHTTPOn(ctx, listener, serve.Access{Keys: keys, Origins: *command.origins})
}

// takeKeys removes the keys from the environment, so that no worker has them.
func takeKeys() (keys []string) {
	for key := range strings.SplitSeq(os.Getenv(keyVariable), ",") {
		if key = strings.TrimSpace(key); key != "" {
			keys = append(keys, key)
		}
	}
	_ = os.Unsetenv(keyVariable)
	return keys
}

// addBoards lists what is served, and what is not. A board that cannot run is an error only if it was named.
func addBoards(server *serve.Server, boards []*served.Board, asTools bool) error {
	count := 0
	for _, board := range boards {
		name := cli.ShortPath(board.Doc.Location)
		if board.HelperOf != "" {
			say("Not served: %s, since %s refers to it; name it to serve it", name, cli.ShortPath(board.HelperOf))
			continue
		}
		added, err := server.Add(board.Name, board.Doc.Location)
		switch {
		case err != nil && board.Named:
			return fmt.Errorf("%s: %w", name, err)
		case err != nil:
			say("Not served: %s: %v", name, err)
			continue
		case asTools:
			say("Serving %s as %s", name, strings.Join(added.Tools(), ", "))
		default:
			say("Serving %s at %s", name, added.URLPath())
		}
		count++
	}
	if count == 0 {
		return errors.New("there is no board to serve")
	}
	return nil
}
