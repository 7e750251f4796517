package custom

import (
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// CommandOpenString opens the string at a position of a board as a document.
//
//bgl:command BoardParams => StringDocument
const CommandOpenString = "bgl.openString"

const (
	// MethodShowString asks the editor to show a string's document beside its board, and to keep the server informed of it.
	//
	//bgl:server StringDocument
	MethodShowString = "bgl/showString"
	// MethodReloadString says that the server has rewritten a string's document on disk, since the string changed in its board.
	//
	//bgl:server StringDocument
	MethodReloadString = "bgl/reloadString"
)

// StringDocument is a file that stands for a string of a board.
type StringDocument struct {
	URI      uri.URI           `json:"uri"`
	Board    uri.URI           `json:"board"`
	Position protocol.Position `json:"position"` // where the cursor goes
}
