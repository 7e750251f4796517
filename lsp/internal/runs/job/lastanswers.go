package job

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"sync"

	"bgltools/lsp/internal/custom"
	"bgltools/runtime/prompt"
	"bgltools/runtime/session"
	"bgltools/runtime/worker"
	"bgltools/schema/value"
)

// How many answers of one board are remembered, and the most bytes of one.
const (
	mostAnswers   = 200
	longestAnswer = 10_000
)

// lastAnswers decides what of a form is remembered, and what pre-fills the next. An editor only stores what it is given.
type lastAnswers struct {
	server  *worker.Parent
	graph   string
	session *session.Session

	mu sync.Mutex
	// kept has the newest last, and sent is how the server has it.
	kept, sent []custom.LastAnswer
	// asked holds the forms that this run has shown.
	asked map[string]bool
}

func newLastAnswers(server *worker.Parent, request *Request) *lastAnswers {
	return &lastAnswers{server: server, graph: request.Graph, kept: slices.Clone(request.LastAnswers), sent: request.LastAnswers, asked: map[string]bool{}}
}

// key changes with a field's default and choices, so that an earlier answer hides no edit of those.
func (l *lastAnswers) key(form session.Form, field prompt.Field) string {
	identity := fmt.Appendf(nil, "%q %q %q %q %q %q", l.graph, form.Path, field.Name, field.Kind, field.Prefill, field.Choices)
	return fmt.Sprintf("%.12x", sha256.Sum256(identity))
}

// prefill gives the request's fields their last answers. A chat's later messages start empty, so that none is sent twice by mistake.
func (l *lastAnswers) prefill(form session.Form, request *custom.InputRequest) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.dropSecrets()
	identity := fmt.Sprintf("%q %q", form.Path, form.Fields[0].Name)
	request.Repeated = l.asked[identity]
	l.asked[identity] = true
	messages := prompt.Messages(form.Fields)
	for i, field := range form.Fields {
		shown, key := &request.Fields[i], l.key(form, field)
		last := slices.IndexFunc(l.kept, func(answer custom.LastAnswer) bool { return answer.Key == key })
		shown.Message = request.Repeated && slices.ContainsFunc(messages, func(message prompt.Field) bool { return message.Name == field.Name })
		switch {
		case shown.Message:
			shown.Text = ""
		case last >= 0 && !shown.Password:
			shown.Text = l.kept[last].Text
		}
	}
}

// note takes the texts of a form that was accepted as that answer.
func (l *lastAnswers) note(form session.Form, request *custom.InputRequest, texts map[string]string, answer *value.Object) {
	l.mu.Lock()
	defer l.mu.Unlock()
	harmless := form.WithoutSecrets(answer)
	for i, field := range form.Fields {
		if request.Fields[i].Message {
			continue
		}
		key, text := l.key(form, field), texts[field.Name]
		l.kept = slices.DeleteFunc(l.kept, func(answer custom.LastAnswer) bool { return answer.Key == key })
		given, _ := field.TextIn(answer)
		storable, _ := field.TextIn(harmless)
		if given == storable && !request.Fields[i].Password && len(text) <= longestAnswer {
			l.kept = append(l.kept, custom.LastAnswer{Key: key, Text: text})
		}
	}
	l.kept = l.kept[max(0, len(l.kept)-mostAnswers):]
}

// send tells the server of any change. An answer may have turned out to hold a secret since it was noted.
func (l *lastAnswers) send() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.dropSecrets()
	if !slices.Equal(l.kept, l.sent) {
		l.sent = slices.Clone(l.kept)
		l.server.Tell(methodRemember, l.sent)
	}
}

func (l *lastAnswers) dropSecrets() {
	l.kept = slices.DeleteFunc(l.kept, func(answer custom.LastAnswer) bool { return l.holdsSecret(answer.Text) })
}

func (l *lastAnswers) holdsSecret(text string) bool { return l.session.MaskText(text) != text }
