package lsp

import (
	"context"
	"io"

	"bgltools/lsp/internal/dap"
)

// ServeDebugger speaks the Debug Adapter Protocol until the client disconnects or vanishes, or ctx ends.
// No run outlives it. The process must exit when it returns.
func ServeDebugger(ctx context.Context, in io.Reader, out io.Writer, options Options) error {
	return dap.Serve(ctx, in, out, options.standing())
}
