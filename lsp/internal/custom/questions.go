package custom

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
)

// InputRequest is a form to fill in.
type InputRequest struct {
	Run int `json:"run"`
	At
	Title       string  `json:"title"`
	Description string  `json:"description,omitzero"`
	Fields      []Field `json:"fields"`
	Problem     string  `json:"problem,omitzero"`  // what was wrong with the last answer
	Repeated    bool    `json:"repeated,omitzero"` // this run has asked for these fields before
}

// Field is one question of a form.
type Field struct {
	Name        string   `json:"name"` // the key in `texts`
	Title       string   `json:"title"`
	Description string   `json:"description,omitzero"`
	Kind        string   `json:"kind" enum:"text multiline llm number boolean choice json"`
	Choices     []string `json:"choices,omitzero"` // for "choice" and "boolean"
	Required    bool     `json:"required"`
	Text        string   `json:"text"`             // the pre-fill: the last answer, else the default, else the first example
	Problem     string   `json:"problem,omitzero"` // what was wrong with this field
}

// InputAnswer holds what was typed, by field name.
type InputAnswer struct {
	Texts map[string]string `json:"texts"`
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
