package custom

import (
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// CommandOpenString opens a string of a board as a document.
//
//bgl:command StringParams => StringDocument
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
	// MethodSaveBoard asks the editor to save the board, in which the server has just put the text of a saved document.
	//
	//bgl:server StringDocument
	MethodSaveBoard = "bgl/saveBoard"
	// MethodAwaitString replies once a saved document has been put in its board, for an editor that may exit next.
	//
	//bgl:client AwaitString => nil
	MethodAwaitString = "bgl/awaitString"
)

// AwaitString names the document that was saved.
type AwaitString struct {
	URI uri.URI `json:"uri"`
}

// StringParams names a place in a string: by `position`, or by `pointer` and `line`.
type StringParams struct {
	URI      uri.URI            `json:"uri"`
	Position *protocol.Position `json:"position,omitzero"` // in the board
	Pointer  string             `json:"pointer,omitzero"`  // the string's JSON pointer
	Line     int                `json:"line,omitzero"`     // in the string's own text, from one
}

// StringDocument is a file that stands for a string of a board.
type StringDocument struct {
	URI      uri.URI           `json:"uri"`
	Board    uri.URI           `json:"board"`
	Position protocol.Position `json:"position"` // where the cursor goes
}
