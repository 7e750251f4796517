// Package foreign lists the node types of Breadboard that are not built in here, and where each comes from.
package foreign

import "slices"

// Type describes one of them.
type Type struct {
	// Origin says where the type comes from and how to get it, as the rest of a sentence about it. It is "" for any other type.
	Origin string
	// BoardPorts are its inputs that take boards.
	BoardPorts []string
}

// Lookup returns what is known of a type that nothing provides.
func Lookup(name string) Type {
	const (
		agentKit  = "belongs to Breadboard's agent kit, which is not loaded: run bglget to download it"
		driveKit  = "belongs to Breadboard's Google Drive kit, which is not loaded: get google-drive.kit.json from release 0.34.0 of breadboard-ai/breadboard, with bglget --kit URL"
		onlyThere = ", so only Breadboard's own host can run it: run the board there, or replace the node"
	)
	switch name {
	case "specialist", "superWorker":
		return Type{agentKit, []string{"tools"}}
	case "repeater":
		return Type{agentKit, []string{"worker"}}
	case "getFileContent", "listFiles", "exportFile", "getBreadboardFolder", "saveContextToDrive", "loadContextFromDrive",
		"appendToDoc", "readFromDoc", "contextToSlides":
		return Type{Origin: driveKit}
	case "nano":
		return Type{Origin: "calls the model that is built into a browser" + onlyThere}
	case "palm-generateText", "palm-embedText", "transformStream", "listToStream", "runPython":
		return Type{Origin: "is native code of Breadboard's" + onlyThere}
	}
	if slices.Contains(AgentTypes(), name) {
		return Type{Origin: agentKit}
	}
	return Type{}
}

// AgentTypes lists the components of Breadboard's agent kit.
func AgentTypes() []string {
	return []string{"specialist", "looper", "human", "joiner", "content", "repeater", "worker", "structuredWorker"}
}
