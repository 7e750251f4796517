// Package debuggee is the worker's side of a debug session. It translates the requests that
// the adapter passes on into calls of the debugger, and what the run does into events.
package debuggee

import (
	"encoding/json"
	"path/filepath"
	"strings"

	"go.lsp.dev/uri"
)

// What the worker says to the adapter.
const (
	// MethodNext waits for the client's next Request.
	MethodNext = "debug/next"
	// MethodSend gives a Message for the client.
	MethodSend = "debug/send"
	// MethodText takes a File, and gets the text that the editor has for it now, or null.
	MethodText = "debug/text"
)

// ThreadID is that of the one thread.
const ThreadID = 1

// Request is one of the client's.
type Request struct {
	Seq     int
	Command string
	// Arguments is JSON text.
	Arguments string
}

// Message is an event, or else the response to the request with that number.
type Message struct {
	Event      string
	RequestSeq int
	// Body is JSON text, or "".
	Body  string
	Error string
}

// File names a file by its path.
type File struct{ Path string }

// Launch holds the arguments of the launch request.
type Launch struct {
	Program     string            `json:"program,omitzero"`
	Graph       string            `json:"graph,omitzero"`
	Case        string            `json:"case,omitzero"`
	Mode        string            `json:"mode,omitzero"`
	Start       string            `json:"start,omitzero"`
	Inputs      []json.RawMessage `json:"inputs,omitzero"`
	StopOnEntry bool              `json:"stopOnEntry,omitzero"`
	NoDebug     bool              `json:"noDebug,omitzero"`
	Cwd         string            `json:"cwd,omitzero"`
	Replay      string            `json:"replay,omitzero"`
	Config      string            `json:"config,omitzero"`
	Model       string            `json:"model,omitzero"`
	Kits        []string          `json:"kits,omitzero"`
	Secrets     []string          `json:"secrets,omitzero"`
	AllowHosts  []string          `json:"allowHosts,omitzero"`
	TrustHosts  []string          `json:"trustHosts,omitzero"`
}

// Setup is a launch with what the adapter has worked out for it.
type Setup struct {
	Launch
	// Path and Fragment are the parts of Program. Every path is absolute.
	Path, Fragment string
	// FirstLine and FirstColumn are the numbers from which the client counts.
	FirstLine, FirstColumn int
	// NamesByURI is set for a client that writes paths as URIs.
	NamesByURI bool
	// AsksForGrants is set where the user can be asked for secrets and hosts.
	AsksForGrants bool
}

// Resolve returns the absolute path that the client means by a path or a file URI.
func (l *Launch) Resolve(name string) string {
	if address, err := uri.Parse(name); strings.HasPrefix(name, "file:") && err == nil {
		return address.FsPath()
	}
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(l.Cwd, name)
}
