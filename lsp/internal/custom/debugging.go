package custom

import "encoding/json"

const (
	// CommandDebug has the plug-in start its editor's debugger. It also takes any other launch argument.
	//
	//bgl:command DebugTarget => nil
	CommandDebug = "bgl.debug"
)

const (
	// MethodStartDebugging asks the plug-in to start a debug session.
	//
	//bgl:server StartDebugging
	MethodStartDebugging = "bgl/startDebugging"
	// MethodToAdapter gives a message to the debug adapter within the server. A session's first one starts it.
	//
	//bgl:client DebugMessage
	MethodToAdapter = "bgl/toAdapter"
	// MethodFromAdapter gives that adapter's message to the editor's debugger.
	//
	//bgl:server DebugMessage
	MethodFromAdapter = "bgl/fromAdapter"
)

// DebugTarget holds the launch arguments of a Debug lens.
type DebugTarget struct {
	Program string `json:"program"`        // a URI
	Graph   string `json:"graph,omitzero"` // a pointer
	Start   string `json:"start,omitzero"` // a label
	Case    string `json:"case,omitzero"`  // the name of a case, where `program` is a test file
}

// StartDebugging says what to debug.
type StartDebugging struct {
	Launch json.RawMessage `json:"launch"` // the arguments of the launch request
}

// DebugMessage is a message of the Debug Adapter Protocol.
type DebugMessage struct {
	Session int    `json:"session"`          // the client's number for the session
	Message string `json:"message,omitzero"` // JSON text; the client leaves it out to say that the session is over
}
