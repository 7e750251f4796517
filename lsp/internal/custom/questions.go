package custom

import (
	"go.lsp.dev/uri"

	"bgltools/runtime/prompt"
)

const (
	// MethodInput asks for a form to be filled in.
	//
	//bgl:server InputRequest => *InputAnswer
	MethodInput = "bgl/input"
	// MethodSecret asks for a secret.
	//
	//bgl:server SecretRequest => *SecretAnswer
	MethodSecret = "bgl/secret"
	// MethodHost asks whether a host may be reached, or its boards trusted.
	//
	//bgl:server HostRequest => *HostAnswer
	MethodHost = "bgl/host"
	// MethodRecall asks a client that declares `remembers` what it keeps, before each run of a board.
	//
	//bgl:server Recall => *Recalled
	MethodRecall = "bgl/recall"
	// MethodRemember gives such a client the answers to keep for a board, in place of the earlier ones.
	//
	//bgl:server Remember
	MethodRemember = "bgl/remember"
)

// InputRequest is a form to fill in.
type InputRequest struct {
	Run int `json:"run"`
	At
	Title       string        `json:"title"`
	Description string        `json:"description,omitzero"`
	Fields      []Field       `json:"fields"`
	Wired       []prompt.Part `json:"wired,omitzero"`    // the values that were wired into the input; show them, since the answer may approve them
	Problem     string        `json:"problem,omitzero"`  // what was wrong with the last answer
	Repeated    bool          `json:"repeated,omitzero"` // this run has asked for these fields before
}

// Field is one question of a form.
type Field struct {
	Name        string   `json:"name"` // the key in `texts`
	Title       string   `json:"title"`
	Description string   `json:"description,omitzero"`
	Kind        string   `json:"kind" enum:"text multiline llm number boolean choice json"`
	Choices     []string `json:"choices,omitzero"` // for "choice" and "boolean"
	Required    bool     `json:"required"`
	Password    bool     `json:"password,omitzero"` // hide it as it is typed, and keep it nowhere
	Message     bool     `json:"message,omitzero"`  // it takes a chat's next message, so Enter should not send the form while all such are empty
	Text        string   `json:"text"`              // the pre-fill: the last answer, else the default, else the first example
	Problem     string   `json:"problem,omitzero"`  // what was wrong with this field
}

// InputAnswer holds what was typed, by field name.
type InputAnswer struct {
	Texts map[string]string `json:"texts"`
}

// Recall names a board.
type Recall struct {
	URI uri.URI `json:"uri"`
}

// Recalled is what a client keeps.
type Recalled struct {
	Answers []LastAnswer `json:"answers"`
	Secrets []string     `json:"secrets"` // the values of the secrets that it has granted; they are masked from the run's start, and still asked for
}

// Remember holds a board's last answers. None is a password or holds a secret.
type Remember struct {
	URI     uri.URI      `json:"uri"`
	Answers []LastAnswer `json:"answers"`
}

// LastAnswer is what was last typed into a field.
type LastAnswer struct {
	Key  string `json:"key"` // opaque
	Text string `json:"text"`
}

// SecretRequest asks for a secret.
type SecretRequest struct {
	Run int `json:"run"`
	At
	Name          string `json:"name"`
	InEnvironment bool   `json:"inEnvironment"`     // the server's environment has a variable of that name
	Rejected      bool   `json:"rejected,omitzero"` // a service rejected the value that was last given
	Message       string `json:"message"`           // the question, for the user
}

// SecretAnswer grants a secret, by its value or from the server's environment.
type SecretAnswer struct {
	Value           string `json:"value,omitzero"`
	FromEnvironment bool   `json:"fromEnvironment,omitzero"`
	Remember        bool   `json:"remember,omitzero"`
}

// HostRequest asks for a grant to a host.
type HostRequest struct {
	Run int `json:"run"`
	At
	Host    string `json:"host"`
	Trust   bool   `json:"trust,omitzero"` // the question is whether its boards may share a run with secrets, not whether it may be reached
	Message string `json:"message"`        // the question, for the user
}

// HostAnswer grants or refuses what a HostRequest asks for.
type HostAnswer struct {
	Allow    bool `json:"allow"`
	Remember bool `json:"remember,omitzero"`
}
