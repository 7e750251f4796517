package sema

import "slices"

// Foreign describes a node type of Breadboard's that is not built in here.
type Foreign struct {
	// Origin says where the type comes from and how to get it, as the rest of a sentence about it. It is "" for any other type.
	Origin string
	// BoardPorts are its inputs that take boards.
	BoardPorts []string
}

// ForeignType returns what is known of a type that nothing provides.
func ForeignType(name string) Foreign {
	const (
		agentKit  = "belongs to Breadboard's agent kit, which is not loaded: run bglget to download it"
		driveKit  = "belongs to Breadboard's Google Drive kit, which is not loaded: get google-drive.kit.json from release 0.34.0 of breadboard-ai/breadboard, with bglget --kit URL"
		onlyThere = ", so only Breadboard's own host can run it: run the board there, or replace the node"
	)
	switch name {
	case "specialist", "superWorker":
		return Foreign{agentKit, []string{"tools"}}
	case "repeater":
		return Foreign{agentKit, []string{"worker"}}
	case "getFileContent", "listFiles", "exportFile", "getBreadboardFolder", "saveContextToDrive", "loadContextFromDrive",
		"appendToDoc", "readFromDoc", "contextToSlides":
		return Foreign{Origin: driveKit}
	case "nano":
		return Foreign{Origin: "calls the model that is built into a browser" + onlyThere}
	case "palm-generateText", "palm-embedText", "transformStream", "listToStream", "runPython":
		return Foreign{Origin: "is native code of Breadboard's" + onlyThere}
	}
	if slices.Contains(AgentTypes(), name) {
		return Foreign{Origin: agentKit}
	}
	return Foreign{}
}

// AgentTypes lists the components of Breadboard's agent kit.
func AgentTypes() []string {
	return []string{"specialist", "looper", "human", "joiner", "content", "repeater", "worker", "structuredWorker"}
}
