// Package lsp is the language server. It knows the protocol, and leaves what
// boards mean to the analysis and the runtime.
package lsp

import (
	"cmp"
	"context"
	"io"
	"log"

	"bgltools/analysis"
	"bgltools/lsp/internal/dap"
	"bgltools/lsp/internal/diagnostics"
	"bgltools/lsp/internal/downloads"
	"bgltools/lsp/internal/features"
	"bgltools/lsp/internal/runs"
	"bgltools/lsp/internal/runs/job"
	"bgltools/lsp/internal/server"
	"bgltools/lsp/internal/stringdocs"
	"bgltools/runtime/component"
	"bgltools/runtime/standard"
	"bgltools/runtime/testrun"
	"bgltools/runtime/worker"
	"bgltools/runtime/worker/rpc"
)

// Options are what a server needs from the program around it.
type Options struct {
	// Version is told to the client.
	Version string
	// Log takes the faults that no reply can carry.
	Log io.Writer
	// Components are the node types that are written in Go. Nil means the standard ones. Give ServeWorker the same.
	Components *component.Registry
	// Secrets, AllowHosts and TrustHosts are granted to every run, as by bglrun's flags.
	Secrets, AllowHosts, TrustHosts []string
	// Model, if set, replaces that of every node, as bglrun's flag does.
	Model string
}

func (o Options) standing() job.Standing {
	return job.Standing{Secrets: o.Secrets, AllowHosts: o.AllowHosts, TrustHosts: o.TrustHosts, Model: o.Model}
}

// Serve speaks LSP until the client exits or vanishes, or ctx ends. No run
// outlives it. The error is nil only if the client asked for shutdown first.
func Serve(ctx context.Context, in io.Reader, out io.Writer, options Options) error {
	go analysis.Prepare() // While the editor sends its first messages.
	s := server.New(rpc.NewPeer(ctx, in, out, log.New(options.Log, "bglls: ", 0)), options.Version, cmp.Or(options.Components, standard.Registry()))
	reporter := diagnostics.NewReporter(s)
	return s.Serve(append(features.All(), reporter.Feature(), stringdocs.Feature(s, reporter), runs.Feature(s, reporter, options.standing()), downloads.Feature()))
}

// ServeWorker does a run, or cases of tests, for the server that started this process with worker.Flag.
// components are those of that server's Options. The process must exit when it returns.
func ServeWorker(ctx context.Context, in io.Reader, out io.Writer, components *component.Registry) {
	cases := testrun.Worker{Components: components}
	worker.Serve(ctx, in, out, func(ctx context.Context, parent *worker.Parent, work *workerJob) any {
		if work.Tests != nil {
			return cases.Do(ctx, parent, work.Tests)
		}
		return job.Do(ctx, parent, &work.Request, components)
	})
}

// workerJob is either kind of job.
type workerJob struct {
	job.Request
	testrun.Job
}

// ServeDebugger speaks the Debug Adapter Protocol until the client disconnects or vanishes, or ctx ends.
// No run outlives it. The process must exit when it returns.
func ServeDebugger(ctx context.Context, in io.Reader, out io.Writer, options Options) error {
	return dap.Serve(ctx, in, out, options.standing())
}
