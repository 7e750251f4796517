// Bglls is the language server for BGL boards.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"bgltools/cmd/internal/cli"
	"bgltools/lsp"
	"bgltools/runtime/worker"
)

const usage = `Usage: bglls [flags] [dap]

The language server for BGL boards. An editor starts it, and speaks LSP on its standard input and output.
With dap it is the debugger, and speaks the Debug Adapter Protocol there.`

const examples = `  bglls --stdio              the command to give your editor's LSP client, for JSON files
  bglls --secret GEMINI_KEY  the same, for an editor that cannot ask you for a grant, such as Helix
  bglls dap                  the command to give your editor's debugger
  bglls --version            check which one is on PATH`

func main() { os.Exit(run()) }

func run() int {
	if len(os.Args) == 2 && os.Args[1] == worker.Flag {
		lsp.ServeWorker(cli.LimitMemory(context.Background()), os.Stdin, os.Stdout, nil)
		return 0
	}
	flags := cli.NewFlags("bglls", usage, examples)
	flags.Bool("stdio", false, "use standard input and output, as is done anyway")
	flags.Int("clientProcessId", 0, "accepted, since some editors pass it; the server ends when its input closes")
	grants := flags.Grants()
	if code, done := flags.Read(os.Args[1:], os.Stdout, os.Stderr); done {
		return code
	}
	isDebugger := flags.NArg() == 1 && flags.Arg(0) == "dap"
	if flags.NArg() > 0 && !isDebugger {
		fmt.Fprintf(os.Stderr, "bglls: it takes no files; to check %s in a terminal, use bglcheck\n", flags.Arg(0))
		return cli.ExitUsage
	}
	granted, err := grants.Options()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bglls:", err)
		return cli.ExitUsage
	}
	options := lsp.Options{
		Version: cli.Version(), Log: os.Stderr,
		Secrets: granted.Secrets, AllowHosts: granted.AllowHosts, TrustHosts: granted.TrustHosts, Model: grants.Model(),
	}
	if cli.IsTerminal(os.Stdin) {
		fmt.Fprintln(os.Stderr, "bglls: waiting for an editor on standard input; see bglls --help")
	}

	// A closed pipe then shows as the error of a write. It may be that of a run's process, which the server outlives.
	signal.Ignore(syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if isDebugger {
		err = lsp.ServeDebugger(ctx, os.Stdin, os.Stdout, options)
	} else {
		err = lsp.Serve(ctx, os.Stdin, os.Stdout, options)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bglls:", err)
		return 1
	}
	return 0
}
